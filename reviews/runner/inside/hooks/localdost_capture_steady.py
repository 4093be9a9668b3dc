"""Gives each test the same time and random values on each run, whichever tests run with it."""

# mypy: allow-untyped-decorators, disable-error-code="import-not-found"
from __future__ import annotations

import contextlib
import os
from typing import Iterator

import localdost_capture_clock as clock
import localdost_capture_seeds as seeds
from localdost_captures import FOLDER, keep_body
from localdost_traces import append, recorder

# Seconds after `now`: what a set-up makes is older than what its tests make.
STARTS = {"session": 0, "package": 0, "module": 1, "class": 2, "function": 3}
MAX_PROCESSES = 1000


def start() -> None:
    clock.install()
    seeds.install()
    _start_process()
    os.register_at_fork(after_in_child=_start_process)
    recorder.on_switch.append(_start_test)
    recorder.on_set_up.append(apart)


def _start_process() -> None:
    """Two processes that one test starts must not draw the same ids."""
    _start_test()
    key = keep_body(ascii(recorder.owner).encode())
    for number in range(MAX_PROCESSES):
        if append(f"{FOLDER}/bodies/{key}-{number}", b"", is_new=True):
            break
    if recorder.owner[0]:
        seeds.seeds.restart(f"{key} {number}")
    else:  # what a runner's workers draw from `random` as they start must be the same in each
        seeds.seeds.key = f"{key} {number}"


def _start_test() -> None:
    file, names = recorder.owner
    # Of names, a class's set-up has one, and so has a test outside any class.
    is_class = len(names) == 1 and names[0][:1].isupper()
    scope = "class" if is_class else "function" if names else "module" if file else "session"
    clock.clock.restart(STARTS[scope])
    seeds.seeds.restart(ascii(recorder.owner))


def step() -> None:
    clock.clock.step()
    seeds.seeds.step()


@contextlib.contextmanager
def apart(key: str, scope: str = "") -> Iterator[None]:
    """What happens in here changes neither the time nor the random values that follow."""
    with clock.restored(), seeds.restored():
        if scope:
            clock.clock.restart(STARTS[scope])
        else:
            clock.clock.step()
        seeds.seeds.restart(key)
        yield
