"""A watch outlives its token and its address, and reviews against the base that it is given."""

import shutil

import pytest

from localdost.accounts.models import Role, User
from reviews import tasks
from reviews.engine.errors import InputError
from reviews.features.runs.repositories import repository
from reviews.features.watches.service import add_watch
from reviews.models import Run
from reviews.repos.commits import has_commit
from tests.support.repos import Repo
from tests.support.web import CART, CART_WITHOUT_GUARD
from watches.locations import identity
from watches.models import Watch


@pytest.fixture(autouse=True)
def signed_in(client, owner):
    client.force_login(owner)


def polled():
    tasks.poll(Watch.objects.get().pk)
    return Watch.objects.get()


def patch(client, **fields):
    return client.patch(f"/api/v1/watches/{Watch.objects.get().pk}/", fields, content_type="application/json")


@pytest.mark.parametrize(
    ("old", "typed", "new", "refusal"),
    [
        ("owner:first-s3cret", "next-s3cret", "owner:next-s3cret", 401),
        ("owner:first-s3cret", "deploy:next-s3cret", "deploy:next-s3cret", 403),
        ("first-s3cret:", "next-s3cret", "next-s3cret:", 401),
    ],
)
def test_an_expired_token_is_named_and_replaced(client, repo, git_server, work, old, typed, new, refusal):
    repo.commit({"cart.py": CART})
    server = git_server(repo, old, refusal)
    add_watch(f"http://{old}@{server.host}/.git")
    polled()
    server.credentials = new
    repo.branch("change")
    repo.commit({"cart.py": CART_WITHOUT_GUARD})
    repo.git("checkout", "-q", "main")
    watch = polled()
    assert "refused the token. It may have expired" in watch.error

    url = f"/watches/{watch.pk}/source/"
    page = client.post(url, {"location": server.url, "token": "wrong-s3cret"}).text
    assert 'id="id_token_error"' in page
    assert Watch.objects.get().credentials == old
    page += client.post(url, {"location": server.url, "token": typed}, follow=True).text
    assert "s3cret" not in page + client.get(url).text + client.get(f"/api/v1/watches/{watch.pk}/").text
    assert polled().health == "watching"
    work()
    assert Run.objects.values_list("subject__label", "state").get() == ("change", "done")


def test_a_stored_token_is_not_sent_to_another_server(client, repo, git_server):
    repo.commit({"cart.py": CART})
    first, second = git_server(repo, "x-access-token:first"), git_server(repo, "x-access-token:second")
    repo.branch("dropped")
    dropped = repo.commit({"a.py": "a = 1\n"})
    repo.git("checkout", "-q", "main")
    add_watch(first.url, token="first")
    polled()
    repo.git("branch", "-D", "dropped")

    assert "asks for a token" in patch(client, location=second.url).json()["detail"]
    assert second.heard == {""}
    assert patch(client, location=second.url, token="second").json()["location"] == second.url
    assert has_commit(repository(polled()), dropped)

    second.credentials = ""
    assert patch(client, token="").status_code == 200
    assert Watch.objects.get().credentials == ""


def test_a_folder_that_moved_keeps_its_runs(client, run, repo, tmp_path, work):
    moved = Repo(shutil.move(repo.path, tmp_path / "moved"))
    assert "There is no folder" in polled().error
    other = Repo(tmp_path / "other")
    other.commit({"other.py": "a = 1\n"})
    for wrong, cause in ((other.path, "has no commit that this watch has seen"), (repo.path, "no folder")):
        assert cause in patch(client, location=str(wrong)).json()["detail"]

    moved.commit({"cart.py": "total = 1\n"})
    assert patch(client, location=str(moved.path)).json()["health"] == "watching"
    work()
    assert list(run.subject.runs.values_list("state", flat=True)) == ["done", "done"]


