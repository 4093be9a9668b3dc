"""Drafts and plans outlive Review again, and nobody's edit is lost to somebody else's."""

import html
import re
from dataclasses import replace

import pytest
from django.test import Client
from django.urls import reverse

from reviews.engine.drafts.merging import merge_edits
from reviews.features.actions import gate
from reviews.features.checklist.service import add_item
from reviews.features.drafts import asking, jobs, plans
from reviews.features.drafts.page import DraftsPage
from reviews.features.runs.evidence import assessed
from reviews.features.runs.same_commit import drafts_of
from reviews.features.runs.service import request_run, rerun
from reviews.features.watches.service import review_branch
from reviews.models import DraftJob, OutwardAction, ReportPage, StoredDraft, StoredReview
from tests.support.api import api_as
from tests.support.drafts import GUARDING, PATH
from watches.models import Watch
from watches.triggers import branch_trigger


@pytest.fixture
def drafted(run, work):
    """The run, with a skeleton and an approved test plan. Nothing runs."""
    Watch.objects.update(run_tests=False)
    run.watch.refresh_from_db()
    [action] = asking.request_drafts(run, "tester").actions
    gate.decide(action, True, "admin")
    work()
    return run


class Tab:
    """An open edit form, which posts what a browser would."""

    def __init__(self, user, name, row):
        self.client, self.url = Client(), reverse(name, args=[row.pk])
        self.client.force_login(user)
        self._read(self.client.get(self.url))

    def _read(self, response):
        self.shown = response.text
        inputs = re.findall(r'<input [^>]*?name="(\w+)" value="([^"]*)"', self.shown)
        areas = re.findall(r'<textarea name="(\w+)"[^>]*>\n(.*?)</textarea>', self.shown, re.S)
        self.fields = {name: html.unescape(value).replace("\r", "") for name, value in (*inputs, *areas)}

    def save(self, **typed):
        """Whether it was taken."""
        fields = {name: value.replace("\n", "\r\n") for name, value in (self.fields | typed).items()}
        response = self.client.post(self.url, fields)
        if response.status_code == 200:
            self._read(response)
        return response.status_code == 302

    def replace(self, old, new):
        assert old in self.fields["text"]
        return self.save(text=self.fields["text"].replace(old, new))


def plan_tab(user):
    return Tab(user, "report-page-edit", ReportPage.objects.get())


def approve_all(order="id"):
    for action in OutwardAction.objects.filter(state="waiting").order_by(order):
        gate.decide(action, True, "admin")
        assert action.state == "done", action.reason
    return ReportPage.objects.get().text


def test_drafts_and_the_edited_plan_outlive_review_again_but_not_a_push(drafted, work, repo, client, tester):
    asking.edit_draft(StoredDraft.objects.get(), PATH, GUARDING, "tester")
    plan_tab(tester).replace("### Data", "### Cards")
    again = rerun(drafted.subject)
    work("reviews", "tests")
    approve_all()

    client.force_login(tester)
    shown = client.get(reverse("run-drafts", args=[again.pk])).text
    assert ("test_adds" in shown, "edited by tester" in shown, "Edit the test plan" in shown) == (True,) * 3
    assert "See the plan" in client.get(again.get_absolute_url()).text
    assert "def test_adds" in asking.patch_for(again)
    ran = client.post(reverse("draft-run", args=[StoredDraft.objects.get().pk]))
    assert ran.url == reverse("run-drafts", args=[again.pk])
    jobs.cancel_drafts(again, "tester")
    assert DraftJob.objects.last().state == "cancelled"

    assert asking.request_drafts(again, "tester").actions == []
    asking.request_drafts(again, "tester", add_item(again, "Pay twice", tester))
    work()
    text = approve_all()
    assert ("### Cards" in text, "## Pay twice" in text, StoredDraft.objects.count()) == (True, True, 1)

    repo.commit({"README.md": "A shop"})
    pushed = DraftsPage(review_branch(drafted.watch, "change"))
    assert (pushed.drafts, pushed.pages, pushed.job) == ([], [], None)


def test_each_review_that_had_its_own_draft_and_plan_still_shows_and_edits_them(drafted, work, tester):
    first, again = StoredDraft.objects.get(), rerun(drafted.subject)
    second = again.drafts.create(key=first.key, document=first.document)
    plan = again.report_pages.create(kind="test_plan", text="The second\n")
    work()
    assert Tab(tester, "draft-edit", first).save(code=GUARDING)
    assert [DraftsPage(run).drafts for run in (drafted, again)] == [[first], [second]]
    assert [row.edited_by for row in StoredDraft.objects.all()] == ["tester", ""]
    assert [plan in DraftsPage(run).pages for run in (drafted, again)] == [False, True]


