"""Lets a command that is told to stop clean up, as it does after Ctrl-C."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

STOPS = (signal.SIGTERM, signal.SIGHUP)


@contextmanager
def unwinding_on_signals() -> Iterator[None]:
    """The status is a shell's: 128 plus the signal. A signal that is ignored, as under nohup, stays so."""
    usual = {
        stop: signal.signal(stop, lambda number, _: sys.exit(128 + number))
        for stop in STOPS
        if signal.getsignal(stop) != signal.SIG_IGN
    }
    try:
        yield
    finally:
        for stop, handler in usual.items():
            signal.signal(stop, handler)
