"""The one exception that is meant for the user's eyes."""


class ForewordError(Exception):
    """A problem that the user can fix. Its message names the cause and the remedy."""
