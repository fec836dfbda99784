"""The optional neural model (SmolLM2): the worker process that runs it, and its files on disk."""
