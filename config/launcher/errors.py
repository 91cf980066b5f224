"""The launcher's one error."""


class StartError(Exception):
    """Something stops the start. The message says what to do about it."""
