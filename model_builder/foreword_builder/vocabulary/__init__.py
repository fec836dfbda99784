"""Choosing a model's words and their spellings from the tokenised corpus."""
