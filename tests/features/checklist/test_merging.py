"""A merge takes its branch's marks along."""

import pytest
from django.utils import timezone

from reviews.features.checklist.service import add_item, mark_tested
from reviews.features.diff.notes import add_note
from reviews.features.notifications.digest import Digest
from reviews.features.runs.evidence import assessed
from reviews.features.runs.service import cancel, rerun
from reviews.features.watches.polling import poll
from reviews.features.watches.service import review_branch
from reviews.models import Run
from tests.support.changes import (
    AMOUNT,
    CLOSED,
    item_of,
    merged,
    must_test,
    needs_you,
    refunds,
    reviewed,
    run_of,
)
from watches.models import Watch


@pytest.fixture
def fail(tester):
    """Pushes a branch that drops a check from its own file, and fails its must-test."""

    def push_and_fail(site, name="cards"):
        run = reviewed(site, name, {f"{name}.py": refunds(AMOUNT)})
        mark_tested(run, must_test(run), "failed", tester, f"Wrong in {name}")
        return run

    return push_and_fail


def notes(run):
    return [item.result_note for item in assessed(run).what_to_test if item.result_note]


def merges():
    return list(Run.objects.filter(trigger="post_merge").order_by("id"))


@pytest.mark.parametrize("how", ["merge", "squash", "rebase"])
def test_the_marks_go_along_and_the_change_counts_once(site, fail, tester, how):
    first = fail(site)
    own = add_item(first, "Refund twice", tester)
    last = reviewed(site, "cards", {"README.md": "A fine shop\n"})
    mark_tested(last, own, "passed", tester)
    site.push("main", {"NOTES.md": "Moved on\n"})
    site.settle()
    merge = merged(site, "cards", how)

    assert (notes(merge), item_of(merge, own).result) == (["Wrong in cards"], "passed")
    assert (merge.verdict, needs_you()) == ("failed", [merge.pk])
    assert Digest(timezone.localdate()).summary.startswith("2 merges")
    assert [entry.run for entry in Digest(timezone.localdate()).at_risk] == [merge]

    mark_tested(first, must_test(first), "passed", tester, "On the old page")
    assert (notes(merge), needs_you()) == (["On the old page"], [])


@pytest.mark.parametrize("how", ["merge", "squash", "rebase"])
def test_two_merges_between_polls_are_two(site, fail, how):
    for name in ("cards", "cash"):
        fail(site, name)
    ends = [site.merge(name, how, delete=True) for name in ("cards", "cash")]
    site.settle()
    assert [(run.head_commit, notes(run)) for run in merges()] == [
        (ends[0], ["Wrong in cards"]),
        (ends[1], ["Wrong in cash"]),
    ]


def test_a_merge_has_its_branch_s_notes_on_lines(folder, fail, tester, client):
    add_note(fail(folder), tester, "cards.py", "new", 2, 2, "Ask about closed orders")
    merge = merged(folder, "cards", "squash")
    client.force_login(tester)
    for page in ("notes/", "notes.md"):
        assert "Ask about closed orders" in client.get(f"/runs/{merge.pk}/{page}").text


def test_merges_of_branches_that_no_poll_saw_are_two_as_well(folder):
    for name in ("cards", "cash"):
        folder.push(name, {f"{name}.py": refunds(AMOUNT)})
        folder.merge(name, delete=True)
    folder.settle()
    assert [run.title for run in merges()] == ["Merge cards", "Merge cash"]


def test_a_fast_forward_after_taking_in_the_default_branch_is_one_merge(folder, fail):
    fail(folder)
    before = reviewed(folder, "main", {"README.md": "A fine shop\n"})
    folder.repo.git("checkout", "-q", "cards")
    folder.repo.git("merge", "-q", "--no-edit", "main")
    folder.push("cards", {"NOTES.md": "More\n"})
    merge = merged(folder, "cards", "fast-forward")
    assert (merges(), notes(merge)) == ([before, merge], ["Wrong in cards"])


@pytest.mark.parametrize("delete", [True, False])
def test_a_squash_is_found_after_a_last_push_and_an_edit_to_the_same_file(folder, fail, delete):
    fail(folder)
    reviewed(folder, "main", {"cards.py": refunds(tail="    return order\n")})
    folder.push("cards", {"README.md": "A fine shop\n"})
    merge = merged(folder, "cards", "squash", delete=delete)
    assert (notes(merge), needs_you(), Run.objects.latest("id")) == (["Wrong in cards"], [merge.pk], merge)


def test_another_change_to_the_same_file_is_no_merge_of_the_branch(folder, fail):
    branch = fail(folder)
    other = reviewed(folder, "main", {"cards.py": refunds(CLOSED)})
    assert (notes(other), branch.pk in needs_you()) == ([], True)


def test_a_branch_that_was_reset_to_the_default_one_gives_it_no_marks(folder, fail):
    fail(folder)
    commit = folder.push("main", {"README.md": "A fine shop\n"})
    folder.repo.git("branch", "-f", "cards", "main")
    folder.settle()
    assert notes(run_of(commit)) == []


