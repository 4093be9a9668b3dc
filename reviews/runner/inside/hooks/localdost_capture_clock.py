"""A wall clock that moves only with what the test does. Monotonic clocks stay real.

It ticks a microsecond at each reading, so that rows keep the order of their making. Around each request it
goes to the next round step, so that one more reading shifts nothing after that request.
"""

# mypy: allow-untyped-decorators, disable-error-code="import-not-found"
from __future__ import annotations

import contextlib
import datetime
import gc
import sys
import time
from _thread import get_ident
from importlib.machinery import ExtensionFileLoader
from typing import Any, Iterator

from localdost_captures import SETTINGS
from localdost_traces import in_checkout, recorder, wrap

SECOND, STEP = 1_000_000, 10_000  # in microseconds
# What still reads the clock after so long, and so often, is waiting for it. It then runs.
PATIENCE_SECONDS, PATIENCE_READINGS = 5, 20
# Unless it sleeps or spins, it is likelier a slow test on a busy machine.
SPINNING_READINGS, SLOW_TEST_SECONDS = 10_000, 45
MAIN_THREAD, monotonic = get_ident(), time.monotonic
TIME_FUNCTIONS = ("time", "time_ns", "gmtime", "localtime", "strftime", "ctime", "sleep")
REAL = {name: getattr(time, name) for name in TIME_FUNCTIONS}


class Clock:
    """Its methods stand in for built-in functions, since neither binds to a class that holds one."""

    def restart(self, seconds: int) -> None:
        self.dates = self.stamps = self.overtime = 0
        self.start = int(SETTINGS["now"] + seconds) * SECOND - STEP
        self.step()

    def step(self) -> None:
        self.start = (self.start + self.dates + self.stamps + self.overtime) // STEP * STEP + STEP
        # Logs and caches take time stamps at will, so those do not move the dates.
        self.dates = self.stamps = self.overtime = 0
        self.slept: dict[int, int] = {}
        self.stepped_at, self.has_slept = monotonic(), False

    def read(self) -> int:
        readings = self.dates + self.stamps
        if readings > PATIENCE_READINGS:
            is_waiting = self.has_slept or readings > SPINNING_READINGS
            patience = PATIENCE_SECONDS if is_waiting else SLOW_TEST_SECONDS
            self.overtime = max(int((monotonic() - self.stepped_at - patience) * SECOND), 0)
        return self.start + self.dates + self.overtime + self.slept.get(get_ident(), 0)

    def date(self) -> float:
        self.dates += not recorder.importing
        return self.read() / SECOND

    def stamp(self) -> int:
        self.stamps += not recorder.importing
        return (self.read() + self.stamps) * 1000

    def time_ns(self) -> Any:
        return REAL["time_ns"]() if _is_travelling() else self.stamp()

    def time(self) -> Any:
        return REAL["time"]() if _is_travelling() else self.stamp() / 1e9

    def gmtime(self, seconds: Any = None) -> Any:
        return REAL["gmtime"](self.time() if seconds is None else seconds)

    def localtime(self, seconds: Any = None) -> Any:
        return REAL["localtime"](self.time() if seconds is None else seconds)

    def ctime(self, seconds: Any = None) -> Any:
        return REAL["ctime"](self.time() if seconds is None else seconds)

    def strftime(self, pattern: str, moment: Any = None) -> Any:
        return REAL["strftime"](pattern, self.localtime() if moment is None else moment)

    def sleep(self, seconds: float) -> None:
        """How often a library or another thread sleeps depends on the machine, and must not show."""
        REAL["sleep"](seconds)
        passed, thread = int(seconds * SECOND), get_ident()
        self.has_slept |= thread == MAIN_THREAD
        if thread != MAIN_THREAD:
            self.slept[thread] = self.slept.get(thread, 0) + passed
        elif (file := sys._getframe(1).f_code.co_filename)[:1] == "/" and in_checkout(file):
            self.start += passed


clock = Clock()
# The types themselves are changed, not replaced by subclasses: that reaches every name for them, and keeps
# `isinstance`, pickles and database adapters as they are.
DATETIME, DATE = (gc.get_referents(vars(kind))[0] for kind in (datetime.datetime, datetime.date))
REAL.update(now=DATETIME["now"], utcnow=DATETIME["utcnow"], today=DATE["today"])
UTC = datetime.timezone.utc


def now(cls: Any, tz: Any = None) -> Any:
    return REAL["now"](cls, tz) if _is_travelling() else cls.fromtimestamp(clock.date(), tz)


def utcnow(cls: Any) -> Any:
    return now(cls, UTC).replace(tzinfo=None)


def today(cls: Any) -> Any:
    return cls.fromtimestamp(REAL["time"]() if _is_travelling() else clock.date())


def install() -> None:
    own: dict[str, Any] = {name: getattr(clock, name) for name in TIME_FUNCTIONS}
    _put({**own, **{method.__name__: classmethod(method) for method in (now, utcnow, today)}})

    @wrap(ExtensionFileLoader, "exec_module")
    def exec_module(original: Any, loader: Any, module: Any) -> None:
        if module.__name__ != "_time_machine":
            original(loader, module)
            return
        _with_real_clock(original, loader, module)
        for name in {"patch", "unpatch", "patch_if_needed"} & vars(module).keys():
            wrap(module, name)(_with_real_clock)
        module.original_time_ns = lambda: int(clock.date() * SECOND) * 1000  # what a traveller ticks by


def _put(functions: dict[str, Any]) -> dict[str, Any]:
    """Returns those that they replace."""
    before = {}
    for name, function in functions.items():
        place = vars(time) if name in TIME_FUNCTIONS else DATE if name == "today" else DATETIME
        before[name], place[name] = place[name], function
    (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()
    return before


def _with_real_clock(function: Any, *args: Any) -> Any:
    """time-machine writes into the built-in functions' memory, and would crash on any other."""
    before = _put(REAL)
    try:
        return function(*args)
    finally:
        _put(before)


def _is_travelling() -> bool:
    names = getattr(sys.modules.get("time_machine"), "__dict__", None)
    return bool(names and (names.get("traveller_stack") or names.get("coordinates_stack")))


@contextlib.contextmanager
def restored() -> Iterator[None]:
    state = dict(vars(clock))
    try:
        yield
    finally:
        vars(clock).update(state, patient_until=monotonic() + PATIENCE_SECONDS)
