class SetupError(Exception):
    """A variable, a key or the store is unusable. The message is one line: the cause, then the fix."""
