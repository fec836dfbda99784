"""A page that shows what is in a corpus."""
