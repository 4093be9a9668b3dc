from reviews.engine.schema import SuiteOutcome


class Stopped(Exception):
    """A suite could go no further. The message holds none of its output, so it is safe to publish."""

    def __init__(self, outcome: SuiteOutcome, detail: str, *, in_own_code: bool = False) -> None:
        super().__init__(detail)
        self.outcome = outcome
        self.detail = detail
        self.in_own_code = in_own_code  # a build or prepare step failed, which a change can cause


class Cancelled(Exception):
    pass
