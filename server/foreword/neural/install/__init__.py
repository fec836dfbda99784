"""Downloading a network and converting it into the form that the worker runs."""
