"""One sentence on how far a test run is."""

from collections.abc import Mapping, Sequence

from reviews.engine.wording import count, listing
from reviews.runner.suite_run import SuiteRunner

REACHED_FIRST = "Running the tests that the change reaches"


def while_the_rest_run(done: Sequence[SuiteRunner], left: Mapping[SuiteRunner, Sequence[str]]) -> str:
    """`left` has the suites that are not through, each with what is known of its files."""
    cases = [(runner, case) for runner in done for case in runner.results.cases.values()]
    reached = [
        case for runner, case in cases if runner.results.is_reached(case.path) and case.result != "skipped"
    ]
    failing = sum(len(runner.failing) for runner in done)
    if broken := sum(case.result == "failed" and case.cause == "change" for _, case in cases):
        news = f"This change breaks {count(broken, 'test')}"
    elif failing:
        news = f"{count(failing, 'test')} failed, and will be compared with the base"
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

    tests = files = 0
    for runner, own in left.items():
        if announced := len(runner.announced - runner.results.cases.keys()):
            tests += announced
        else:
            files += len({*(runner.results.listed or own)} - {path for path, _ in runner.results.cases})
    amounts = [count(tests, "test") if files else f"{tests:,}"] * bool(tests)
    return (
        f"{news}; {listing(amounts + [count(files, 'test file')] * bool(files)) or 'the rest'} still running"
    )
