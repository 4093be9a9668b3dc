from django import template

from reviews.engine.schema import QaReview, SuiteOutcome, TestCase, TestRun
from reviews.features.runs.test_jobs import is_cleared
from reviews.features.tests import page, trials
from reviews.models import Run
from reviews.render import trial as trial_words
from reviews.render import words

LOG_SHOWN = 6000  # characters

register = template.Library()
register.simple_tag(page.job_to_show)
register.simple_tag(trials.trial_card)
register.filter(trial_words.tally_words)
register.filter(trial_words.app_words)
register.filter(trial_words.repair_words)


@register.simple_tag
def results_page(
    run: Run, results: TestRun | None, review: QaReview | None = None
) -> page.ResultsPage | None:
    return page.ResultsPage(run, results, review) if results else None


@register.filter
def can_test(run: Run) -> bool:
    """Whether to offer a button. The service decides again when it is pressed."""
    return run.watch.run_tests and run.subject.latest_run_id == run.pk and is_cleared(run)


@register.filter
def case_words(case: TestCase) -> str:
    return words.case_words(case).capitalize()


@register.filter
def case_status(case: TestCase) -> str:
    """Only a failure that the change caused is drawn as one."""
    return "incomplete" if case.result == "failed" and case.cause != "change" else case.result


@register.filter
def first_line(text: str) -> str:
    return text.strip().partition("\n")[0]


@register.filter
def log_end(log: str) -> str:
    return log[-LOG_SHOWN:]


@register.filter
def suite_words(outcome: SuiteOutcome) -> str:
    return words.SUITE_OUTCOMES[outcome].capitalize()
