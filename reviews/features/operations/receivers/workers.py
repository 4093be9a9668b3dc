import os
from contextlib import suppress
from pathlib import Path

from django.dispatch import receiver
from django_q.signals import post_spawn

NICENESS = 5  # at 10, other programs on a busy machine starve the workers


@receiver(post_spawn)
def give_way_to_requests(**details: object) -> None:
    """GitHub waits only so long for a webhook's answer, and a person for a page."""
    niceness = os.nice(NICENESS)
    # Linux may share the processor among sessions first, and each queue has its own.
    with suppress(OSError):
        Path("/proc/self/autogroup").write_text(str(niceness))