def test_two_people_edit_one_draft(drafted, work, tester, owner):
    stored = StoredDraft.objects.get()
    mine, theirs = (Tab(user, "draft-edit", stored) for user in (tester, owner))
    assert theirs.save(code=GUARDING.replace("test_adds", "test_theirs"))
    work("tests")

    assert not mine.save(code=GUARDING)
    assert ("test_theirs" in mine.shown, mine.fields["code"]) == (True, GUARDING)
    edit = {"path": PATH, "code": GUARDING, "version": stored.version}
    refused = api_as(tester).put(reverse("api-draft", args=[stored.pk]), edit, format="json")
    assert (refused.status_code, "has changed" in refused.text) == (400, True)
    assert (StoredDraft.objects.get().edited_by, DraftJob.objects.last().state) == ("owner", "done")

    assert mine.save()
    assert StoredDraft.objects.get().draft.code == GUARDING


def test_a_second_edit_of_a_plan_goes_on_from_the_first(drafted, tester):
    earlier_tab = plan_tab(tester)
    assert plan_tab(tester).replace("### Data", "### Cards")
    second = plan_tab(tester)
    assert "Your edit" in second.shown
    assert second.replace("### Cards", "### Gift cards")
    assert earlier_tab.replace("### Steps", "### To do")
    assert OutwardAction.objects.filter(state="waiting").count() == 1
    text = approve_all()
    assert ("### Gift cards" in text, "### To do" in text) == (True, True)


@pytest.mark.parametrize("order", ["id", "-id"])
def test_edits_and_additions_that_wait_together_all_land(drafted, tester, owner, client, order):
    mine, theirs, late = plan_tab(tester), plan_tab(owner), plan_tab(owner)
    assert mine.replace("### Data", "### Cards")
    asking.request_drafts(drafted, "tester", add_item(drafted, "Pay twice", tester))
    assert theirs.replace("### Steps", "### To do")
    first, *_, last = OutwardAction.objects.filter(state="waiting").order_by(order)
    gate.decide(first, True, "admin")
    client.force_login(owner)
    shown = client.get(last.get_absolute_url()).text
    assert ("<h3>Cards" in shown, "<h3>To do" in shown) == (True, True)
    approve_all(order)
    assert late.replace("### Expected", "### Wanted")
    text = approve_all()
    assert all(words in text for words in ("### Cards", "### To do", "## Pay twice", "### Wanted"))


def test_two_edits_of_one_line_of_a_plan_are_shown_and_neither_is_lost(drafted, tester, owner):
    mine, theirs = plan_tab(tester), plan_tab(owner)
    assert theirs.replace("### Data", "### Coins")
    assert not mine.replace("### Data", "### Cards")
    assert "owner has edited the same lines" in mine.shown
    approve_all()
    assert not mine.save()
    assert ("### Coins" in mine.shown, "### Cards" in mine.fields["text"]) == (True, True)
    assert mine.save()
    assert "### Cards" in approve_all()


def test_a_second_edit_through_the_api_lands(drafted):
    page = ReportPage.objects.get()
    for text in ("First\n", "Second\n"):
        plans.edit_page(page, text, page.version, "tester")
    assert approve_all() == "Second\n"


@pytest.mark.parametrize(
    ("first", "second", "merged"),
    [
        ("Abc", "abC", "AbC"),
        ("Abc", "aBc", "ABc"),
        ("Abc", "AbC", "AbC"),
        ("abcx", "abcy", "abcxy"),
        ("abcx", "ab", "abx"),
        ("aXc", "aYc", None),
        ("ac", "aBc", None),
        ("c", "axbc", None),
    ],
)
def test_merging_two_edits(first, second, merged):
    def lines(letters):
        return letters and "".join(f"{letter}\n" for letter in letters)

    assert merge_edits(lines("abc"), lines(first), lines(second)) == lines(merged)


@pytest.mark.slow
def test_a_catch_has_a_risk_though_a_later_review_lacks_the_one_that_it_was_drafted_for(run, work, backend):
    Watch.objects.update(run_tests=False)
    asking.request_drafts(run, "tester")
    work()
    stored = StoredDraft.objects.get()
    again = rerun(run.subject)
    work()
    quiet = StoredReview.objects.get(run=again).review.model_copy(update={"risks": [], "what_to_test": []})
    StoredReview.objects.filter(run=again).update(document=quiet.model_dump_json())
    Watch.objects.update(run_tests=True)
    asking.request_drafts(again, "tester", stored.key)
    work("reviews", "tests")
    assert [(risk.basis, risk.severity) for risk in assessed(again).risks] == [("ran", "high")]


def test_a_new_base_keeps_a_draft_but_not_its_result(drafted, work):
    stored = StoredDraft.objects.first()
    asking.save_draft(drafted, stored.draft.model_copy(update={"result": "catches"}), "tester", is_edit=True)

    def shown(run):
        work()
        now = drafts_of(run)[stored.key]
        return now.draft.result, now.draft.code, now.edited_by

    assert shown(rerun(drafted.subject)) == ("catches", stored.draft.code, "tester")
    branches = {branch.name: branch for branch in drafted.watch.branches.all()}
    moved = replace(branch_trigger(branches["change"], branches["main"], "pr_check"), base_ref="release")
    assert shown(request_run(drafted.watch, moved)) == ("cannot_run", stored.draft.code, "tester")
