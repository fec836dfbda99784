"""The exceptions that are meant for the user's eyes."""


class ForewordError(Exception):
    """A problem that the user can fix. Its message names the cause and the remedy."""


class ForewordWarning(UserWarning):
    """Something was skipped or has stopped, and predictions carry on without it."""


class UnreadableError(Exception):
    """A file gives no text that can be trusted. The message goes on from the file's name."""


def describe_failure(error: Exception) -> str:
    """Say, to follow a file's name, that Foreword failed on it. None of its text is quoted."""
    return f"cannot be read, through a fault in Foreword ({type(error).__name__})."
