"""One django-q2 cluster, made to outlive the death of any of its processes."""

import logging
import os
import signal
import threading
import uuid
from contextlib import suppress
from typing import Any

from django_q.cluster import Sentinel

from localdost.base.lifeline import Lifeline

logger = logging.getLogger(__name__)


class Cluster(Sentinel):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(threading.Event(), threading.Event(), uuid.uuid4(), start=False)
        self.lifelines: dict[int, Lifeline] = {}

    def run(self) -> None:
        """Until SIGTERM. Unlike `start`, it does not need the broker to be up."""
        try:
            self.spawn_cluster()
            self.guard()
        except Exception:
            logger.exception("The queue failed.")
            os._exit(1)  # an ordinary exit would wait for ever for the workers

    def spawn_process(self, target: Any, *args: Any) -> Any:
        """Each leads a process group, so that what it started, such as a git that hangs, ends with it."""
        signal.signal(signal.SIGTERM, signal.SIG_DFL)  # for the fork to inherit
        process = super().spawn_process(target, *args)
        # From a thread, since the handler may interrupt a wait that holds the event's lock.
        signal.signal(signal.SIGTERM, lambda *_: threading.Thread(target=self.stop_event.set).start())
        with suppress(ProcessLookupError):
            os.setpgid(process.pid, process.pid)
        self.lifelines[process.pid] = Lifeline(process.pid)
        return process

    def reincarnate(self, process: Any) -> None:
        was_working = process in self.pool and process.timer.value >= 0
        if (process.exitcode or 0) < 0 and not was_working:
            # It was waiting on a shared pipe, whose lock nobody will free. The supervisor starts us anew.
            logger.error("An idle process of the queue was killed by signal %s.", -process.exitcode)
            os._exit(1)
        super().reincarnate(process)
        process.join(1)  # one that passed its time limit may still be handing in its result
        self.lifelines.pop(process.pid).cut()
