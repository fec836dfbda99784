"""Turning tokenised chunks into the n-gram tables of a model file.

The steps, in order, are `runs` (sort), `count`, `estimate` (smooth), `prune` and `write`. `topics`
adds the sections for topic adaptation, and `arpa` exports a finished model.
"""
