"""A watch moves to another connection, or ends its trial."""

import uuid

import pytest

from reviews.render.comment import is_ours
from tests.support.browser import phone_of, scrolls_sideways  # noqa: F401
from tests.support.github.world import HARMLESS, RISKY
from watches.connections import connect_with_app, connect_with_token
from watches.forges.github.app import manifest
from watches.forges.github.errors import Refused
from watches.forges.github.repository import Repository
from watches.models import GitHubLink


@pytest.fixture(autouse=True)
def signed_in(client, owner):
    client.force_login(owner)


def second_connection(world, kind):
    github = world.github
    if kind == "token":
        return connect_with_token(github.url, github.add_token("tester"))
    github.manifests["next"] = manifest("demo-qa", github.url, github.url, github.url, github.url)
    return connect_with_app(github.url, "next", str(uuid.uuid4()))


def pick(world, connection, **fields):
    world.client.post(f"/github/{connection.pk}/watch/", {"repository": "acme/shop", **fields})
    assert GitHubLink.objects.get().connection == connection


def current(pull):
    return [comment for comment in pull.comments if is_ours(comment.body)]


def on_github(world, pull):
    return repr([pull.comments, world.shop.statuses, world.shop.checks_on(pull.head)])


@pytest.mark.parametrize(("first", "second"), [("token", "app"), ("app", "token"), ("token", "token")])
def test_a_move_leaves_one_current_comment_and_keeps_its_ticks(world, first, second):
    pull = world.connect(first).reviewed()
    (old,) = pull.comments
    pull.edit(old, "owner", old.body.replace("- [ ]", "- [x]", 1))
    connection = second_connection(world, second)
    assert f"Watched as {world.connection.login}" in world.client.get(f"/github/{connection.pk}/").text
    pick(world, connection)
    world.settle()

    (new,) = current(pull)
    assert (new.author, len(pull.comments), "- [x]" in new.body) == (connection.login, 2, True)
    assert ("Out of date" in old.body, str(new.id) in old.body, "- [" in old.body) == (True, True, False)
    assert world.review.what_to_test[0].result == "passed"
    assert bool(world.shop.checks_on(pull.head)) == ("app" in (first, second))

    pull.push(HARMLESS)
    world.settle()
    assert (len(pull.comments), pull.head in new.body) == (2, True)


def test_the_old_connection_retires_a_comment_that_the_new_one_may_not_edit(world, monkeypatch):
    pull, edit = world.connect("token").reviewed(), Repository.edit_comment

    def only_by_its_author(repository, comment_id, body):
        if comment_id == pull.comments[0].id and repository.api.token != world.connection.token:
            raise Refused("Not yours")
        return edit(repository, comment_id, body)

    monkeypatch.setattr(Repository, "edit_comment", only_by_its_author)
    pick(world, second_connection(world, "app"))
    world.settle()
    assert current(pull) == [pull.comments[1]]


@pytest.mark.parametrize("second", ["app", "token"])
def test_a_move_into_a_trial_posts_nothing_until_the_trial_ends(world, second):
    pull = world.connect("token").reviewed()
    connection = second_connection(world, second)
    pick(world, connection, trial="on")
    before = on_github(world, pull)
    pull.push(HARMLESS)
    later, closed = world.reviewed(), world.reviewed()
    closed.change("closed", state="closed")
    world.settle()
    world.wait_an_hour()
    assert (on_github(world, pull), later.comments) == (before, [])

    world.client.post(f"/watches/{world.watch.pk}/github/", {"publish": "on", "skip_drafts": "on"})
    world.settle()
    for each in (pull, later):
        assert [(c.author, each.head in c.body) for c in current(each)] == [(connection.login, True)]
    assert closed.comments == []


def test_the_api_keeps_a_trial_unless_it_is_told(world):
    pull = world.connect("token", publish=False).reviewed()
    url = f"/api/v1/github/{second_connection(world, 'app').pk}/repositories/"
    for sent, comments in (({}, 0), ({"publish": True}, 1)):
        world.client.post(url, {"full_name": "acme/shop", **sent}, content_type="application/json")
        world.settle()
        assert len(pull.comments) == comments


def test_what_waited_to_be_published_is_dropped_when_publishing_is_turned_off(world):
    pull = world.connect("token").shop.open_pull(RISKY)
    world.client.post(f"/watches/{world.watch.pk}/pulls/1/review/")
    url = f"/api/v1/watches/{world.watch.pk}/github/"
    world.client.patch(url, {"publish": False}, content_type="application/json")
    world.settle()
    assert (world.run.state, pull.comments, world.shop.statuses) == ("done", [], [])


def test_an_old_tab_does_not_end_a_trial(world):
    url = f"/watches/{world.connect('token').watch.pk}/github/"
    shown = world.client.get(url).context["form"]["shown"].value()
    GitHubLink.objects.update(publish=False, skip_labels="no-qa")
    world.client.post(url, {"shown": shown, "publish": "on", "skip_drafts": "on", "skip_paths": "docs/"})
    assert GitHubLink.objects.values_list("publish", "skip_labels", "skip_paths").get() == (
        False,
        "no-qa",
        "docs/",
    )


@pytest.mark.slow
def test_moving_into_a_trial_and_ending_it_on_a_phone(world, phone_of, owner):  # noqa: F811
    pull = world.connect("token").reviewed()
    page = phone_of(owner, f"/github/{second_connection(world, 'app').pk}/")
    page.get_by_label("It moves here with its runs").check()
    page.get_by_label("post nothing").check()
    assert not scrolls_sideways(page)
    page.get_by_role("button", name="Test and watch").click()
    page.get_by_text("Nothing: reviews appear only here").wait_for()
    pull.push(HARMLESS)
    world.settle()
    assert len(pull.comments) == 1

    page.get_by_role("link", name="GitHub settings").click()
    page.get_by_label("Publish on GitHub").check()
    page.get_by_role("button", name="Save").click()
    page.get_by_text("A comment and a check").wait_for()
    world.settle()
    assert current(pull) == [pull.comments[1]]
