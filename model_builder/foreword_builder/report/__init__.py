"""The `report` command's description of a corpus: `figures` measures it and `page` renders it."""
