import hashlib
from itertools import count

import pytest

from reviews.features.notifications.devices import add_browser
from reviews.features.runs.evidence import add_evidence, refresh_summary
from reviews.features.runs.service import end_runs
from reviews.models import Run, StoredReview
from tests.support.browser import browser, page, serve  # noqa: F401
from tests.support.github.sample_reviews import sample_review
from tests.support.push import push_service  # noqa: F401
from tests.support.web import owner, tester, work  # noqa: F401
from watches.models import Watch


@pytest.fixture
def shop(transactional_db):
    return Watch.objects.create(name="shop", source="local", location="/shop", paused=True)


@pytest.fixture
def phone(push_service, tester):  # noqa: F811
    service = push_service()
    add_browser(tester, "A phone", **service.subscription)
    return service


@pytest.fixture
def finish(shop, work, caplog):  # noqa: F811
    """Ends a run with the given parts of a review, and lets the worker do what follows."""
    numbers = count()

    def finish(key="pr:58", evidence=(), head=None, run=None, **parts):
        subject, _ = shop.subjects.get_or_create(key=key, label="#58")
        number = next(numbers)
        head = head or hashlib.sha1(bytes(number)).hexdigest()
        subject.latest_run = made = subject.runs.create(
            watch=shop, title="Round prices", head_commit=head, attempt=number, **run or {}
        )
        subject.save()
        review = sample_review(text="Checkout", tests_at_risk=[], **parts)
        StoredReview.objects.create(run=made, document=review.model_dump_json())
        for entry in evidence:
            add_evidence(made, entry)
        refresh_summary(made)
        end_runs(Run.objects.filter(pk=made.pk), Run.State.DONE)
        work()
        made.refresh_from_db()
        return made

    yield finish
    assert not [record.getMessage() for record in caplog.get_records("call") if record.exc_info]
