"""Words, sentences, case and blocks. Works in `str` indexes and knows no model."""
