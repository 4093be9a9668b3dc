"""Reads lcov, Istanbul JSON and Cobertura reports into hits by line."""

import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from reviews.engine.change import decode, encoding_problem, is_utf16
from reviews.engine.coverage.paths import normal_path
from reviews.engine.errors import InputError
from reviews.engine.limits import MAX_REPORT_ENTRIES, MAX_REPORT_PATH_CHARS, MAX_XML_DEPTH
from reviews.engine.wording import clip

# What a report of the wrong shape raises. SyntaxError is the base of the XML parser's error.
MALFORMED = (ValueError, SyntaxError, LookupError, TypeError, AttributeError, OverflowError, RecursionError)
UTF16_DECLARATION = re.compile(rb"<\?xml[^>]{0,100}utf-?16[^>]{0,100}>", re.IGNORECASE)

IsWanted = Callable[[str], bool]


class FileHits(NamedTuple):
    paths: tuple[str, ...]  # as the report spells it; several when the report leaves it open
    hits: dict[int, bool]


def read_report(name: str, data: bytes, paths: Iterable[str]) -> list[FileHits]:
    """Every entry, since all help to place the report. Only those named like one of `paths` get hits."""
    names = set(map(_file_name, paths))
    if is_utf16(data):
        data = decode(data).encode()
    if problem := encoding_problem(name, decode(data[:1000])):
        raise InputError(problem)
    kind, read = {"{": ("Istanbul JSON", _istanbul), "<": ("Cobertura XML", _cobertura)}.get(
        decode(data[:1000]).lstrip()[:1], ("lcov", _lcov)
    )
    records, entries = [], 0
    try:
        for record in read(data, lambda path: _file_name(path) in names):
            records.append(record)
            entries += len(record.paths)
            if entries > MAX_REPORT_ENTRIES:
                raise InputError(f"{name} has over {MAX_REPORT_ENTRIES:,} entries. Measure fewer files.")
            if max(map(len, record.paths)) > MAX_REPORT_PATH_CHARS:
                raise ValueError(f"it has a path of over {MAX_REPORT_PATH_CHARS:,} characters")
    except MALFORMED as error:
        cause = clip(str(error), 200)
        raise InputError(f"{name} is not valid {kind} ({cause}). Write the coverage report again.") from None
    if not records:
        raise InputError(f"{name} holds no coverage data. Give an lcov, Istanbul JSON or Cobertura report.")
    return records


def _file_name(path: str) -> str:
    return normal_path(path).rpartition("/")[2]


def _lcov(data: bytes, is_wanted: IsWanted) -> Iterator[FileHits]:
    record, wanted = None, False
    for number, line in enumerate(io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", "replace"), 1):
        tag, _, value = line.partition(":")
        tag = tag.strip().upper()
        if tag == "SF":
            if record:
                yield record
            record, wanted = FileHits((value.strip(),), {}), is_wanted(value.strip())
        elif wanted and record and tag == "DA":
            try:
                at, hits = value.split(",", 2)[:2]
                _add(record.hits, int(at), float(hits) > 0)
            except ValueError:
                raise ValueError(f"line {number} should be DA:line,hits") from None
    if record:
        yield record


def _istanbul(data: bytes, is_wanted: IsWanted) -> Iterator[FileHits]:
    def shrink(entry: dict[str, Any]) -> Any:
        """Each file's entry as soon as it is read, since the whole takes ten times the report's size."""
        if "statementMap" not in entry:
            return entry
        path = str(entry.get("path") or "")
        hits: dict[int, bool] = {}
        # Only its first line counts for a statement: an outer one says nothing of those inside it.
        for key, statement in entry["statementMap"].items() if not path or is_wanted(path) else ():
            line, times = statement["start"]["line"], entry["s"].get(key)
            if line is not None and times is not None:
                _add(hits, int(line), float(times) > 0)
        return FileHits((path,), hits)

    files = json.loads(decode(data), object_hook=shrink)
    for path, entry in files.get("coverageMap", files).items():
        record = entry.get("data") if isinstance(entry, dict) else entry
        if not isinstance(record, FileHits):
            raise ValueError("it has no statements by line; use coverage-final.json, not a summary")
        yield record if record.paths[0] else record._replace(paths=(path,))


def _cobertura(data: bytes, is_wanted: IsWanted) -> Iterator[FileHits]:
    from defusedxml.ElementTree import iterparse

    sources: dict[str, None] = {}
    hits: dict[int, bool] | None = None
    parents = []
    start = data.index(b"<")
    if declared := UTF16_DECLARATION.match(data, start):  # no longer true, once it has been decoded
        start = declared.end()
    for event, element in iterparse(io.BytesIO(data[start:]), ("start", "end")):
        if event == "start":
            parents.append(element)
            if len(parents) > MAX_XML_DEPTH:
                raise ValueError(f"it is over {MAX_XML_DEPTH} levels deep")
            if element.tag == "class":
                hits = {} if is_wanted(element.attrib["filename"]) else None
            continue
        if element.tag == "line" and hits is not None:
            _add(hits, int(element.attrib["number"]), float(element.attrib["hits"]) > 0)
        elif element.tag == "source" and (folder := (element.text or "").strip()):
            sources[folder] = None
        elif element.tag == "class":
            name = element.attrib["filename"]
            is_absolute = name.startswith("/") or name[1:2] == ":"
            paths = (name,) if is_absolute or not sources else tuple(f"{s}/{name}" for s in sources)
            yield FileHits(paths, hits or {})
            hits = None
        parents.pop()
        if parents:
            del parents[-1][:]  # what has been read is let go


def _add(hits: dict[int, bool], line: int, hit: bool) -> None:
    hits[line] = hit or hits.get(line, False)
