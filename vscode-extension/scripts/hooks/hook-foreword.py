"""Has PyInstaller ship our source too, since the learning cache's version is a digest of it."""

module_collection_mode = "pyz+py"
