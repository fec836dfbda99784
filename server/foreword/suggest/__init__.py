"""Turning a next-token distribution into a list, ghost text or a strip. Nothing here does I/O."""
