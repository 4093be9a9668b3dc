"""Gathers what this process executes and reads, and appends it to a file as the current test's trace."""

from __future__ import annotations

import collections
import contextlib
import functools
import json
import os
import types
from typing import Any, Callable, Iterator, Sequence, Tuple

Owner = Tuple[str, Tuple[str, ...]]  # a test's file and names
OUTSIDE: Owner = ("", ())
MAX_FILE_BYTES = 16_000_000
DEPENDENCIES = {"site-packages", "dist-packages", "node_modules", "__pycache__", ".git", ".venv", ".tox"}
FOLDER = os.environ["LOCALDOST_TRACES"]
# Taken now, and kept where pyfakefs does not look, since a test may replace any of them.
real = types.SimpleNamespace(
    **{
        name: getattr(os, name)
        for name in ["open", "read", "write", "close", "unlink", "getcwd", "putenv", "urandom", "environ"]
    },
    normpath=os.path.normpath,
    dumps=json.JSONEncoder(separators=(",", ":")).encode,
)
with open(f"{FOLDER}/settings.json", "rb") as _file:
    _settings = json.load(_file)
ROOTS = {f"{_settings['root']}/", f"{os.path.realpath(_settings['root'])}/"}
CHANGED, EVERYTHING = set(_settings["changed"]), _settings["everything"]


def in_checkout(file: str) -> str | None:
    return _relative(file if file.startswith("/") else f"{real.getcwd()}/{file}")


@functools.lru_cache(maxsize=50_000)
def _relative(file: str) -> str | None:
    file = real.normpath(file) + "/"
    path = next((file[len(root) : -1] for root in ROOTS if file.startswith(root)), None)
    is_own = path is not None and path.isprintable() and DEPENDENCIES.isdisjoint(path.split("/"))
    return path if is_own else None


def measured(file: str) -> str | None:
    """The repository's path of a Python file whose lines are asked for."""
    path = in_checkout(file) if file.endswith(".py") else None
    return path if EVERYTHING or path in CHANGED else None


class Record:
    def __init__(self) -> None:
        self.lines: dict[str, int] = {}
        self.reads: set[str] = set()

    def add(self, other: Record) -> None:
        self.reads |= other.reads
        for path, bits in other.lines.items():
            self.lines[path] = self.lines.get(path, 0) | bits


