"""The second stage: the writer's own words, from open documents and files on disk."""
