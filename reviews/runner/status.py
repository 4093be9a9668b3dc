"""One sentence on how far a test run is."""

from collections.abc import Collection, Mapping, Sequence

from reviews.engine.wording import count, listing
from reviews.runner.suite_run import SuiteRunner

REACHED_FIRST = "Running the tests that the change reaches"
HEAD_ALONE = "It cannot be merged with the base, so it is tested alone"


def while_the_rest_run(done: Sequence[SuiteRunner], left: Mapping[SuiteRunner, Sequence[str]]) -> str:
    """`left` has the suites that are not through, each with what is known of its files."""
    return f"{_news(done, left)}; {_work_left(left)}"


def while_silenced_tests_run(done: Sequence[SuiteRunner]) -> str:
    return f"{_news(done, ())}; checking that it silences no test"


def _news(done: Sequence[SuiteRunner], left: Collection[SuiteRunner]) -> str:
    cases = [(runner, case) for runner in done for case in runner.results.cases.values()]
    reached = [
        case
        for runner, case in cases
        if runner.results.is_reached(case.path) and case.result != "skipped" and case.first_group is not False
    ]
    failing = sum(len(runner.failing) for runner in done)
    if broken := sum(case.result == "failed" and case.cause == "change" for _, case in cases):
        news = f"This change breaks {count(broken, 'test')}"
    elif failing:
        news = f"{count(failing, 'test')} failed, for a cause not yet known"
    elif any(runner.results.stopped and runner.results.asked for runner in done) or any(
        case.doubt or case.cause == "unknown" or case.result == "not_run" for case in reached
    ):
        news = "Not all of the tests that it reaches gave a clear answer"
    elif any(runner.results.asked.keys() - runner.results.sent for runner in left):
        news = "It reaches most tests, so the whole suite runs at once"
    elif reached:
        news = f"No break in the {count(len(reached), 'test')} that it reaches"
    else:
        news = "No test is known to reach this change"
    return news


def _work_left(left: Mapping[SuiteRunner, Sequence[str]]) -> str:
    if all(runner.results.is_whole for runner in left):
        return "comparing with the base"
    tests = files = 0
    for runner, own in left.items():
        if announced := len(runner.announced - runner.results.cases.keys()):
            tests += announced
        else:
            files += len({*(runner.results.listed or own)} - runner.results.reported_files)
    amounts = [count(tests, "test") if files else f"{tests:,}"] * bool(tests)
    return f"{listing(amounts + [count(files, 'test file')] * bool(files)) or 'the rest'} still running"
