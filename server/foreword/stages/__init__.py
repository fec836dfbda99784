"""The stages, each of which refines the next-token distribution of the one before it."""
