"""The exceptions that are meant for the user's eyes."""


class ForewordError(Exception):
    """A problem that the user can fix. Its message names the cause and the remedy."""


class ForewordWarning(UserWarning):
    """Something was skipped or has stopped, and predictions carry on without it."""


class UnreadableError(Exception):
    """A file gives no text that can be trusted. The message is worded to follow the file's name."""


def describe_failure(error: Exception) -> str:
    """Describe a bug that a file has met, in words that follow its name and quote none of it."""
    return f"cannot be read, through a fault in Foreword ({type(error).__name__})."
