class InputError(Exception):
    """Something a user supplied cannot be used. The message is one line: the cause, then the fix."""
