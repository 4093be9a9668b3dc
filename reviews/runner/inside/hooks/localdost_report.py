"""Writes one JSON line for each result as it comes, so that a run that times out still tells what ran."""

from __future__ import annotations

import contextlib
import functools
import json
import os
import sys
import time
import unittest
from typing import Any, Callable, Iterable, Iterator

MAX_TEXT = 64_000
SMALL_GROUP, TESTS_IN_A_FILE = 100, 20
# Taken now, since a test may clear the environment or replace open().
REPORT, CHOICE, _open = os.environ["LOCALDOST_REPORT"], os.environ["LOCALDOST_CHOICE"], open
unittest.TestCase.maxDiff = None  # a cut diff could hide a second fault in a test that already fails


def record(file: str, names: list[str], result: str, **details: object) -> None:
    _append(_line(file, names, result, **details))


def announce(tests: Iterable[tuple[str, list[str]]]) -> None:
    """All at once, so that a reader of the growing report does not take a part for their number."""
    _append("".join(_line(file, names, "not_run") for file, names in tests))


def _line(file: str, names: list[str], result: str, **details: object) -> str:
    details = {key: _shortened(value) for key, value in details.items() if value}
    return json.dumps({"file": os.path.abspath(file), "names": names, "result": result, **details}) + "\n"


def _append(lines: str) -> None:
    with _open(REPORT, "ab", buffering=0) as report:  # one write, as several processes may report
        report.write(lines.encode())


def _shortened(value: object) -> object:
    if isinstance(value, str) and len(value) > MAX_TEXT:
        return f"{value[: MAX_TEXT // 2]}\n[...]\n{value[-MAX_TEXT // 2 :]}"
    return value


@contextlib.contextmanager
def loading(file: str) -> Iterator[None]:
    """A run that ends in here is known to have ended on importing this file."""
    record(file, [], "not_run")
    try:
        yield
    finally:
        record(file, [], "not_run", loaded=True)


@functools.lru_cache(maxsize=None)
def _choice() -> dict[str, Any]:
    choice: dict[str, Any] = {}
    while not choice:
        try:
            with _open(CHOICE, encoding="utf-8") as file:
                choice = json.load(file)
        except (FileNotFoundError, ValueError):  # the tool may start before its tests are chosen
            time.sleep(0.003)
    choice["done"] = set(map(tuple, choice["done"]))
    choice["only"], choice["left_out"] = set(choice["only"]), set(choice["left_out"])
    choice["titles"] = {file: set(map(tuple, titles)) for file, titles in choice["titles"].items()}
    return choice


def is_done(file: str, names: list[str]) -> bool:
    """Whether it has its result from an earlier run, which a hang or a crash ended."""
    return (file, " \u203a ".join(names)) in _choice()["done"]


def should_load(file: str) -> bool:
    """Takes each file that the runner counts among its tests, and reports it as such."""
    if file in _choice()["left_out"]:
        return False
    record(file, [], "not_run", listed=True)
    is_asked = not _choice()["only"] or file in _choice()["only"]
    if not is_asked:
        _choice()["is_all"] = False
    return is_asked and not is_done(file, [])


@functools.lru_cache(maxsize=None)
def keep_database() -> None:
    """Call it before Django makes its test database."""
    if "localdost_bytecode" in sys.modules and "django.db.models" in sys.modules:
        from localdost_database import install  # type: ignore[import-not-found]

        install(lambda: _choice()["precedes_whole"] and not _choice()["is_all"])


def is_small_first_group() -> bool:
    size = sum(1 if title else TESTS_IN_A_FILE for _, title in _choice().get("order", ()))
    return bool(_choice().get("precedes_whole")) and size <= SMALL_GROUP


def is_wanted(file: str, names: list[str]) -> bool:
    titles, plain = _choice()["titles"].get(file), [name.partition("[")[0] for name in names]
    is_named = not titles or any(
        tuple(form[start:]) in titles for form in (names, plain) for start in range(len(names))
    )
    return is_named and not is_done(file, names)


def in_order(tests: Iterable[Any], place: Callable[[Any], tuple[str, list[str]]]) -> list[Any]:
    """The tests that are asked for first, then the rest as they were.

    The first keep together by file and class, so that no shared fixture is set up more than twice.
    """
    ranks = {tuple(test): rank for rank, test in reversed(list(enumerate(_choice().get("order", ()))))}
    if not ranks or _choice().get("is_all"):  # all of a suite keeps its own order
        return list(tests)
    first, rest = [], []
    for test in tests:
        file, names = place(test)
        title = " \u203a ".join(names)
        rank = ranks.get((file, title), ranks.get((file, title.partition("[")[0]), ranks.get((file, ""))))
        if rank is None:
            rest.append(test)
        else:
            first.append((rank, file, tuple(names[:-1]), test))
    files: dict[str, dict[tuple[str, ...], list[Any]]] = {}
    for _, file, group, test in sorted(first, key=lambda entry: entry[0]):
        files.setdefault(file, {}).setdefault(group, []).append(test)
    return [test for groups in files.values() for group in groups.values() for test in group] + rest


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"
