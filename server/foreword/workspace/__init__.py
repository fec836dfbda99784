"""The server's view of the writer's text: open documents, the index, and the block being written.

Nothing here knows a model's ids, so several models can share one workspace.
"""
