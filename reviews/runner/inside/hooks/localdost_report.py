"""Writes one JSON line for each result as it comes, so that a run that times out still tells what ran."""

from __future__ import annotations

import json
import os

MAX_TEXT = 200_000


def record(file: str, names: list[str], result: str, **details: object) -> None:
    details = {key: value[:MAX_TEXT] if isinstance(value, str) else value for key, value in details.items()}
    with open(os.environ["LOCALDOST_REPORT"], "a", encoding="utf-8") as report:
        report.write(json.dumps({"file": os.path.abspath(file), "names": names, "result": result, **details}))
        report.write("\n")


def wanted_titles() -> dict[str, list[list[str]]]:
    """For each file of which only some tests should run, their titles in parts."""
    titles: dict[str, list[list[str]]] = json.loads(os.environ.get("LOCALDOST_TITLES", "{}"))
    return titles


def is_wanted(titles: list[list[str]] | None, names: list[str]) -> bool:
    plain = [name.partition("[")[0] for name in names]
    return not titles or any(title in (names[-len(title) :], plain[-len(title) :]) for title in titles)


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"
