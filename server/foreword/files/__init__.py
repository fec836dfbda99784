"""Finding the files that hold a writer's prose, for both the indexer and the model builder.

`walk` goes through a folder. It skips what the user excludes (`exclusions`), what git ignores or
encrypts (`ignores`, `git_config`), and what is named as a log, a key or a list of passwords
(`kinds`). `mail` reads the messages out of stored mail.
"""
