from functools import partial

import pytest
from django.db import IntegrityError, OperationalError, connection
from django.db.models.signals import pre_delete

from localdost.base.keys import forget_key
from reviews.models import Run
from watches.models import Watch

SECRET = "s3cret/with#marks"


@pytest.fixture(autouse=True)
def signed_in(client, owner):
    client.force_login(owner)


@pytest.fixture
def private_host(repo, git_server):
    repo.commit({"a.py": "a = 1\n"})
    return git_server(repo, f"owner:{SECRET}").host


def stored_watches():
    with connection.cursor() as cursor:
        cursor.execute("SELECT * FROM watches_watch")
        return str(cursor.fetchall())


def test_credentials_are_used_but_never_stored_in_clear_or_shown(client, private_host, work, home):
    client.post("/watches/add/", {"location": f"http://owner:{SECRET}@{private_host}/.git"})
    work()
    watch = Watch.objects.get()
    assert (watch.location, watch.health) == (f"http://{private_host}/.git", "watching")
    files = b"".join(file.read_bytes() for file in home.rglob("*") if file.is_file())
    assert "s3cret" not in stored_watches() + client.get(watch.get_absolute_url()).text + str(files)


def test_a_lost_key_does_not_erase_credentials(watch):
    watch.credentials = "owner:secret"
    watch.save()
    before = stored_watches()
    forget_key("encryption")
    watch.refresh_from_db()
    watch.save()
    assert (watch.credentials, stored_watches()) == ("", before)


@pytest.mark.parametrize(
    "url",
    [
        "http://owner:wrong-s3cret@{}/.git",
        "HTTP://owner:wrong-s3cret@{}/.git",
        "http://{}/.git?token=s3cret",
        "ssh://owner:s3cret@{}/shop.git",
        "htp://owner:s3cret@{}/shop.git",
    ],
)
def test_a_refused_url_is_not_repeated_with_its_secret(client, private_host, url):
    page = client.post("/watches/add/", {"location": url.format(private_host)}).text
    assert 'class="error"' in page
    assert "s3cret" not in page
    assert not Watch.objects.exists()


def test_a_bad_folder_is_explained(client, watch, tmp_path):
    for location, cause in (
        (tmp_path / "absent", "There is no folder"),
        (tmp_path, f"{tmp_path} is not a git repository. Give"),
        (f"{watch.location}/", "watched already"),
        ("--help", "full path"),
    ):
        assert cause in client.post("/watches/add/", {"location": str(location)}).text
    assert Watch.objects.count() == 1


def test_any_two_refs_can_be_reviewed(client, watch, repo, work):
    repo.git("tag", "v1")
    repo.commit({"new.py": "x = 1\n"}, "Add x")
    review = partial(client.post, f"/watches/{watch.pk}/review/")
    assert "Swap them" in review({"base": "main", "head": "v1"}).text
    assert "is not a branch, tag or commit" in review({"base": "--all", "head": "main"}).text

    url = review({"base": "v1", "head": "main"}).url
    assert review({"base": "v1", "head": "main"}).url == url
    work()
    assert Run.objects.values_list("title", "subject__label", "state").get() == ("Add x", "v1..main", "done")


def test_removing_a_watch_leaves_its_folder(client, run, watch, repo):
    assert "1 run" in client.get(f"/watches/{watch.pk}/remove/").text
    client.post(f"/watches/{watch.pk}/remove/")
    assert not Run.objects.exists()
    assert (repo.path / "cart.py").exists()


def test_a_branch_that_no_poll_has_seen_is_reviewed_as_a_branch(client, tester, watch, repo):
    repo.branch("new")
    repo.commit({"cart.py": "total = 1\n"})
    client.force_login(tester)
    client.post(f"/watches/{watch.pk}/review/", {"base": "main", "head": "new"})
    assert watch.subjects.get().key == "branch:new"


@pytest.mark.parametrize(("errors", "status"), [([IntegrityError], 302), ([OperationalError] * 3, 503)])
def test_a_removal_is_tried_again_and_a_failing_database_is_named(client, owner, watch, errors, status):
    left = list(errors)

    def collide(**details):
        if left:
            raise left.pop()

    pre_delete.connect(collide, sender=Watch)
    client.force_login(owner)
    client.raise_request_exception = False
    answer = client.post(f"/watches/{watch.pk}/remove/")
    pre_delete.disconnect(collide, sender=Watch)
    assert (answer.status_code, Watch.objects.exists()) == (status, status == 503)
    assert ("database does not answer" in answer.text) == (status == 503)
