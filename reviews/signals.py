"""Where publishing, notifications and test runs attach to a run. The sender is the Run class."""

from functools import partial

from django.db import transaction
from django.dispatch import Signal

from reviews.models import Run

# run: it was created.
run_queued = Signal()

# run: a worker took it.
run_started = Signal()

# run, analysis: the scripts have finished and a model may now be reading. Sent inside the worker.
analysis_ready = Signal()

# run: it ended as done, failed, cancelled or superseded.
run_finished = Signal()

# run, evidence: a row was added that bears on this run, whose verdict is already up to date.
evidence_added = Signal()

# For periodic work, inside a worker. It has no sender.
minute_passed = Signal()


def announce(signal: Signal, run: Run, **details: object) -> None:
    """Sends after the commit. A receiver that raises is logged, and stops neither the others nor the run."""
    transaction.on_commit(partial(signal.send_robust, Run, run=run, **details))
