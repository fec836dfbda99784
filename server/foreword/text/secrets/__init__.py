"""Finding passwords and other secrets in prose, so that they are never learned or suggested."""
