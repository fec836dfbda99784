"""Tell PyInstaller to ship our source too, since the learning cache's version is a hash of it."""

module_collection_mode = "pyz+py"
