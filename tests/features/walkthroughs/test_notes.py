import re

import pytest

from reviews.engine.errors import InputError
from reviews.features.diff.note_posting import post_notes
from reviews.features.diff.notes import add_note
from reviews.features.runs.evidence import assessed
from reviews.features.runs.service import rerun
from reviews.models import Note, Run
from reviews.tasks import poll
from tests.support.github import pull_reviews  # noqa: F401
from tests.support.github.server import Answer
from tests.support.walkthroughs import numbered


def leave(client, run, path="rates.py", side="new", line=5, line_end=5, text="Is <b>500</b> right?"):
    fields = {"path": path, "side": side, "line": line, "line_end": line_end, "text": text}
    return client.post(f"/runs/{run.pk}/notes/", fields)


def test_a_note_shows_wherever_its_line_does(run, launch, client, push):
    leave(client, run, "cart.py", "old", 2, 3)
    chapter = launch(run).chapters.first().get_absolute_url()
    later = push({"README.md": "Other words\n"})
    tour = f"/walkthroughs/{launch(later, 'tour').pk}/stops/"
    for url in (
        run.get_absolute_url(),
        chapter,
        f"/runs/{later.pk}/files/",
        tour,
        f"/runs/{later.pk}/notes/",
    ):
        assert "Is &lt;b&gt;500&lt;/b&gt; right?" in client.get(url).text, url


def test_a_note_leaves_a_line_that_changed_but_is_still_exported(run, client, push):
    leave(client, run, line=4, text="First\r\n```\r\nsecond")
    later = push({"rates.py": numbered(80, line_5="value_5 = 55")})
    assert "second" not in client.get(f"/runs/{later.pk}/files/").text
    exported = client.get(f"/runs/{later.pk}/notes.md").text
    assert f"## `rates.py:4-5`, at commit {run.head_commit[:12]}" in exported
    assert "```py\nvalue_4 = 4\nvalue_5 = 500\n```" in exported
    assert "````text\nFirst\n```\nsecond\n````" in exported


@pytest.mark.parametrize(("side", "line", "near"), [("new", 5, 6), ("old", 5, 4), ("new", 60, 63)])
def test_the_list_links_a_note_to_its_line_though_a_push_has_changed_it(run, client, push, side, line, near):
    leave(client, run, side=side, line=line, line_end=line, text="Look here")
    later = push({"rates.py": "value = 1\n"})
    link = f"/notes/{Note.objects.get().pk}/lines/"
    assert f'href="{link}"' in client.get(f"/runs/{later.pk}/notes/").text
    shown = client.get(link).text
    above = shown[: shown.index("Look here")]
    assert (re.findall(r'data-line="(\d+)"', above)[-1], f"value_{near}" in shown) == (str(line), True)


def test_a_note_left_on_an_old_page_is_on_the_latest_run_and_outlives_review_again(run, client, push, work):
    push({"README.md": "Other words\n"})
    leave(client, run, text="Order 500")
    client.post(f"/notes/{Note.objects.get().pk}/", {"action": "checklist"})
    again = rerun(run.subject)
    work()
    for page in ("", "notes/", "notes.md", "files/?q=rates"):
        assert "Order 500" in client.get(f"/runs/{again.pk}/{page}").text, page


def test_a_merge_has_the_notes_of_its_branch(run, client, repo, watch, work):
    leave(client, run, text="Order 500")
    watch.post_merge = True
    watch.save()
    poll(watch.pk)
    repo.git("checkout", "main")
    repo.git("merge", "--no-ff", "-m", "Merge the change", "change")
    poll(watch.pk)
    work()
    merge = Run.objects.filter(trigger="post_merge").latest("id")
    for page in ("notes/", "notes.md", "files/?q=rates"):
        assert "Order 500" in client.get(f"/runs/{merge.pk}/{page}").text, page


def test_a_note_must_be_on_real_lines(run, client):
    for wrong in [
        *({"path": "nowhere.py"}, {"line": 81, "line_end": 81}, {"line": 6}, {"line_end": 400}),
        *({"side": "old", "line_end": 6}, {"side": "left"}, {"text": " "}, {"text": "x" * 2001}),
    ]:
        assert leave(client, run, **wrong).status_code == 400, wrong
    assert not Note.objects.exists()
    leave(client, run, line=30, line_end=30)
    assert (Note.objects.get().code, Note.objects.get().in_diff) == ("value_30 = 30", False)


