"""Reports from Django's runner, whichever subclass of it a project uses, by wrapping unittest's result."""

from __future__ import annotations

import importlib
import itertools
import os
import re
import sys
import time
import traceback
import unittest
from typing import Any, Callable, Iterator

from localdost_report import (  # type: ignore[import-not-found]
    announce,
    describe,
    in_order,
    is_wanted,
    keep_database,
    loading,
    record,
    should_load,
)

RESULTS = {
    "addSuccess": "passed",
    "addFailure": "failed",
    "addError": "failed",
    "addSkip": "skipped",
    "addExpectedFailure": "skipped",
    "addUnexpectedSuccess": "failed",
}
load_tests_from_name = unittest.TestLoader.loadTestsFromName
names_of_tests = unittest.TestLoader.getTestCaseNames
matches_pattern = unittest.TestLoader._match_path
import_found = unittest.TestLoader._get_module_from_name  # type: ignore[attr-defined]
run_suite = unittest.TextTestRunner.run
last_result_at: list[float] = []


class UnloadableModule(unittest.TestCase):
    """Stands for a module that raised on import, which would otherwise end the whole run."""

    label = ""
    error: Exception

    def runTest(self) -> None:
        raise self.error


def install() -> None:
    for method in (*RESULTS, "addSubTest", "startTest"):
        _wrap(method)
    unittest.TextTestRunner.run = _announce_and_run  # type: ignore[method-assign, assignment]
    unittest.TestLoader.loadTestsFromName = _load  # type: ignore[method-assign, assignment]
    unittest.TestLoader.getTestCaseNames = _names_left  # type: ignore[method-assign, assignment]
    unittest.TestLoader._match_path = _is_discovered  # type: ignore[method-assign, assignment]
    unittest.TestLoader._get_module_from_name = _import_discovered  # type: ignore[attr-defined]


def _wrap(method: str) -> None:
    original = getattr(unittest.TextTestResult, method)

    def wrapper(self: Any, test: Any, *args: Any) -> Any:
        if method == "startTest":
            last_result_at[:] = [time.monotonic()]
        elif method != "addSubTest":
            _report(self, test, RESULTS[method], args[0] if method in ("addFailure", "addError") else None)
        elif args[1]:
            _report(self, test, "failed", args[1])
        return original(self, test, *args)

    setattr(unittest.TextTestResult, method, wrapper)


def _announce_and_run(runner: unittest.TextTestRunner, suite: Any) -> Any:
    _put_in_order(suite)
    announce(map(_place, _flatten(getattr(suite, "subsuites", None) or unittest.TestSuite([suite]))))
    runner.failfast = False
    return run_suite(runner, suite)


def _put_in_order(suite: Any) -> None:
    """Django's runner gives a flat suite or, with --parallel, one for each class."""
    if getattr(suite, "subsuites", None):
        for part in suite.subsuites:
            _put_in_order(part)
        suite.subsuites[:] = _reordered(suite.subsuites, lambda part: next(_flatten(part)))
    elif all(isinstance(test, unittest.TestCase) for test in getattr(suite, "_tests", [None])):
        suite._tests[:] = _reordered(suite._tests, lambda test: test)


def _reordered(parts: list[Any], first_test: Callable[[Any], Any]) -> list[Any]:
    """No test passes one that differs in whether it may leave the database changed."""
    django = sys.modules.get("django.test")

    def is_clean(part: Any) -> bool:
        test = first_test(part)
        if not django or isinstance(test, django.TestCase):
            return True
        return isinstance(test, django.SimpleTestCase) and not test.databases

    runs = (run for _, run in itertools.groupby(parts, is_clean))
    return [part for run in runs for part in in_order(run, lambda part: _place(first_test(part)))]


def _names_left(loader: unittest.TestLoader, group: Any) -> list[str]:
    keep_database()
    file = _file_of(group.__module__)
    return [name for name in names_of_tests(loader, group) if is_wanted(file, [group.__name__, name])]


def _is_discovered(loader: unittest.TestLoader, name: str, file: str, pattern: str) -> bool:
    return matches_pattern(loader, name, file, pattern) and should_load(os.path.abspath(file))


def _import_discovered(loader: unittest.TestLoader, name: str) -> Any:
    with loading(_file_of(name)):
        return import_found(loader, name)


def _load(loader: unittest.TestLoader, name: str, module: Any = None) -> unittest.TestSuite:
    if module is not None or not _file_of(name) or _file_of(name).endswith("__init__.py"):
        return load_tests_from_name(loader, name, module)
    if not should_load(_file_of(name)):
        return unittest.TestSuite()
    try:
        with loading(_file_of(name)):
            importlib.import_module(name)
    except Exception as error:  # noqa: BLE001 - reported as this module's failure
        broken = UnloadableModule()
        broken.label, broken.error = name, error
        return unittest.TestSuite([broken])
    file, tests = _file_of(name), _flatten(load_tests_from_name(loader, name))
    return unittest.TestSuite(test for test in tests if is_wanted(file, _place(test)[1]))


def _flatten(suite: Any) -> Iterator[Any]:
    for test in suite:
        yield from _flatten(test) if isinstance(test, unittest.TestSuite) else [test]


def _file_of(module: str) -> str:
    stem = module.replace(".", "/")
    files = getattr(sys.modules.get(module), "__file__", None) or "", f"{stem}.py", f"{stem}/__init__.py"
    return next(map(os.path.abspath, filter(os.path.isfile, files)), "")


def _place(test: Any) -> tuple[str, list[str]]:
    test = getattr(test, "test_case", test)
    if isinstance(test, UnloadableModule):
        return _file_of(test.label), []
    if type(test).__module__ == "unittest.loader":
        return _file_of(test._testMethodName), []
    if isinstance(test, unittest.TestCase):
        return _file_of(type(test).__module__), [type(test).__name__, test._testMethodName]
    # A class or module fixture that failed: "setUpClass (shop.tests.CartTests)".
    step, owner = re.findall(r"(\w+) \((.*)\)", test.id())[0]
    module, _, name = owner.rpartition(".")
    return (_file_of(module), [name]) if step.endswith("Class") else (_file_of(owner), [])


def _report(result: Any, test: Any, outcome: str, error: Any) -> None:
    file, names = _place(test)
    frames = traceback.extract_tb(error[2]) if error and error[2] else []
    own_lines = [frame.lineno for frame in frames if frame.filename == file]
    record(
        file,
        names,
        outcome,
        setup=len(names) < 2 or any(frame.name in ("setUp", "tearDown", "_pre_setup") for frame in frames),
        assertion=not error or issubclass(error[0], AssertionError),
        summary=describe(error[1]) if error else "It passed, but is marked as expected to fail.",
        message=result._exc_info_to_string(error, test) if error else "",
        line=own_lines[0] if own_lines else None,
        seconds=time.monotonic() - last_result_at[0] if last_result_at else 0,
    )
