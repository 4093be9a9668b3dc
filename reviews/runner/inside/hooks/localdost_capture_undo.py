"""Leaves no trace of a request that the test did not send."""

# mypy: allow-untyped-decorators, disable-error-code="import-not-found"
from __future__ import annotations

import contextlib
import itertools
import os
import sys
from typing import Any, Callable, Iterator

import localdost_capture_steady as steady
from localdost_capture_exchanges import SAFE_METHODS, Request
from localdost_traces import recorder, wrap

FILE_EVENTS = {"open", "os.remove", "os.rename"}


class Undo:
    def __init__(self) -> None:
        self.steps: list[contextlib.ExitStack] = []
        self.libraries: list[Callable[[], Any]] = []  # each gives a context that undoes one library's state
        self.was_cut_short = False
        self.files: dict[str, bytes | None] | None = None  # what each that was touched held before
        self.hears_files = False

    @property
    def is_active(self) -> bool:
        return bool(self.steps)

    @contextlib.contextmanager
    def everything(self, request: Request, key: str, method: str = "GET") -> Iterator[None]:
        with contextlib.ExitStack() as steps:
            logging = sys.modules.get("logging")
            if logging and not self.steps:
                steps.callback(logging.disable, logging.root.manager.disable)
                logging.disable()
            self.steps.append(steps)
            steps.callback(self.steps.pop)
            self.was_cut_short = False
            steps.enter_context(steady.apart(key))
            # What a GET makes is a cache, which the app may remember having made.
            steps.enter_context(self._files_restored(keeps_new=method in SAFE_METHODS))
            for library in (*self.libraries, request.undone):
                steps.enter_context(library())
            yield

    def replace(self, owner: Any, name: str, value: Any) -> None:
        """Until the request is undone."""
        self.steps[-1].callback(setattr, owner, name, getattr(owner, name))
        setattr(owner, name, value)

    @contextlib.contextmanager
    def _files_restored(self, keeps_new: bool) -> Iterator[None]:
        if not self.hears_files:
            self.hears_files = True
            sys.addaudithook(self._audit)
        files: dict[str, bytes | None] = {}
        outer, self.files = self.files, files
        try:
            yield
        finally:
            self.files = None
            for path, content in files.items():
                with contextlib.suppress(OSError):
                    if content is not None or not keeps_new:
                        _restore(path, content)
            self.files = outer

    def _audit(self, event: str, args: tuple[Any, ...]) -> None:
        if self.files is None or event not in FILE_EVENTS or recorder.importing:
            return
        if event == "open":  # what is only appended to is a log
            is_written = args[2] & (os.O_WRONLY | os.O_RDWR) and not args[2] & os.O_APPEND
            places = [(args[0], -1)] if is_written else []
        else:
            places = [args] if event == "os.remove" else [args[0::2], args[1::2]]
        for name, folder in places:
            with contextlib.suppress(OSError, TypeError, ValueError):
                start = os.readlink(f"/proc/self/fd/{folder}") if folder >= 0 else os.getcwd()
                path = os.path.join(start, os.fsdecode(name))
                if path not in self.files and not os.path.lexists(path):
                    self.files[path] = None
                elif path not in self.files and os.path.isfile(path) and not os.path.islink(path):
                    with open(path, "rb") as file:
                        self.files[path] = file.read()


def _restore(path: str, content: bytes | None) -> None:
    if content is None:
        os.remove(path)
        return
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, "wb") as file:
        file.write(content)


undo = Undo()


def follow_mocks(mock: Any) -> None:
    @wrap(mock.CallableMixin, "_increment_mock_call")
    def count(original: Any, stand_in: Any, /, *args: Any, **options: Any) -> None:
        if not undo.is_active:
            original(stand_in, *args, **options)
            return
        if hasattr(type(stand_in.side_effect), "__next__"):
            stand_in.side_effect, copy = itertools.tee(stand_in.side_effect)
            undo.replace(stand_in, "side_effect", copy)
        if isinstance(stand_in, mock.AsyncMockMixin):
            undo.replace(stand_in, "await_args_list", type(stand_in.await_args_list)())
            for name in ("await_count", "await_args"):
                undo.replace(stand_in, name, getattr(stand_in, name))
