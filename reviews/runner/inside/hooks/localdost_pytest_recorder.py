"""Tells the recorder which of pytest's tests or shared fixtures is running."""

from __future__ import annotations

from typing import Any, Callable, Generator

import pytest
from localdost_traces import OUTSIDE, Owner, Record, recorder  # type: ignore[import-not-found]


class Attribution:
    def __init__(self, names_of: Callable[[Any], list[str]]) -> None:
        self.names_of = names_of
        self.fixtures: dict[Any, tuple[Record, set[Owner]]] = {}  # each one's set-up, and its users
        self.teardowns: dict[Any, Record] = {}
        recorder.runs_tests = True

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: Any, nextitem: Any) -> Generator[None, Any, None]:
        recorder.switch(str(item.fspath), self.names_of(item))
        yield
        if nextitem is None:
            recorder.switch()

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Generator[None, Any, None]:
        if fixturedef.scope == "function":
            yield
            return
        record = recorder.begin_capture()
        recorder.hand_down(OUTSIDE)  # a server that it starts serves many tests
        yield
        recorder.hand_down(recorder.owner)
        recorder.end_capture(record)
        self.fixtures[fixturedef] = record, set()
        # The finalizer that is added last runs first.
        fixturedef.addfinalizer(lambda: self.teardowns.update({fixturedef: recorder.begin_capture()}))

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_teardown(self, item: Any) -> None:
        file, names = recorder.owner
        for fixture in getattr(getattr(item, "_request", None), "_fixture_defs", {}).values():
            if fixture in self.fixtures:
                record, users = self.fixtures[fixture]
                user = file, names[:-1] if fixture.scope == "class" else ()
                if user not in users and (record.lines or record.reads):
                    recorder.write(user, record)
                users.add(user)

    def pytest_fixture_post_finalizer(self, fixturedef: Any) -> None:
        if fixturedef in self.teardowns:
            record = self.teardowns.pop(fixturedef)
            recorder.end_capture(record)
            for user in self.fixtures.pop(fixturedef)[1] if record.lines or record.reads else ():
                recorder.write(user, record)
