from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from reviews.engine.evidence import AddedItems
from reviews.engine.schema import TestToRun as Item
from reviews.features.drafts import asking, jobs, plans
from reviews.features.runs.evidence import add_evidence, assessed
from reviews.features.runs.service import rerun
from reviews.features.runs.spending import money_left
from reviews.features.watches.service import review_branch
from reviews.jobs.sweeper import sweep
from reviews.models import DraftJob, OutwardAction, ReportPage
from tests.support.api import api_as
from tests.support.drafts import CATCHING, GUARDING, PATH, wrote
from tests.support.model_servers import Fail


def settings(run, **values):
    vars(run.watch).update(values)
    run.watch.save()


def item(run, **fields):
    usual = {
        "key": "own",
        "scenario": "Stock holds",
        "priority": "could",
        "area_id": "",
        "files": ["shop/cart.py"],
    }
    add_evidence(run, AddedItems(what_to_test=[Item(**usual | fields)]))


@pytest.fixture
def signed_in(client, tester):
    client.force_login(tester)
    return client


@pytest.fixture
def skeleton(run, work):
    item(run, type="unit")
    asking.request_drafts(run, "tester", "own")
    work("reviews", "tests")
    return run.drafts.get()


def test_draft_all_makes_a_skeleton_once_and_the_plan_waits_for_an_admin(run, work, signed_in, admin):
    drafts = reverse("run-drafts", args=[run.pk])
    assert "Draft test" in signed_in.get(run.get_absolute_url()).text
    for _ in range(2):
        signed_in.post(drafts)
    assert "Waiting for a worker" in signed_in.get(drafts).text
    work("reviews", "tests")
    shown = signed_in.get(drafts).text
    assert ("Not yet written" in shown, "Open pull request" in shown) == (True, False)
    assert (run.draft_jobs.count(), run.drafts.count(), assessed(run).test_run) == (1, 1, None)
    assert "+from shop.cart import add" in signed_in.get(reverse("run-drafts-patch", args=[run.pk])).text

    action = OutwardAction.objects.get()
    assert action.summary in signed_in.get(reverse("runs")).text
    decide = reverse("action-decide", args=[action.pk])
    assert (signed_in.post(decide, {"decision": "approve"}).status_code, ReportPage.objects.count()) == (
        403,
        0,
    )
    signed_in.force_login(admin)
    for _ in range(2):
        signed_in.post(decide, {"decision": "approve"})
    action.refresh_from_db()
    assert (action.state, action.asked_by, action.decided_by) == ("done", "tester", "admin")
    assert signed_in.get(action.url).text.count("<h3>Preconditions</h3>") == 1
    assert action.summary in signed_in.get(reverse("watch-actions", args=[run.watch_id])).text


def test_a_charter_has_a_time_box_and_can_be_edited_and_exported(run, signed_in):
    settings(run, report_edit_rule="act_when_asked")
    item(run, type="exploratory", scenario="Roam <script>x</script> ![a](http://localhost/a.png)")
    [action] = asking.request_drafts(run, "tester", "own").actions
    page = ReportPage.objects.get(kind="charter")
    shown = signed_in.get(action.url).text
    assert ("30 minutes" in shown, "<script>x" in shown, '<img src="http' in shown) == (True, False, False)

    edit = reverse("report-page-edit", args=[page.pk])
    signed_in.post(edit, {"text": "## Mine\r\n[a](javascript:b) <b>c</b>", "version": 1})
    assert 'href="javascript' not in signed_in.get(action.url).text
    stale = signed_in.post(edit, {"text": "Theirs", "version": 1}).text
    assert ("has changed" in stale, "Theirs" in stale) == (True, True)
    exported = signed_in.get(reverse("report-page-export", args=[page.pk])).text
    assert exported == "# Charter\n\n## Mine\n[a](javascript:b) <b>c</b>\n"

    page.refresh_from_db()
    assert plans.edit_page(page, "ghp_" + "a1B2" * 9, 2, "tester").state == "refused"
    settings(run, report_edit_rule="never")
    assert plans.edit_page(page, "Other", 2, "tester").state == "refused"
    assert "ghp_" not in str(list(OutwardAction.objects.values()))


@pytest.mark.parametrize(
    ("ruling", "state"),
    [
        ({"breaches": []}, "done"),
        ({"breaches": [{"rule": 1, "reason": "It buys a lamp."}]}, "refused"),
        (Fail(400), "failed"),
    ],
)
def test_a_fresh_model_call_holds_an_action_against_the_must_not_list(run, work, backend, ruling, state):
    settings(run, report_edit_rule="act_when_asked", must_not="Spend real money")
    item(run, type="manual")
    backend.ruling = ruling
    [action] = asking.request_drafts(run, "tester", "own").actions
    assert action.state == "checking"
    work()
    action.refresh_from_db()
    assert (action.state, ReportPage.objects.exists()) == (state, state == "done")
    assert "1. Spend real money" in backend.server.requests[0].text


