"""Offline next-word prediction for prose."""
