"""The worker process that scans the writer's files, caches their tokens and builds the index."""
