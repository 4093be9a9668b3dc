"""Tells the recorder which of pytest's tests or shared fixtures is running."""

from __future__ import annotations

from collections import Counter
from typing import Any, Callable, Generator

import pytest
from localdost_traces import OUTSIDE, Owner, Record, recorder  # type: ignore[import-not-found]

MAX_CASES = 10


def _function(item: Any) -> str:
    file, _, name = item.nodeid.partition("::")  # a path may hold a bracket too
    return f"{file}::{name.partition('[')[0]}"


class Attribution:
    def __init__(self, names_of: Callable[[Any], list[str]]) -> None:
        self.names_of = names_of
        self.fixtures: dict[Any, tuple[Record, set[Owner]]] = {}  # each one's set-up, and its users
        self.teardowns: dict[Any, Record] = {}
        self.cases: Counter[str] = Counter()
        self.function = ""
        recorder.runs_tests = True

    def pytest_collection_finish(self, session: Any) -> None:
        self.cases = Counter(_function(item) for item in session.items)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: Any) -> None:
        """A test with many cases has one trace, without their parameters."""
        function = _function(item)
        if self.cases[function] <= MAX_CASES:
            recorder.switch(str(item.fspath), self.names_of(item))
        elif function != self.function:
            *groups, name = self.names_of(item) or [""]
            recorder.switch(str(item.fspath), [*groups, name.partition("[")[0]])
        self.function = function

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self) -> None:
        recorder.switch()

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any, request: Any) -> Generator[None, Any, None]:
        if fixturedef.scope == "function":
            yield
            return
        record = recorder.begin_capture()
        recorder.hand_down(OUTSIDE)  # a server that it starts serves many tests
        name = f"{fixturedef.baseid} {fixturedef.argname} {getattr(request, 'param_index', 0)}"
        with recorder.shared_set_up(name, fixturedef.scope):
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
