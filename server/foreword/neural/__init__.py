"""The optional third stage: a small language model, run in a process of its own."""