def test_a_squashed_branch_stays_merged_when_it_is_reviewed_again(folder, fail, tester):
    branch = fail(folder)
    merge = merged(folder, "cards", "squash")
    assert review_branch(folder.watch, "cards", tester) == branch
    again = rerun(branch.subject)
    folder.settle()
    assert needs_you() == [merge.pk]
    mark_tested(again, must_test(again), "failed", tester, "Still wrong")
    assert notes(merge) == ["Still wrong"]


def test_a_branch_that_goes_on_after_a_squash_keeps_its_marks(folder, fail):
    fail(folder)
    merged(folder, "cards", "squash")
    later = reviewed(folder, "cards", {"README.md": "A fine shop\n"})
    assert (notes(later), later.pk in needs_you()) == (["Wrong in cards"], True)
    again = merged(folder, "cards", "squash")
    assert (notes(again), later.pk in needs_you()) == (["Wrong in cards"], False)


@pytest.mark.parametrize("how", ["merge", "squash"])
def test_new_work_under_a_merged_branch_s_name_starts_afresh(folder, fail, how):
    fail(folder)
    merge = merged(folder, "cards", how, delete=True)
    new = reviewed(folder, "cards", {"README.md": "A fine shop\n"})
    assert (notes(new), new.verdict, notes(merge)) == ([], "passed", ["Wrong in cards"])


@pytest.mark.parametrize("how", ["merge", "squash"])
def test_a_failure_needs_a_person_after_a_merge_that_has_no_review(site, fail, tester, client, how):
    Watch.objects.update(on_post_merge=False)
    failed, untested = fail(site), reviewed(site, "cash", {"cash.py": refunds(AMOUNT)})
    assert needs_you() == [failed.pk, untested.pk]
    for name in ("cards", "cash"):
        site.merge(name, how)
    site.settle()
    assert (merges(), needs_you()) == ([], [failed.pk])
    client.force_login(tester)
    assert client.get("/").text.count(" · merged") == 2
    mark_tested(failed, must_test(failed), "passed", tester)
    assert needs_you() == []


def test_a_failure_needs_a_person_when_the_merge_s_review_is_cancelled(folder, fail):
    fail(folder)
    commit = folder.merge("cards")
    poll(folder.watch)
    cancel(run_of(commit))
    assert needs_you() == [run_of(commit).pk]


def test_a_failure_on_a_branch_that_was_given_up_needs_nobody(folder, fail):
    fail(folder)
    folder.repo.git("branch", "-D", "cards")
    folder.settle()
    assert needs_you() == []


REWORDED = refunds().replace("Nothing to refund", "No amount")
RENAMED = refunds().replace("def refund", "def pay_back")
PAYS = [refunds().replace("pay(amount)", f"pay(amount * {factor})") for factor in (2, 3, 6)]


@pytest.mark.parametrize(
    ("ours", "theirs", "result", "has_own_message"),
    [
        (refunds(AMOUNT), REWORDED, refunds(AMOUNT), True),
        (refunds(tail="    a()\n"), refunds(tail="    b()\n"), refunds(tail="    b()\n    a()\n"), True),
        (refunds(CLOSED), RENAMED, refunds(CLOSED).replace("def refund", "def pay_back"), True),
        (*PAYS, False),
    ],
)
def test_a_squash_is_found_though_the_same_lines_had_changed(
    folder, tester, ours, theirs, result, has_own_message
):
    branch = reviewed(folder, "cards", {"cards.py": ours})
    mark_tested(branch, add_item(branch, "Refund twice", tester), "failed", tester, "Paid twice")
    reviewed(folder, "main", {"cards.py": theirs})
    assert branch.pk in needs_you()
    folder.repo.git("merge", "-q", "--squash", "-X", "ours", "cards")
    folder.repo.write({"cards.py": result})
    folder.repo.git("commit", "-qa", *(["-m", "Refunds"] if has_own_message else ["--no-edit"]))
    folder.settle()
    assert (notes(merges()[-1]), branch.pk in needs_you()) == (["Paid twice"], False)


def test_neither_a_part_of_a_branch_nor_more_work_on_its_lines_is_a_squash(folder, fail):
    fail(folder)
    branch = reviewed(folder, "cards", {"README.md": "A fine shop\n"})
    for text in (REWORDED, REWORDED.replace("No amount", "Too little"), refunds(AMOUNT)):
        assert (notes(reviewed(folder, "main", {"cards.py": text})), branch.pk in needs_you()) == ([], True)


def test_a_first_squash_keeps_the_notes_after_a_second(folder, fail, tester, client):
    add_note(fail(folder), tester, "cards.py", "new", 2, 2, "Ask about closed orders")
    first = merged(folder, "cards", "squash")
    reviewed(folder, "cards", {"README.md": "A fine shop\n"})
    merged(folder, "cards", "squash")
    client.force_login(tester)
    assert "Ask about closed orders" in client.get(f"/runs/{first.pk}/notes/").text
