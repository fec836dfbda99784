"""What the server and the indexer share: how text becomes learned tokens, and their index."""
