"""Choosing a model's words and their spellings from the tokenised corpus.

In order: `word_counts` lists every word, `lexicon` keeps the commonest, `proofreading` drops errors
(with `misspellings` and `run_together`), and `spelling_variants` pairs American and British forms.
`lexicon` then assembles the result.
"""
