"""Counting, smoothing, pruning and writing n-grams."""
