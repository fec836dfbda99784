"""Measuring a model by simulating a writer who types with it."""
