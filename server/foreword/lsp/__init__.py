"""The language server: the only code that knows pygls, positions and URIs."""
