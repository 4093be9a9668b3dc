"""The words for a trial of a set-up, in the terminal and on the pages."""

from reviews.engine.setup.trial import AppTrial, Repair, Tally, Trial
from reviews.engine.wording import count
from reviews.render.text import one_line
from reviews.render.words import SUITE_OUTCOMES


def tally_words(tally: Tally) -> str:
    counts = {"passed": tally.passed, "failed": tally.failed, "could not run": tally.not_run}
    counts["skipped"] = tally.skipped
    words = [f"{number:,} {word}" for word, number in counts.items() if number]
    if tally.suite.outcome != "ran" and (tally.passed or tally.failed or not words):
        words.append(SUITE_OUTCOMES[tally.suite.outcome])
    return ", ".join(words)


def app_words(app: AppTrial) -> str:
    return f"started, and / answered {app.status}" if app.status else "did not start"


def repair_words(repair: Repair) -> str:
    passing = count(repair.passed_after, "test passes", "tests pass")
    return f"With this change {passing}; without it, {repair.passed_before:,}."


def summary_words(trial: Trial) -> str:
    if not trial.suites:
        return "No tests were found"
    failed = sum(tally.failed for tally in trial.tallies)
    return f"{count(trial.passed, 'test')} passed" + (f", {failed:,} failed" if failed else "")


def trial_lines(trial: Trial) -> list[str]:
    rows = [(tally.suite.name, tally_words(tally), tally.cause) for tally in trial.tallies]
    if trial.app:
        rows.append(("The app", app_words(trial.app), trial.app.cause))
    lines = [] if trial.suites else [f"{summary_words(trial)}."]
    for name, words, cause in rows:
        lines += [one_line(f"{name}: {words}"), *([f"  {one_line(cause)}"] if cause else [])]
    return [*lines, *map(one_line, trial.notes)]
