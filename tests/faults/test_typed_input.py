"""A URL, a branch's name or a path never becomes an option or a command, whichever way it comes in."""

import os
import shutil

import pytest
from click.testing import CliRunner

from localdost.cli import main
from reviews.features.watches.polling import poll
from reviews.features.watches.service import add_watch
from reviews.models import Run
from tests.support.api import api_as, rates  # noqa: F401
from tests.support.github.server import signed
from tests.support.github.world import RISKY, SHOP, shop, world  # noqa: F401
from tests.support.web import owner, work  # noqa: F401
from watches.models import GitHubLink, Watch

pytestmark = pytest.mark.slow

# `marker` is a program on PATH. Each of these would run it, or write a file that is named so.
LOCATIONS = [
    "--upload-pack=marker",
    "-umarker",
    "ext::marker",
    "marker::anything",
    "marker://anything/shop",
    "ssh://-oProxyCommand=marker/shop",
    "ssh://%2doProxyCommand=marker/shop",
    "ssh://[-oProxyCommand=marker]/shop",
    "ssh://git@-oProxyCommand=marker/shop",
    "ssh://`marker`@127.0.0.1/shop",
    "ssh://git@$(marker)/shop",
    "-oProxyCommand=marker@127.0.0.1:shop",
    "git@127.0.0.1:-umarker",
    "git@127.0.0.1:shop\nmarker",
    "file:///nowhere;marker",
    "/nowhere/$(marker)",
    "file:///nowhere\0marker",
]
REVISIONS = ["--output=marker", "-Omarker", "--exec=marker", "$(marker)", "main;marker", "../marker", "--all"]
# git accepts these as names of branches, though its own commands would read some as options.
BRANCHES = ["--output=marker", "--upload-pack=marker", "$(marker)`marker`;marker|marker"]


@pytest.fixture(autouse=True)
def traps(tmp_path, monkeypatch):
    """Our own ssh and remote helper, which reach nothing. All of them leave the same trace."""
    programs, trace = tmp_path / "programs", tmp_path / "ran"
    programs.mkdir()
    for name in ("marker", "ssh", "git-remote-marker"):
        (programs / name).write_text(f'#!/bin/sh\necho "$0 $*" >> {trace}\nexit 1\n')
        (programs / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{programs}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("GIT_SSH_COMMAND", str(programs / "ssh"))
    monkeypatch.chdir(tmp_path)
    yield trace
    assert not trace.exists(), trace.read_text()
    assert list(tmp_path.rglob("marker")) == [programs / "marker"]


def test_the_traps_work(traps):
    assert CliRunner().invoke(main, ["affected", "--repo=git@127.0.0.1:shop"]).exit_code == 2
    assert "git@127.0.0.1" in traps.read_text()
    traps.unlink()


@pytest.mark.parametrize("command", ["review", "affected", "guide", "draft"])
def test_on_the_command_line(repo, command):
    repo.change(SHOP, RISKY)
    tries = [[f"--repo={location}"] for location in LOCATIONS]
    tries += [
        [f"--repo={repo.path}", f"{side}={name}"] for side in ("--base", "--head") for name in REVISIONS
    ]
    tries += [[f"--repo={repo.path}", f"--base={name}", f"--head={name}"] for name in REVISIONS]
    for options in tries:
        done = CliRunner().invoke(main, [command, *options])
        assert (options, done.exit_code, len(done.stderr.strip().splitlines())) == (options, 2, 1)


def test_in_the_watch_form_and_the_api(client, owner):  # noqa: F811
    client.force_login(owner)
    api = api_as(owner)
    for location in LOCATIONS:
        assert client.post("/watches/add/", {"location": location}).status_code in (200, 400), location
        assert api.post("/api/v1/watches/", {"location": location}).status_code == 400, location
    assert not Watch.objects.exists()


def test_in_a_range_to_review(client, owner, repo):  # noqa: F811
    repo.change(SHOP, RISKY)
    watch, api = add_watch(str(repo.path)), api_as(owner)
    client.force_login(owner)
    for name in REVISIONS:
        for refs in ({"base": "main", "head": name}, {"base": name, "head": "change"}):
            assert api.post(f"/api/v1/watches/{watch.pk}/review/", refs).status_code == 400, refs
            assert client.post(f"/watches/{watch.pk}/review/", refs).status_code in (200, 302), refs
    assert not Run.objects.exists()


@pytest.mark.parametrize("scheme", ["", "file://"])
def test_such_branches_files_and_folders_are_simply_reviewed(work, repo, scheme):  # noqa: F811
    files = ["--output=marker.py", "-p.py", ":(glob)*.py", "$(marker).py"]
    repo.commit(SHOP | dict.fromkeys(files, "LIMIT = 1\n"))
    repo.path = shutil.move(repo.path, repo.path.with_name("--upload-pack=$(marker)"))
    watch = add_watch(f"{scheme}{repo.path}")
    Watch.objects.update(run_tests=False)
    work()
    repo.git("checkout", "-q", "--detach")
    commit = repo.commit(RISKY | dict.fromkeys(files, "LIMIT = 2\n"))
    for name in BRANCHES:
        repo.git("update-ref", f"refs/heads/{name}", commit)
    poll(watch)
    work()

    assert {(run.head_ref, run.state) for run in Run.objects.all()} == {(name, "done") for name in BRANCHES}
    assert set(Run.objects.first().files.values_list("path", flat=True)) == {*files, *RISKY}


def test_in_a_webhook(world):  # noqa: F811
    world.connect(webhooks=True, merge_branches="**")
    for name in BRANCHES:
        world.shop.push({"README.md": name}, name)
        world.shop.open_pull(RISKY, branch=f"{name}-2", base=name)
    world.settle()
    for trigger, side in (("post_merge", "head_ref"), ("pr_check", "base_ref")):
        assert set(Run.objects.filter(trigger=trigger, state="done").values_list(side, flat=True)) >= {
            *BRANCHES
        }

    world.github.calls.clear()
    repository = {"id": GitHubLink.objects.get().repository_id}
    for ref, after, status in [("x", "--upload-pack=marker", 400), ("../../../../../user", "1" * 40, 202)]:
        payload = {"ref": f"refs/heads/{ref}", "after": after, "repository": repository}
        assert world.send(*signed("push", payload, world.connection.webhook_secret)).status_code == status
    world.work()
    assert not world.github.calls
