"""schemathesis sends valid and invalid requests to every operation, about rows that exist."""

from contextlib import contextmanager
from itertools import pairwise
from urllib.parse import urlsplit

import pytest
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from localdost.accounts.people import invite
from localdost.accounts.tokens import create_token
from reviews.features.diff import notes
from reviews.features.drafts import asking
from reviews.features.notifications.devices import add_topic
from reviews.features.tests import trials
from reviews.features.walkthroughs import jobs
from reviews.features.watches.memory import remember
from reviews.models import OutwardAction, StoredDraft
from tests.support.drafts import NO_GUARD, SHOP

pytestmark = pytest.mark.slow

EXAMPLES = 20  # for each operation, valid and invalid


@contextmanager
def undone():
    """So that a deletion does not leave the next request with nothing to work on."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    try:
        with transaction.atomic():
            yield
            transaction.set_rollback(True)
    finally:
        for signal in (request_started, request_finished):
            signal.connect(close_old_connections)


def test_no_request_causes_a_server_error(
    world, shop, owner, tester, work, push_service, sealed, repo, monkeypatch
):
    import schemathesis
    from schemathesis.checks import not_a_server_error
    from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

    monkeypatch.chdir(repo.path.parent)
    monkeypatch.setattr(
        "reviews.features.watches.service.remove_mirror", lambda location: None
    )  # no rollback for files
    ntfy = push_service(200)
    sealed.update({ntfy.server_port, urlsplit(world.github.url).port})
    shop.push(SHOP | {"tests/test_cart.py": None})  # so that there is a test to draft
    world.connect("token").reviewed(NO_GUARD)
    run, review = world.run, world.review
    guide = jobs.start(run, owner, jobs.Order("guide", "rules"))
    asking.request_drafts(run, "owner")
    trials.cancel(run.watch, "owner")  # its install would reach for an index
    work("tests")
    work()
    repo.commit({"cart.py": ""})
    token, secret = create_token(owner, "fuzzing")
    ids = {
        "watches": run.watch_id,
        "runs": run.pk,
        "github": world.connection.pk,
        "people": tester.pk,
        "invites": invite("tester")[0].pk,
        "tokens": token.pk,
        "devices": add_topic(owner, f"{ntfy.url}/topic").pk,
        "files": run.files.first().pk,
        "memory": remember(run.watch, "decision", "Cents").pk,
        "notes": notes.add_note(
            run, owner, path="shop/cart.py", side="new", line=1, line_end=1, text="Why?"
        ).pk,
        "walkthroughs": guide.pk,
        "drafts": StoredDraft.objects.earliest("id").pk,
        "actions": OutwardAction.objects.earliest("id").pk,
        "chapters": 1,
        "pulls": int(run.subject.key.partition(":")[2]),
    }
    keys = [claim.key for claim in review.claims()]
    # These say where the server goes, so chance must not choose them.
    places = {"location": str(repo.path), "site": world.github.url, "address": f"{ntfy.url}/other"}
    headers = {"Authorization": f"Bearer {secret}", "Accept-Encoding": "identity"}
    schema = schemathesis.openapi.from_wsgi("/api/v1/schema/", get_wsgi_application(), headers=headers)
    checks, succeeded = [not_a_server_error, status_code_conformance, response_schema_conformance], set()

    def try_operation(operation, mode):
        @settings(max_examples=EXAMPLES, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
        @given(operation.as_strategy(generation_mode=mode), st.sampled_from([*keys, None]))
        def send(case, key):
            parts = operation.path.split("/")
            for before, part in pairwise(parts):
                if key and part.startswith("{") and before in ids:
                    case.path_parameters[part.strip("{}")] = ids[before]
            if isinstance(case.body, dict):
                case.body |= {name: place for name, place in places.items() if name in case.body}
                if operation.path == "/api/v1/github/":
                    case.body["site"] = places["site"]
                if key and "key" in case.body:
                    case.body["key"] = key
            with undone():
                response = case.call_and_validate(headers=headers, checks=checks)
            if response.status_code < 300:
                succeeded.add(operation.label)

        send()

    operations = [result.ok() for result in schema.get_all_operations()]
    for operation in operations:
        try_operation(operation, schemathesis.GenerationMode.POSITIVE)
        if operation.body or operation.query:
            try_operation(operation, schemathesis.GenerationMode.NEGATIVE)
    never_answered = sorted({operation.label for operation in operations} - succeeded)
    assert len(succeeded) > len(operations) * 3 / 4, "\n".join(never_answered)
