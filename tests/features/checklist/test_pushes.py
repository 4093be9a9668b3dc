"""What a push does to marks, and what it may call fixed."""

from datetime import timedelta

import pytest
from django.utils import timezone

from reviews.engine.errors import InputError
from reviews.features.checklist.not_a_risk import dismiss_risk
from reviews.features.checklist.service import add_item, mark_tested, note_item, remove_item
from reviews.features.operations.retention import trim
from reviews.features.runs import service as runs
from reviews.features.runs.evidence import assessed
from reviews.features.watches.polling import poll
from reviews.models import Evidence, Run
from tests.support.api import api_as
from tests.support.changes import (
    AMOUNT,
    CLOSED,
    exported,
    item_of,
    merged,
    must_test,
    needs_you,
    refunds,
    reviewed,
    run_of,
    since,
)


@pytest.fixture
def first(folder):
    return reviewed(folder, "refunds", {"cards.py": refunds(AMOUNT)})


@pytest.fixture
def key(first):
    return must_test(first)


@pytest.fixture
def push(folder, first):
    return lambda text, path="cards.py": reviewed(folder, "refunds", {path: text})


def test_a_failure_outlives_the_rule_that_raised_it_until_a_person_clears_it(site, tester, owner):
    first = reviewed(site, "refunds", {"cards.py": refunds(AMOUNT)})
    key = must_test(first)
    mark_tested(first, key, "failed", tester, "Refunded -5")
    for text in (refunds(AMOUNT, cleans=True), refunds()):
        run = reviewed(site, "refunds", {"cards.py": text})
        item = item_of(run, key)
        assert (item.result, item.result_by, item.result_note) == ("failed", "tester", "Refunded -5")
        assert (assessed(run).risks, item.retest, run.verdict, needs_you()) == ([], True, "failed", [run.pk])
        assert since(run) == {"still_open": [f"Failed by hand: {item.scenario}"]}

    mark_tested(run, key, "passed", owner, seen="failed")
    assert (item_of(run, key).result, needs_you()) == ("passed", [])


def test_an_edit_beside_a_removed_check_leaves_its_risk_open_with_the_mark(first, key, push, tester):
    mark_tested(first, key, "failed", tester, "Refunded -5")
    run = push(refunds(AMOUNT, rounds=True))
    assert (item_of(run, key).result_note, run.high_risks, needs_you()) == ("Refunded -5", 1, [run.pk])
    assert since(run) == {"still_open": ["Guard removed from `refund` in cards.py"]}


@pytest.mark.parametrize(
    "end", [lambda run: None, runs.cancel, lambda run: runs.fail(run.attempts, "No disk.")]
)
def test_a_failure_needs_a_person_though_the_latest_push_has_no_review(
    folder, first, key, tester, client, end
):
    mark_tested(first, key, "failed", tester)
    commit = folder.push("refunds", {"README.md": "A fine shop\n"})
    poll(folder.watch)
    end(latest := run_of(commit))
    assert needs_you() == [latest.pk]
    client.force_login(tester)
    assert "An item failed when tested by hand on an earlier run." in client.get("/").text
    assert f'href="/runs/{first.pk}/#what-to-test"' in client.get(latest.get_absolute_url()).text

    mark_tested(first, key, "passed", tester)
    assert needs_you() == ([latest.pk] if run_of(commit).state == "failed" else [])
    assert "by hand" not in client.get("/").text


def test_a_pass_whose_item_has_gone_is_still_on_record(first, key, push, tester, client):
    mark_tested(first, key, "passed", tester, "The form refuses it")
    later = push(refunds(AMOUNT, cleans=True))
    assert item_of(later, key) is None
    row = exported(later)[-1]
    assert (row["Result"], "The form refuses it" in row["History"]) == ("no longer listed", True)
    client.force_login(tester)
    assert "The form refuses it" in client.get(later.get_absolute_url()).text


@pytest.mark.parametrize(
    ("text", "fate"),
    [
        (refunds(), "fixed"),
        (refunds(rounds=True), "fixed"),
        (refunds(AMOUNT, cleans=True), "unknown"),
        (refunds(AMOUNT, rounds=True), "still_open"),
        (refunds(AMOUNT, tail="    return order\n"), "still_open"),
        (None, "unknown"),
    ],
)
def test_a_risk_is_fixed_only_when_its_lines_are_back(push, text, fate):
    assert since(push(text)) == {fate: ["Guard removed from `refund` in cards.py"]}


def test_a_fault_that_the_base_took_in_is_not_fixed(folder, first):
    reviewed(folder, "refunds", {"README.md": "A small shop\n"})
    reviewed(folder, "main", {"cards.py": refunds(AMOUNT)})
    folder.repo.git("branch", "-f", "refunds", "main")
    assert list(since(reviewed(folder, "refunds", {"README.md": "A small shop\n"}))) == ["unknown"]


