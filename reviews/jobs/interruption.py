"""Ends a model's call when its job is cancelled, so that it stops spending and frees the worker."""

import signal
import threading
from collections.abc import Callable

from reviews.engine.passes.model import Model, ModelError, Reply, Request, Usage
from reviews.jobs.heartbeat import heartbeat

CHECK_SECONDS = 1


class _Interrupted(BaseException):
    """Not an Exception, which a client library would take for a reason to try again."""


class InterruptibleModel:
    def __init__(self, model: Model, is_wanted: Callable[[], bool]) -> None:
        self.backend, self.name, self.price = model.backend, model.name, model.price
        self.identity = model.identity
        self._model, self._is_wanted = model, is_wanted
        self._asking = False

    def ask(self, request: Request) -> Reply:
        """Only a signal wakes a thread that waits on a socket or a program. A worker's is the main thread."""
        if threading.current_thread() is not threading.main_thread():
            return self._model.ask(request)
        usual = signal.signal(signal.SIGUSR1, self._interrupt)
        try:
            with heartbeat(self._check, CHECK_SECONDS):
                try:
                    self._asking = True
                    return self._model.ask(request)
                finally:
                    self._asking = False
        except _Interrupted:
            tokens = request.estimated_tokens  # no bill arrives, but the prompt was read
            raise ModelError("The job was cancelled.", Usage(tokens, 0, self.price.of(tokens, 0))) from None
        finally:
            signal.signal(signal.SIGUSR1, usual)

    def _check(self) -> None:
        if not self._is_wanted():
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGUSR1)

    def _interrupt(self, *signal_and_frame: object) -> None:
        if self._asking:
            self._asking = False
            raise _Interrupted