def test_an_old_tab_does_not_overwrite_an_edited_note(run, client):
    leave(client, run, text="Order 500\r\nat once")
    page = client.get(f"/runs/{run.pk}/notes/").text
    shown = re.search(r'name="shown" value="([^"]*)"', page)[1].replace("\n", "\r\n")
    url, edit = f"/notes/{Note.objects.get().pk}/", {"action": "edit", "shown": shown}
    assert client.post(url, edit | {"text": "From the phone"}).status_code == 302
    assert "on another page" in client.post(url, edit | {"text": "From the desk"}).text
    assert Note.objects.get().text == "From the phone"


def test_a_note_becomes_one_checklist_item_and_only_its_writer_changes_it(run, client, push, owner, tester):
    leave(client, run, text="Order 500")
    url = f"/notes/{Note.objects.get().pk}/"
    client.force_login(tester)
    assert [client.post(url, {"action": name, "text": "x"}).status_code for name in ("edit", "delete")] == [
        403
    ] * 2
    for _ in range(2):
        client.post(url, {"action": "checklist"})
    later = push({"README.md": "Other words\n"})
    assert [item.files for item in assessed(later).what_to_test if item.scenario == "Order 500"] == [
        ["rates.py"]
    ]
    client.force_login(owner)
    client.post(url, {"action": "edit", "text": "Order 501"})
    assert Note.objects.get().text == "Order 501"
    for each in (run, later):
        assert [item.scenario for item in assessed(each).what_to_test if "Order" in item.scenario] == [
            "Order 501"
        ]
    client.post(url, {"action": "delete"})
    assert not Note.objects.exists()


@pytest.fixture
def noted(world, owner, tester):
    """A pull request's run with two notes of the owner's on its diff, one off it, and one of a tester's."""
    world.shop.push({"rates.py": numbered(80)})
    world.connect("token").reviewed({"rates.py": numbered(80, line_5="value_5 = 500")})
    add_note(world.run, owner, "rates.py", "new", 4, 5, "Ask @everyone")
    add_note(world.run, owner, "rates.py", "old", 5, 5, "Was this used?")
    add_note(world.run, owner, "rates.py", "new", 40, 40, "And this one")
    add_note(world.run, tester, "rates.py", "new", 5, 5, "Only a thought")
    return world.run


@pytest.mark.slow
def test_notes_are_posted_as_one_review_when_asked(noted, github, client, owner):
    assert not github.called("POST", "/reviews")
    client.force_login(owner)
    assert "Post your 3 notes" in client.get(f"/runs/{noted.pk}/notes/").text
    pages = [client.post(f"/runs/{noted.pk}/notes/post/", follow=True).text for _ in range(2)]
    assert ("as one review" in pages[0], "no notes that are not posted" in pages[1]) == (True, True)
    [call] = github.called("POST", "/reviews")
    assert (call.body["commit_id"], call.body["event"]) == (noted.head_commit, "COMMENT")
    assert [(c.get("start_line"), c["line"], c["side"]) for c in call.body["comments"]] == [
        (4, 5, "RIGHT"),
        (None, 5, "LEFT"),
    ]
    assert "`rates.py:40`\n\nAnd this one" in call.body["body"]
    assert not any(text in str(call.body) for text in ("@everyone", "Only a thought"))


@pytest.mark.slow
def test_a_lost_reply_does_not_post_twice(noted, github, owner):
    github.intercept("POST", "/reviews", Answer(502), after=True)
    with pytest.raises(InputError, match="GitHub is not working"):
        post_notes(noted, owner)
    assert "#pullrequestreview-" in post_notes(noted, owner)
    assert len(github.called("POST", "/reviews")) == 1


@pytest.mark.slow
def test_lines_that_github_does_not_show_move_into_the_reviews_text(noted, github, owner):
    github.intercept("POST", "/reviews", Answer(422, "Line could not be resolved"))
    post_notes(noted, owner)
    review = github.called("POST", "/reviews")[-1].body
    assert (review["comments"], "Was this used?" in review["body"]) == ([], True)


@pytest.mark.optin
def test_the_review_fits_githubs_description(noted, github, owner, description):
    post_notes(noted, owner)
    assert description.faults(github.called("POST", "/reviews")) == []


def test_a_branch_has_nowhere_to_post(run, owner):
    with pytest.raises(InputError, match="only to a pull request"):
        post_notes(run, owner)
