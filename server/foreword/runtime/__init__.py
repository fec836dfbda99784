"""Plumbing that knows nothing about text: worker processes, logging and optional extras."""
