"""What is downloaded can be searched and copied from."""

import pytest
from django.urls import reverse

from reviews.features.checklist.service import add_item
from reviews.features.diff.notes import add_note
from reviews.features.drafts import asking
from reviews.models import ReportPage, Run
from reviews.render.escape import ZERO_WIDTH_SPACE, prose
from tests.support.drafts import NO_GUARD, SHOP

WORDS = "Ask @shop/owners to open https://shop.test/a_b?x=1#top, as in #12."
AS_EXPORTED = "Ask `@shop/owners` to open `https://shop.test/a_b?x=1#top`, as in `#12`."


@pytest.mark.parametrize("name", ["run-checklist-markdown", "run-notes-export", "report-page-export"])
def test_a_download_holds_no_zero_width_space(run, client, tester, name):
    run.watch.report_edit_rule = "act_when_asked"
    run.watch.save()
    Run.objects.update(title=WORDS)
    asking.request_drafts(run, "tester", add_item(run, WORDS, tester))
    add_note(run, tester, "shop/cart.py", "new", 2, 2, "Why?")
    client.force_login(tester)
    owner = ReportPage.objects.get() if name == "report-page-export" else run
    text = client.get(reverse(name, args=[owner.pk])).text
    assert (AS_EXPORTED in text, ZERO_WIDTH_SPACE in text) == (True, False)


def test_nor_does_a_plan_that_was_stored_with_them(run, client, tester):
    page = run.report_pages.create(kind="test_plan", text=prose(WORDS))
    client.force_login(tester)
    assert client.get(reverse("report-page-export", args=[page.pk])).text.endswith(AS_EXPORTED)


@pytest.mark.parametrize("command", [("review",), ("guide", "--tour")])
def test_nor_does_the_command_line(repo, localdost, command):
    routed = {"shop/@team.py": "def fee():\n    return 1\n"}
    repo.commit(SHOP)
    repo.branch("change")
    repo.commit(NO_GUARD | routed, WORDS)
    done = localdost(*command, "--base", "main", "--head", "change", "--format", "markdown", cwd=repo.path)
    assert ("@team" in done.stdout, ZERO_WIDTH_SPACE in done.stdout) == (True, False)