def test_two_checks_removed_from_one_function_are_two_risks(first, push, tester):
    second = push(refunds(AMOUNT, CLOSED))
    assert since(second) == {
        "still_open": [f"Guard `{AMOUNT}` removed from `refund` in cards.py"],
        "new": [f"Guard `{CLOSED}` removed from `refund` in cards.py"],
    }
    old, new = assessed(second).risks
    assert old.key == assessed(first).risks[0].key
    dismiss_risk(second, old.key, "The form checks it", tester)
    for run in (second, push("A fine shop\n", "README.md")):
        assert [risk.key for risk in assessed(run).shown_risks] == [new.key]
    assert since(push(refunds(AMOUNT))) == {"fixed": [new.title]}


def test_one_check_removed_from_two_functions_is_two_risks(folder, tester):
    def both(*without):
        return {
            "cards.py": refunds(*without[1:]) + "\n\n" + refunds(*without[:1]).replace("refund(", "undo(")
        }

    reviewed(folder, "main", both())
    first = reviewed(folder, "refunds", both(AMOUNT))
    dismiss_risk(first, assessed(first).risks[0].key, "Only staff can undo", tester)
    second = reviewed(folder, "refunds", both(AMOUNT, AMOUNT))
    assert [risk.title for risk in assessed(second).shown_risks] == [
        "Guard removed from `refund` in cards.py"
    ]


@pytest.mark.parametrize("edit", [("A fine shop\n", "README.md"), (refunds(AMOUNT, tail="    return 1\n"),)])
def test_the_last_mark_counts_on_whichever_page_it_was_made(first, key, push, edit, tester, owner):
    second = push(*edit)
    mark_tested(second, key, "passed", tester)
    mark_tested(first, key, "failed", owner, "Refunded -5", seen="")
    second.refresh_from_db()
    assert (item_of(second, key).result_by, second.verdict, needs_you()) == ("owner", "failed", [second.pk])


def test_an_old_page_clears_no_failure_that_it_does_not_show(first, push, tester):
    key = add_item(first, "Refund twice", tester)
    mark_tested(push("A fine shop\n", "README.md"), key, "failed", tester)
    for result in ("passed", "skipped", None):
        with pytest.raises(InputError, match="on a later run"):
            mark_tested(first, key, result, tester, seen="failed")
    with pytest.raises(InputError, match="Undo that mark first"):
        remove_item(first, key, tester)


def test_a_pass_on_older_code_does_not_undo_one_on_this(first, key, push, tester, owner):
    second = push(refunds(AMOUNT, tail="    return 1\n"))
    mark_tested(second, key, "passed", tester)
    mark_tested(first, key, "passed", owner)
    assert (item_of(second, key).result, item_of(second, key).result_by) == ("passed", "tester")


def test_a_note_leaves_a_colleague_s_mark_and_note_theirs(first, key, push, tester, owner):
    mark_tested(first, key, "passed", owner, "Tried -5")
    sent = {"key": key, "result": "note", "note": "And 0"}
    assert api_as(tester).post(f"/api/v1/runs/{first.pk}/ticks/", sent).status_code == 200
    with pytest.raises(InputError, match="Type the note"):
        note_item(first, key, tester, " ")

    retest = push(refunds(AMOUNT, tail="    return 1\n"))
    for run, result in ((first, "passed by hand"), (retest, "retest, last passed by hand")):
        row = exported(run)[0]
        assert (row["Result"], row["By"], row["Note"]) == (result, "owner", "Tried -5")
        assert row["History"].splitlines()[1].startswith("Note by tester")
        assert row["History"].endswith("And 0")


def test_a_note_on_one_s_own_mark_becomes_its_note(first, key, tester):
    mark_tested(first, key, "failed", tester)
    note_item(first, key, tester, "Refunded -5")
    assert (item_of(first, key).result_note, item_of(first, key).later_notes) == ("Refunded -5", [])


def test_retention_takes_no_mark_from_a_branch_or_its_merge(folder, first, key, tester, settings):
    mark_tested(first, key, "failed", tester, "Refunded -5")
    merge = merged(folder, "refunds", "squash", delete=True)
    long_ago = timezone.now() - timedelta(days=settings.LOCALDOST_KEEP_DAYS + 1)
    for model in (Run, Evidence):
        model.objects.update(created_at=long_ago)
    trim()
    assert [item_of(run, key).result_note for run in (first, merge)] == ["Refunded -5"] * 2


def test_a_second_attempt_names_who_asked_for_it(first, client, tester):
    client.force_login(tester)
    assert "New commits, attempt 2, by tester" in client.post(f"/runs/{first.pk}/rerun/", follow=True).text