def test_an_unsafe_edit_is_refused_and_recorded_and_the_text_is_not_lost(skeleton, signed_in):
    for path in (".github/workflows/ci.yml", "../test_x.py", "tests/test_shop.py"):
        shown = signed_in.post(
            reverse("draft-edit", args=[skeleton.pk]), {"path": path, "code": GUARDING}
        ).text
        assert ("Refused." in shown, "def test_adds" in shown) == (True, True)
        assert OutwardAction.objects.get(summary=f"Draft {path}").state == "refused"
    assert skeleton.run.drafts.get().document == skeleton.document


def test_a_models_draft_through_a_symlink_is_refused_and_recorded(run, repo, work, backend):
    (repo.path / "tests/linked").symlink_to("../shop")
    repo.commit()
    newer = review_branch(run.watch, "change")
    work()
    backend.drafts = [wrote(GUARDING, "tests/linked/test_x.py")]
    job = asking.request_drafts(newer, "tester").job
    newer.test_jobs.all().delete()
    work("reviews", "tests")
    job.refresh_from_db()
    assert job.state == "done"
    assert "symlink" in newer.actions.get(kind="open_pr", state="refused").reason
    with pytest.raises(asking.InputError):
        asking.patch_for(newer)


def test_a_forks_code_does_not_run_before_its_approval(skeleton, work):
    skeleton.run.subject.is_fork = True
    skeleton.run.subject.save()
    asking.edit_draft(skeleton, PATH, CATCHING, "tester")
    work("reviews", "tests")
    draft = skeleton.run.drafts.get().draft
    assert (draft.result, "maintainer approves" in draft.reason) == ("cannot_run", True)


def test_a_job_ends_on_a_cancel_a_newer_push_or_a_lost_worker(run, repo, work):
    asking.request_drafts(run, "tester")
    jobs.cancel_drafts(run, "tester")
    lost = asking.request_drafts(run, "tester").job
    DraftJob.objects.filter(pk=lost.pk).update(
        state="running", claims=2, heartbeat_at=timezone.now() - timedelta(hours=1)
    )
    sweep()
    asking.request_drafts(run, "tester")
    repo.commit({"README.md": "A shop"})
    review_branch(run.watch, "change")
    work("reviews", "tests")
    assert [job.state for job in run.draft_jobs.all()] == ["cancelled", "failed", "cancelled"]
    assert not run.drafts.exists()


def test_drafting_counts_against_the_daily_ceiling(run):
    settings(run, max_daily_cost_usd=1, max_run_cost_usd=None)
    run.draft_jobs.create(cost_usd=0.75)
    assert money_left(run.watch) == 0.25


def test_the_api_drafts_reads_and_refuses_as_the_pages_do(run, work, tester):
    api, url = api_as(tester), reverse("api-run-drafts", args=[run.pk])
    assert api.post(url, {"key": "none"}, format="json").status_code == 400
    assert api.post(url, {}, format="json").json()["actions"][0]["state"] == "waiting"
    work("reviews", "tests")
    [draft] = api.get(url).json()["drafts"]
    assert draft["result"] == "not_written"
    assert draft["path"] in api.get(f"{url}patch/").json()["patch"]
    assert "Download the patch" in api.post(f"{url}pull-request/", {}, format="json").json()["detail"]
    edit = {"path": "../test_x.py", "code": GUARDING}
    assert api.put(reverse("api-draft", args=[draft["id"]]), edit, format="json").status_code == 400
    assert (
        api.post(reverse("api-ask"), {"text": "Write tests for branch change"}, format="json").json()["run"]
        == run.pk
    )


@pytest.mark.slow
def test_a_catch_is_evidence_on_its_risk(run, work, backend):
    asking.request_drafts(run, "tester")
    work("reviews", "tests")
    [risk] = assessed(run).risks
    assert (risk.basis, PATH in risk.verifier.reason) == ("ran", True)


@pytest.mark.slow
def test_an_edited_skeleton_runs_and_a_catch_that_no_risk_foresaw_becomes_one(skeleton, work, signed_in):
    run = skeleton.run
    signed_in.post(
        reverse("draft-edit", args=[skeleton.pk]), {"path": PATH, "code": CATCHING.replace("\n", "\r\n")}
    )
    work("reviews", "tests")
    stored = run.drafts.get()
    assert (stored.draft.result, stored.draft.code, stored.edited_by) == ("catches", CATCHING, "tester")
    assert assessed(run).risks[-1].basis == "ran"
    assert "A drafted test fails since this change" in signed_in.get(run.get_absolute_url()).text
    with pytest.raises(asking.InputError, match="has edited"):
        asking.request_drafts(run, "tester", "own")

    again = rerun(run.subject)
    work("reviews", "tests")
    assert "A drafted test fails since this change" in signed_in.get(again.get_absolute_url()).text
