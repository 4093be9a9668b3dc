"""A bound on work that multiplies, such as every value of a test against every piece of a file."""


class UndecidedError(Exception):
    """The check was given up. The message completes "not checked, as ...", and the review shows it."""


class Effort:
    def __init__(self, steps: int, excuse: str) -> None:
        self._left = steps
        self._excuse = excuse

    def charge(self, steps: int) -> None:
        """For work that is already done."""
        self._left -= steps

    def spend(self, steps: int) -> None:
        self._left -= steps
        if self._left < 0:
            raise UndecidedError(self._excuse)
