"""What a person does to a run's checklist."""

from localdost.accounts.models import User
from reviews.engine.errors import InputError
from reviews.engine.evidence import Tick
from reviews.engine.schema import Outcome, Result
from reviews.models import Run
from reviews.services.evidence import add_evidence, assessed


def mark_tested(run: Run, key: str, result: Result | None, user: User, note: str = "") -> None:
    """No result takes the earlier mark back."""
    review = assessed(run)
    if not review or not any(key == item.key for item in review.claims() if isinstance(item, Outcome)):
        raise InputError("This run has no such item. Reload the page.")
    add_evidence(run, Tick(key=key, result=result, note=note), user)
