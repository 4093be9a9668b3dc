"""Starts the recorder, and tells it which import, test or shared fixture is running."""

# mypy: allow-untyped-decorators
from __future__ import annotations

import atexit
import builtins
import functools
import os
import sys
from importlib.machinery import SourceFileLoader
from typing import Any, Callable

import localdost_clients  # type: ignore[import-not-found]
import localdost_lines as lines  # type: ignore[import-not-found]
import localdost_playwright  # type: ignore[import-not-found]
from localdost_captures import IS_CAPTURING  # type: ignore[import-not-found]
from localdost_captures import guarded as capturing
from localdost_children import follow_subprocess  # type: ignore[import-not-found]
from localdost_reads import audit  # type: ignore[import-not-found]
from localdost_templates import follow_django, follow_jinja  # type: ignore[import-not-found]
from localdost_traces import (  # type: ignore[import-not-found]
    CHANGED,
    EVERYTHING,
    OUTSIDE,
    PROBES,
    guarded,
    in_checkout,
    probes,
    recorder,
    wrap,
)


def start(hooks: str) -> None:
    setattr(builtins, PROBES, probes)
    os.register_at_fork(after_in_child=recorder.after_fork)
    followers = {
        "subprocess": functools.partial(follow_subprocess, hooks=hooks),
        "unittest.suite": _follow_unittest,
        "django.template.base": follow_django,
        "jinja2.environment": follow_jinja,
    }
    with guarded():
        if EVERYTHING or any(path.endswith(".py") for path in CHANGED):
            followers["functools"] = lines.follow_caches
            if lines.MONITORING:
                lines.monitor()
            else:
                lines.probe_imports()
                followers["_pytest.assertion.rewrite"] = lines.probe_pytest_imports
    tables = [followers, localdost_clients.FOLLOWERS, localdost_playwright.FOLLOWERS]
    if IS_CAPTURING:
        with capturing("Starting to record responses"):
            import localdost_capture  # type: ignore[import-not-found]

            tables.append(localdost_capture.start())
    _follow_imports(tables)
    sys.addaudithook(audit)
    atexit.register(recorder.end)


def _follow_imports(tables: list[dict[str, Callable[[Any], None]]]) -> None:
    original = SourceFileLoader.exec_module

    def follow(name: str, module: Any) -> None:
        for followers in tables:
            if name in followers:
                with capturing(f"Following {name}") if IS_CAPTURING else guarded():
                    followers[name](module)

    def exec_module(loader: Any, module: Any) -> None:
        """Later tests depend on a module that one test imports, so it also counts as outside any."""
        file = str(getattr(loader, "path", ""))
        is_shared = (
            recorder.runs_tests and recorder.owner != OUTSIDE and file[:1] == "/" and in_checkout(file)
        )
        record = recorder.begin_capture() if is_shared else None
        recorder.importing += 1
        try:
            original(loader, module)
        finally:
            recorder.importing = max(recorder.importing - 1, 0)
            if record:
                recorder.end_capture(record)
                recorder.write(OUTSIDE, record)
            elif recorder.events and not (recorder.importing or recorder.runs_tests):
                recorder.flush()
        follow(getattr(loader, "name", ""), module)

    # With this name, Python leaves the frame out of tracebacks as it does its own.
    exec_module.__code__ = exec_module.__code__.replace(co_filename=original.__code__.co_filename)
    SourceFileLoader.exec_module = exec_module  # type: ignore[method-assign, assignment]
    for name in {name for followers in tables for name in followers} & sys.modules.keys():
        follow(name, sys.modules[name])


def _follow_unittest(suite: Any) -> None:
    """A suite takes these steps before each test, also in the workers of Django's runner."""
    running: list[Any] = []  # the outermost run's result, since a test may run a suite of its own

    def enter(result: Any, group: Any, *names: str) -> None:
        if running and running[0] is result:
            file = getattr(sys.modules.get(getattr(group, "__module__", "")), "__file__", None)
            recorder.switch(file or "", names if file else ())

    def previous(result: Any) -> Any:
        return getattr(result, "_previousTestClass", None)

    @wrap(suite.TestSuite, "_tearDownPreviousClass")
    def tear_down_class(original: Any, tests: Any, test: Any, result: Any) -> None:
        if not running and recorder.owner == OUTSIDE:
            running.append(result)
        if previous(result) not in (None, type(test)):
            enter(result, previous(result), previous(result).__name__)
        original(tests, test, result)
        if test is None and running and running[0] is result:  # the run's end
            running.append(None)

    @wrap(suite.TestSuite, "_handleModuleTearDown")
    def tear_down_module(original: Any, tests: Any, result: Any) -> None:
        enter(result, previous(result))
        original(tests, result)
        if len(running) > 1 and running[0] is result:
            running.clear()
            recorder.switch()
        elif upcoming:
            enter(result, upcoming[-1])

    upcoming: list[type] = []

    @wrap(suite.TestSuite, "_handleModuleFixture")
    def set_up_module(original: Any, tests: Any, test: Any, result: Any) -> None:
        upcoming[:] = [type(test)]
        original(tests, test, result)

    @wrap(suite.TestSuite, "_handleClassSetUp")
    def set_up_class(original: Any, tests: Any, test: Any, result: Any) -> None:
        group = type(test)
        if previous(result) is not group:
            enter(result, group, group.__name__)
        original(tests, test, result)
        enter(result, group, group.__name__, getattr(test, "_testMethodName", ""))