class Recorder:
    def __init__(self) -> None:
        file, names = json.loads(os.environ.get("LOCALDOST_TEST") or '["", []]')
        self.owner: Owner = (file, tuple(names))
        self.set_up_owner: Owner | None = None  # the file or class whose shared fixture is being set up
        self.templates: set[str] = set()  # which of the files that were read are templates
        self.runs_tests = False  # any other process may be killed, so it writes each line at once
        self.importing = 0
        self.on_reset: list[Callable[[], None]] = []  # each makes what was seen be noted again
        self.on_switch: list[Callable[[], None]] = []
        self.on_set_up: list[Callable[[str, str], Any]] = []  # each gives a context, by key and scope
        self.on_collect: list[Callable[[Record], None]] = []
        self.events: collections.deque[tuple[str, int]] = collections.deque()  # safe between threads
        self._start_file()
        self._pending = ""
        self._record = Record()
        self._captures: list[Record] = []

    def note(self, path: str, bits: int = 0) -> None:
        """Lines that ran or, without any, a file that was read."""
        self.events.append((path, bits))
        if not self.runs_tests and (path in CHANGED or not self.importing):
            self.flush()

    def switch(self, file: str = "", names: Sequence[str] = ()) -> None:
        self.runs_tests = True
        self.flush(even_empty=bool(self.owner[1]))
        self._reset()
        self.owner = (file and in_checkout(file)) or "", tuple(names)
        self.hand_down(self.owner)
        self._expect_switch(self.owner != OUTSIDE)
        for start in self.on_switch:
            with guarded():
                start()

    @contextlib.contextmanager
    def shared_set_up(self, name: str, scope: str) -> Iterator[None]:
        """A fixture that serves many tests is set up within the first of them."""
        file, names = self.owner
        before, self.set_up_owner = self.set_up_owner, (file, names[:-1] if scope == "class" else ())
        key = ascii((name, self.set_up_owner if scope in ("class", "module") else ""))
        with contextlib.ExitStack() as contexts:
            contexts.callback(setattr, self, "set_up_owner", before)
            for context in self.on_set_up:
                contexts.enter_context(context(key, scope))
            yield

    def end(self) -> None:
        self.flush()
        self._expect_switch(False)

    def hand_down(self, owner: Owner) -> None:
        """Tells child processes their test, without a change to `os.environ` that a test could see."""
        self.inherited = real.dumps(owner)
        real.putenv("LOCALDOST_TEST", self.inherited)

    def begin_capture(self) -> Record:
        """What runs until `end_capture` goes to the returned record as well as to the current test."""
        record = Record()
        self.collect()
        self._reset()
        self._captures.append(record)
        return record

    def end_capture(self, record: Record) -> None:
        self.collect()
        self._captures = [other for other in self._captures if other is not record]

    def flush(self, even_empty: bool = False) -> None:
        record = self.collect()  # each thread of a server writes its own
        if self.runs_tests:
            record, self._record = self._record, Record()
        if record.lines or record.reads or even_empty:
            self.write(self.owner, record)

    def gap(self, reason: str) -> None:
        self.write(self.owner, Record(), gap=reason)

    def write(self, owner: Owner, record: Record, **more: Any) -> None:
        lines = {path: f"{bits:x}" for path, bits in [*record.lines.items()]}
        trace = {"test": owner[0], "names": owner[1], "lines": lines, "reads": sorted(record.reads), **more}
        data = real.dumps({**{k: v for k, v in trace.items() if v}, "measures": [".py"]}).encode() + b"\n"
        if self._written > MAX_FILE_BYTES:
            self._start_file()
        self._written += len(data)
        append(self._file, data)

    def after_fork(self) -> None:
        self._start_file()
        self.events.clear()
        self._pending = ""
        self._record, self._captures, self.runs_tests, self.importing = Record(), [], False, 0
        file, names = json.JSONDecoder().decode(self.inherited)
        self.owner = (file, tuple(names))
        self._reset()

    def _expect_switch(self, is_expected: bool) -> None:
        """Leaves a gap behind if the process dies in a test."""
        if is_expected and not self._pending:
            self._pending = f"{self._file}.pending"
            append(self._pending, b'{"gap": "A Python process ended in a test.", "measures": [".py"]}')
        elif self._pending and not is_expected:
            with contextlib.suppress(OSError):
                real.unlink(self._pending)
            self._pending = ""

    def _start_file(self) -> None:
        self.name = f"python-{real.urandom(8).hex()}"
        self._file, self._written = f"{FOLDER}/{self.name}.jsonl", 0

    def collect(self) -> Record:
        new = Record()
        lines, take = new.lines, self.events.popleft
        with contextlib.suppress(IndexError):
            while True:
                path, bits = take()
                if bits:
                    lines[path] = lines.get(path, 0) | bits
                else:
                    new.reads.add(path)
        if self.runs_tests:
            for complete in self.on_collect:
                complete(new)
            for record in (self._record, *self._captures):
                record.add(new)
        return new

    def _reset(self) -> None:
        for reset in self.on_reset:
            reset()


def append(file: str, data: bytes, is_new: bool = False) -> bool:
    """With `is_new`, only the first process to ask for this file writes it."""
    with contextlib.suppress(OSError):  # opened each time, as a daemon closes every descriptor
        descriptor = real.open(file, os.O_WRONLY | os.O_APPEND | os.O_CREAT | (is_new and os.O_EXCL), 0o644)
        try:
            real.write(descriptor, data)
        finally:
            real.close(descriptor)
        return True
    return False


class Probes(dict):  # type: ignore[type-arg]
    """Looking up a key from `probe` notes its lines, and costs one look-up from then on."""

    def __missing__(self, key: str) -> None:
        recorder.note(*_lines_of(key))
        self[key] = None


@functools.lru_cache(maxsize=200_000)
def _lines_of(key: str) -> tuple[str, int]:
    path, _, lines = key.rpartition(":")
    return path, sum(1 << int(line) for line in lines.split())


def probe(path: str, lines: Sequence[int] = ()) -> str:
    return f"{path}:{' '.join(map(str, set(lines)))}"


@contextlib.contextmanager
def guarded() -> Iterator[None]:
    """A fault of the recorder's is never the project's."""
    try:
        yield
    except Exception as error:  # noqa: BLE001
        recorder.gap(f"The recorder failed: {type(error).__name__}.")


def wrap(owner: Any, name: str) -> Callable[[Callable[..., Any]], None]:
    """Replaces a function with the decorated one, which takes the original first."""

    def replace(wrapper: Callable[..., Any]) -> None:
        original = getattr(owner, name)
        setattr(owner, name, functools.wraps(original)(lambda *a, **k: wrapper(original, *a, **k)))

    return replace


PROBES = "__localdost__"  # the name of `probes` among the builtins
recorder, probes = Recorder(), Probes()
recorder.on_reset.append(probes.clear)
recorder.hand_down(recorder.owner)
