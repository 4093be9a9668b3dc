"""Tells how far a test run is, in one sentence."""

from collections.abc import Callable, Collection, Mapping, Sequence

from reviews.engine.schema import Extent, TestRun
from reviews.engine.wording import count, listing
from reviews.runner.context import RunContext
from reviews.runner.suite_run import SuiteRunner

REACHED_FIRST = "Running the tests that the change reaches"
FIRST_GROUP_THROUGH = "The first group is through"
HEAD_ALONE = "It cannot be merged with the base, so it is tested alone"


class Status:
    def __init__(self, context: RunContext, is_unmerged: bool) -> None:
        self.on_status: Callable[[str], None] = lambda sentence: None
        self.on_break: Callable[[TestRun], None] = lambda results: None
        self._context, self._is_unmerged = context, is_unmerged
        self._last = ""
        self._breaks_told = 0

    def say(self, sentence: str) -> None:
        if sentence != self._last:
            self._last = sentence
            sentence = f"{HEAD_ALONE}. {sentence}" if self._is_unmerged else sentence
            self.on_status(sentence)
            self._context.say(sentence)

    def tell_breaks(self, runners: Collection[SuiteRunner], extent: Extent) -> None:
        cases = [case for runner in runners for case in runner.results.cases.values()]
        if (breaks := sum(case.cause == "change" for case in cases)) > self._breaks_told:
            self._breaks_told = breaks
            sandbox = self._context.sandbox_name
            self.on_break(
                TestRun(status="complete", sandbox=sandbox, extent=extent, under_way=True, cases=cases)
            )


def after_the_first_group(done: Sequence[SuiteRunner]) -> str:
    return f"{FIRST_GROUP_THROUGH}. {_news(done, ())}"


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
    elif reached and any(case.first_group for case in reached):
        news = f"No break in the {count(len(reached), 'test')} that ran first"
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
