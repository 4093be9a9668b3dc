"""Reads lcov, Istanbul JSON and Cobertura reports into hits by line."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from reviews.engine.change import decode
from reviews.engine.errors import InputError


class Record(NamedTuple):
    paths: tuple[str, ...]  # as the report spells it; several when the report leaves it open
    hits: dict[int, bool]


def read_report(name: str, data: bytes) -> list[Record]:
    text = decode(data).lstrip()
    kind, read = {"{": ("Istanbul JSON", _istanbul), "<": ("Cobertura XML", _cobertura)}.get(
        text[:1], ("lcov", _lcov)
    )
    try:
        records = list(read(text))
    # SyntaxError is the base of the XML parser's error.
    except (
        ValueError,
        SyntaxError,
        LookupError,
        TypeError,
        AttributeError,
        OverflowError,
        RecursionError,
    ) as e:
        raise InputError(f"{name} is not valid {kind} ({e}). Write the coverage report again.") from None
    if not records:
        raise InputError(f"{name} holds no coverage data. Give an lcov, Istanbul JSON or Cobertura report.")
    return records


def _lcov(text: str) -> Iterator[Record]:
    record = None
    for number, line in enumerate(text.splitlines(), 1):
        tag, _, value = line.strip().partition(":")
        if tag.upper() == "SF":
            if record:
                yield record
            record = Record((value.strip(),), {})
        elif tag.upper() == "DA" and record:
            try:
                at, hits = value.split(",")[:2]
                _add(record.hits, int(at), float(hits) > 0)
            except ValueError:
                raise ValueError(f"line {number} should be DA:line,hits") from None
    if record:
        yield record


def _istanbul(text: str) -> Iterator[Record]:
    files: dict[str, Any] = json.loads(text)
    for path, entry in files.get("coverageMap", files).items():
        entry = entry.get("data", entry)
        if "statementMap" not in entry:
            raise ValueError("it has no statements by line; use coverage-final.json, not a summary")
        hits: dict[int, bool] = {}
        # Only its first line counts for a statement: an outer one says nothing of those inside it.
        for key, statement in entry["statementMap"].items():
            line, times = statement["start"]["line"], entry["s"].get(key)
            if line is not None and times is not None:
                _add(hits, int(line), times > 0)
        yield Record((str(entry.get("path") or path),), hits)


def _cobertura(text: str) -> Iterator[Record]:
    from defusedxml.ElementTree import fromstring

    root = fromstring(text)
    sources = [source.text.strip() for source in root.iter("source") if source.text and source.text.strip()]
    for element in root.iter("class"):
        name = element.attrib["filename"]
        hits: dict[int, bool] = {}
        for line in element.iter("line"):
            _add(hits, int(line.attrib["number"]), float(line.attrib["hits"]) > 0)
        is_absolute = name.startswith("/") or name[1:2] == ":"
        yield Record((name,) if is_absolute or not sources else tuple(f"{s}/{name}" for s in sources), hits)


def _add(hits: dict[int, bool], line: int, hit: bool) -> None:
    hits[line] = hit or hits.get(line, False)
