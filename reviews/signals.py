"""Where publishing and notifications attach to a run. The sender is the Run class.

Each signal goes through the outbox and comes at least once, so a receiver must be safe to repeat.
"""

from django.dispatch import Signal

from reviews.jobs import outbox
from reviews.models import OutboxMessage, Run

# run: it was created.
run_queued = Signal()

# run: it ended as done, failed, cancelled or superseded.
run_finished = Signal()

# run: evidence that bears on it was added, or its tests began or ended. Its verdict is up to date.
evidence_added = Signal()

# run: an upgrade changed how evidence counts, so the verdict stored with it may be wrong.
summary_outdated = Signal()

# For periodic work, inside a worker. It has no sender.
minute_passed = Signal()

ANNOUNCED = {
    "run_queued": run_queued,
    "run_finished": run_finished,
    "evidence_added": evidence_added,
    "summary_outdated": summary_outdated,
}


def announce(signal: Signal, run: Run) -> None:
    """Sends after the commit. A receiver that raises is logged, and stops neither the others nor the run."""
    [name] = (name for name, each in ANNOUNCED.items() if each is signal)
    outbox.deliver_on_commit(outbox.Kind.SIGNAL, name, run=run)


def send(message: OutboxMessage) -> None:
    answers = ANNOUNCED[message.payload].send_robust(Run, run=message.run)
    if any(isinstance(answer, Exception) for _, answer in answers):
        raise outbox.DeliveryFailed("A receiver failed. See the log.")
