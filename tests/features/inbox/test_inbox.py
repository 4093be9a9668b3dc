import re
from datetime import timedelta
from urllib.parse import urlencode

import pytest
from django.utils import timezone

from reviews.features.checklist.service import mark_tested
from reviews.features.runs import listing
from reviews.features.runs.evidence import assessed
from reviews.features.runs.service import close_subject, end_runs, rerun
from reviews.features.watches.service import review_branch
from reviews.models import Run, TestJob
from tests.support.many_runs import add_runs


@pytest.fixture
def listed(client, tester):
    """The ids of the runs in one section of the inbox."""
    client.force_login(tester)

    def ids(section, query=""):
        found = re.search(rf'<section id="{section}">.*?</section>', client.get(f"/?{query}").text, re.S)
        return [int(pk) for pk in re.findall(r'id="run-(\d+)"', found[0])] if found else []

    return ids


def test_a_change_needs_me_until_it_is_tested(listed, run, tester):
    assert (listed("needs-you"), listed("all-runs")) == ([run.pk], [])
    mark_tested(run, assessed(run).what_to_test[0].key, "passed", tester)
    assert (listed("needs-you"), listed("all-runs")) == ([], [run.pk])


def test_only_the_latest_run_of_an_open_change_counts(listed, run, watch, tester):
    again = rerun(run.subject)
    assert listed("needs-you") == []
    mark_tested(run, assessed(run).what_to_test[0].key, "failed", tester)
    assert listed("needs-you") == [again.pk]

    end_runs(Run.objects.filter(pk=again.pk), Run.State.FAILED, "The disk is full.")
    assert listed("needs-you") == [again.pk]
    close_subject(watch, run.subject.key)
    assert listed("needs-you") == []


def test_running_tests_need_nobody_but_a_forks_wait_for_approval(listed, run):
    Run.objects.update(is_testing=True)
    assert listed("needs-you") == []
    Run.objects.update(is_testing=False)
    run.test_jobs.create(state=TestJob.State.WAITING)
    assert (listed("fork-approvals"), listed("needs-you")) == ([run.pk], [])


def test_failures_come_first_and_what_is_left_out_is_linked(client, listed, watch):
    verdicts = {run.pk: run.verdict for run in add_runs(watch, 100)}
    assert [verdicts[pk] for pk in listed("needs-you")][::8] == ["failed", "needs_testing", "incomplete"]

    Run.objects.update(created_at=timezone.now() - timedelta(days=15))
    assert listed("needs-you") == []
    assert "?verdict=failed&amp;open=1" in client.get("/").text


def test_filters_and_search_narrow_the_list(client, listed, run, watch):
    runs = add_runs(watch, 20)
    failed = [each for each in reversed(runs) if each.verdict == "failed"]
    assert listed("all-runs", "verdict=failed") == [each.pk for each in failed]
    assert listed("all-runs", "verdict=failed&open=1") == [each.pk for each in failed if each.pk % 4]
    assert listed("all-runs", f"watch={watch.pk + 1}") == []
    for words in ("LIMIT+sell", run.head_commit[:9]):
        assert listed("all-runs", f"q={words}") == [run.pk]
    assert listed("all-runs", f"q=%23{runs[-1].pk}") == [runs[-1].pk]
    assert "No run matches" in client.get("/?q=%25").text
    assert client.get("/?verdict=splendid").status_code == 404


def test_a_search_goes_through_a_long_history_in_steps_and_misses_nothing(watch, monkeypatch):
    monkeypatch.setattr(listing, "RUNS_PER_SEARCH", 7)
    runs, found, before = add_runs(watch, 40), [], None
    while True:
        page, before = listing.latest_runs(watch.pk, before, q="change")
        found += page
        if not before:
            break
    assert found == runs[::-1]


def test_a_search_finds_a_change_by_any_of_its_pushes(client, listed, run, watch, repo):
    repo.commit({"a.py": "a = 1\n"}, "Überprüfung der Straße, İade ΟΔΟΣ 100%")
    review_branch(watch, "change")
    repo.commit({"a.py": "a = 2\n"}, "Tidy up")
    latest = review_branch(watch, "change")
    add_runs(watch, 3)
    found = ["without limit", run.head_commit[:8].upper(), "tidy limit", "überprüfung", "STRASSE", "iade"]
    for words in (*found, "οδος", "u\N{COMBINING DIAERESIS}berpr", "100%"):
        assert listed("all-runs", urlencode({"q": words})) == [latest.pk], words
    for words in (run.head_commit[5:20], "limit nowhere", "t_dy"):
        assert listed("all-runs", urlencode({"q": words})) == [], words
    assert [row["id"] for row in client.get("/api/v1/changes/?q=überprüfung").json()["results"]] == [
        latest.pk
    ]


def test_a_changed_file_is_found_in_any_letter_case(client, tester, watch, repo, work):
    repo.branch("change")
    repo.commit({"Überprüfung.py": "a = 1\n", "other.py": "b = 1\n"})
    run = review_branch(watch, "change")
    work()
    client.force_login(tester)
    found = client.get(f"/runs/{run.pk}/files/?q=überprüfung").context["batch"]
    assert [file.path for file in found] == ["Überprüfung.py"]