@pytest.mark.parametrize(("role", "stays_trusted"), [(Role.OWNER, True), (Role.ADMIN, False)])
def test_only_the_owner_carries_trust_to_a_new_address(client, watch, repo, tmp_path, role, stays_trusted):
    Watch.objects.update(trusted=True)
    client.force_login(User.objects.get_or_create(role=role, defaults={"username": "admin"})[0])
    patch(client, base_branch="main")
    assert Watch.objects.get().trusted
    patch(client, location=str(shutil.move(repo.path, tmp_path / "moved")))
    assert Watch.objects.get().trusted == stays_trusted


def test_an_ssh_address_is_shown_for_editing(client, watch):
    Watch.objects.update(source="git", location="ssh://git@git.example/shop.git")
    assert 'name="location" value="ssh://git@git.example' in client.get(f"/watches/{watch.pk}/source/").text


@pytest.fixture
def development(repo):
    repo.commit({"cart.py": CART})
    repo.git("branch", "-m", "development")
    return repo


def test_the_base_branch_is_asked_for_and_used(client, development, work):
    development.branch("change")
    for base, cause in (("", "Nothing says which branch"), ("dev", "There is no branch named dev")):
        page = client.post("/watches/add/", {"location": development.path, "base_branch": base})
        (error,) = page.context["form"].errors["base_branch"]
        assert (cause in error, "development" in error, "--base" in error) == (True, True, False)
    sent = {"location": str(development.path), "base_branch": "development"}
    assert client.post("/api/v1/watches/", sent, content_type="application/json").status_code == 201
    development.commit({"cart.py": CART_WITHOUT_GUARD})
    polled()
    work()
    assert Run.objects.values_list("base_ref", "head_ref", "state").get() == ("development", "change", "done")


def test_the_only_branch_stays_the_base_when_a_second_is_made(development):
    add_watch(str(development.path))
    development.branch("change")
    development.commit({"cart.py": CART_WITHOUT_GUARD})
    assert (polled().error, Run.objects.get().base_ref) == ("", "development")


@pytest.mark.parametrize("prefix", ["", "file://"])
def test_another_base_is_chosen_later_and_reviews_nothing_old(client, repo, prefix):
    repo.commit({"cart.py": CART})
    repo.branch("development")
    repo.commit({"a.py": "a = 1\n"})
    repo.git("checkout", "-q", "main")
    add_watch(f"{prefix}{repo.path}")
    polled()
    for chosen, used in (("development", "development"), ("", "main")):
        assert patch(client, base_branch=chosen).json()["base_branch"] == chosen
        assert (polled().default_branch, Run.objects.count()) == (used, 0)


def test_every_spelling_of_an_address_names_one_repository():
    same = [
        "https://git.example/team/shop",
        "https://GIT.example:443/team/shop.git/",
        "http://git.example/team/shop/.git",
        "git@git.example:team/shop.git",
        "ssh://git@git.example:22/team/shop",
    ]
    others = [
        "https://git.example/team/Shop",
        "https://git.example:8443/team/shop",
        "https://git.example/team/shop.wiki.git",
        "https://other.example/team/shop",
        "/team/shop",
        "/team/shop.git",
    ]
    assert len(set(map(identity, same))) == 1
    assert len(set(map(identity, [same[0], *others]))) == len(others) + 1
    assert identity("https://github.com/Acme/Shop") == identity("git@github.com:acme/shop.git")


def test_a_repository_is_watched_once(watch, repo, tmp_path):
    for again in (f"{repo.path}/.git", f"{repo.path}/.git/refs", f"{repo.path}/"):
        with pytest.raises(InputError, match="watched already, as repo"):
            add_watch(again)
    repo.git("clone", "-q", "--bare", ".", str(tmp_path / "bare.git"))
    add_watch(f"file://{tmp_path}/bare.git")
    with pytest.raises(InputError, match="watched already, as bare"):
        add_watch(f"file://{tmp_path}/bare")


def test_a_repository_that_was_watched_twice_before_can_still_be_edited(client, watch, repo):
    twin = Watch.objects.create(name="twin", source="local", location=f"{repo.path}/.git")
    sent = {"location": twin.location, "base_branch": "main"}
    assert client.post(f"/watches/{twin.pk}/source/", sent).status_code == 302
