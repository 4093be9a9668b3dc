"""A pytest plugin that reports exact files and tells an assertion from a set-up error."""

from __future__ import annotations

import os
import sys
from typing import Any, Generator

import pytest
from localdost_report import (  # type: ignore[import-not-found]
    announce,
    describe,
    in_order,
    is_small_first_group,
    is_wanted,
    keep_database,
    loading,
    record,
    should_load,
)

if "localdost_bytecode" in sys.modules and int(pytest.__version__.partition(".")[0]) >= 6:
    sys.modules["localdost_bytecode"].keep_rewritten(
        sys.modules["_pytest.assertion.rewrite"], pytest.__version__
    )


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config: Any) -> None:
    """A plugin that shuffles the tests must do so in the same way on a retry and on the base."""
    if getattr(config.option, "randomly_seed", None) == "default":
        config.option.randomly_seed = 1
    if str(getattr(config.option, "random_order_seed", "")).startswith("default:"):
        config.option.random_order_seed = "default:1"
    if getattr(config.option, "numprocesses", 0) and is_small_first_group():  # workers take longer to start
        config.option.numprocesses, config.option.dist, config.option.tx = 0, "no", []


def pytest_configure(config: Any) -> None:
    config.option.maxfail = 0
    if __name__ in sys.argv:  # a program under test may read it, and would refuse the flags that we added
        del sys.argv[sys.argv.index(__name__) - 1 :]
    config.pluginmanager.register(Order())
    if config.pluginmanager.has_plugin("_cov"):
        # A part of a suite cannot meet the whole suite's coverage threshold.
        config.pluginmanager.get_plugin("_cov").options.cov_fail_under = 0
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(Reporter(str(config.rootdir)))
    if "localdost_recorder" in sys.modules:
        from localdost_pytest_recorder import Attribution  # type: ignore[import-not-found]

        config.pluginmanager.register(Attribution(lambda item: _place(item.nodeid)[1]))


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report(collector: Any) -> Generator[None, Any, None]:
    # Before pytest 8, a package is a kind of file.
    if not isinstance(collector, pytest.File) or isinstance(collector, pytest.Package):
        yield
        return
    if not should_load(str(collector.fspath)):
        collector.collect = list  # type: ignore[method-assign]
    with loading(str(collector.fspath)):
        yield


def pytest_collection_modifyitems(items: list[Any]) -> None:
    items[:] = [item for item in items if is_wanted(_file(item), _place(item.nodeid)[1])]


class Order:
    @pytest.hookimpl(hookwrapper=True)
    def pytest_collection_modifyitems(self, items: list[Any]) -> Generator[None, Any, None]:
        """Before other plugins, so that the order they need, such as pytest-django's, still holds."""
        items[:] = in_order(items, lambda item: (_file(item), _place(item.nodeid)[1]))
        yield


def pytest_collection_finish(session: Any) -> None:
    keep_database()
    announce((_file(item), _place(item.nodeid)[1]) for item in session.items)


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item: Any, call: Any) -> Generator[None, Any, None]:
    report = (yield).get_result()
    report.localdost_file = _file(item)
    if call.excinfo:
        report.localdost_summary = describe(call.excinfo.value)
        report.localdost_assertion = call.excinfo.errisinstance((AssertionError, pytest.fail.Exception))


def _file(item: Any) -> str:
    return str(getattr(item, "path", None) or item.fspath)  # from pytest 7 on, the second is slow


def _place(node: str) -> tuple[str, list[str]]:
    address, bracket, parameters = node.partition("::")[2].partition("[")
    names = address.split("::") if address else []
    return node.partition("::")[0], [*names[:-1], *(name + bracket + parameters for name in names[-1:])]


class Reporter:
    def __init__(self, root: str) -> None:
        self.root = root
        self.passed: dict[str, Any] = {}

    def pytest_collectreport(self, report: Any) -> None:
        if not report.passed:
            self.write(report)

    def pytest_runtest_logreport(self, report: Any) -> None:
        """A pass waits for the teardown, which may yet hang."""
        if not report.passed:
            self.write(report)
        elif report.when == "call":
            self.passed[report.nodeid] = report
        if report.when == "teardown" and report.nodeid in self.passed:
            self.write(self.passed.pop(report.nodeid))

    def write(self, report: Any) -> None:
        file, names = _place(report.nodeid)
        text = report.longreprtext if report.longrepr else ""  # even an empty one takes long to make
        raised = [line[1:].strip() for line in text.splitlines() if line.startswith("E ")]
        line = (getattr(report, "location", None) or (None, None))[1]
        # A hook may call a test that raised passed. Like an expected failure, that shows nothing.
        outcome = "skipped" if report.passed and hasattr(report, "localdost_summary") else report.outcome
        record(
            getattr(report, "localdost_file", os.path.join(self.root, file)),
            names,
            "flaky" if outcome == "rerun" else outcome,
            setup=getattr(report, "when", "collect") in ("collect", "setup", "teardown"),
            assertion=getattr(report, "localdost_assertion", False),
            summary=getattr(report, "localdost_summary", raised[-1] if raised else text),
            message=text,
            output="".join(part for _, part in report.sections) if report.failed else "",
            line=None if line is None else line + 1,
            seconds=getattr(report, "duration", 0),
        )
