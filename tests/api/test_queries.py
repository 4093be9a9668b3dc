"""A list makes as many queries with many rows as with one."""

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from localdost.accounts.models import User
from localdost.accounts.people import invite
from localdost.accounts.tokens import create_token
from reviews.api.reference import document
from reviews.models import DigestEntry, TestJob
from tests.support.api import api_as
from watches.models import GitHubConnection, GitHubLink, Watch

UNPAGED = ["/api/v1/inbox/", "/api/v1/changes/", "/api/v1/changes/?q=sell", "/api/v1/digest/"]
PAGES = ["/digest/", "/account/people/", "/account/tokens/", "/account/notifications/"]


def add_one_of_each(number, run, owner, link):
    name, now = f"row{number}", timezone.now()
    person = User.objects.create_user(name)
    watch = Watch.objects.create(name=name, location=f"/{name}", source="local")
    subject = watch.subjects.create(key=f"merge:{number}", verdict="failed")
    subject.latest_run = merge = subject.runs.create(
        watch=watch, title="Sell", state="done", verdict="failed"
    )
    subject.save()
    risk = {"id": "r1", "title": name, "severity": "high", "confirmed": True}
    DigestEntry.objects.create(
        subject=subject,
        run=merge,
        day=timezone.localdate(),
        is_merge=True,
        release_note=name,
        open_risks=[risk],
    )
    TestJob.objects.bulk_create([TestJob(run=run, state="done"), TestJob(run=merge, state="waiting")])
    run.artifacts.create(name=name, size=1)
    run.files.create(path=name, additions=1, deletions=0, lines=[])
    run.notes.create(subject=run.subject, user=person, line=1, line_end=1, in_diff=True)
    run.walkthroughs.create(kind="tour", requested_by=person)
    run.watch.memories.create(kind="decision", text=name, author=person)
    run.watch.branches.create(name=name, committed_at=now, is_ahead=True)
    link.pulls.create(number=number)
    GitHubConnection.objects.create(site=name)
    owner.devices.create(name=name, digest=name)
    create_token(owner, name)
    invite("tester")


def test_queries_do_not_grow_with_rows(run, owner, client):
    link = GitHubLink.objects.create(
        watch=run.watch, connection=GitHubConnection.objects.create(), repository_id=1
    )
    paged = [
        path.replace("runs/{id}", f"runs/{run.pk}").replace("watches/{id}", f"watches/{run.watch_id}")
        for path, methods in document()["paths"].items()
        if "Paginated" in str(methods.get("get"))
    ]
    assert {"/api/v1/runs/", "/api/v1/watches/"} < set(paged)
    api = api_as(owner)
    api.get("/api/v1/account/")
    client.force_login(owner)

    def counts():
        found = {}
        for url in (*paged, *UNPAGED, *PAGES):
            with CaptureQueriesContext(connection) as queries:
                assert (client if url in PAGES else api).get(url).status_code == 200, url
            found[url] = len(queries)
        return found

    add_one_of_each(0, run, owner, link)
    few = counts()
    for number in range(1, 8):
        add_one_of_each(number, run, owner, link)
    assert counts() == few
