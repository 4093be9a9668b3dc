import html
import json
import re
from pathlib import Path

import pytest
import requests
from django.db import connection as database
from django_q.models import OrmQ

from tests.support.browser import create_owner, eventually, scrolls_sideways
from tests.support.github.world import RISKY
from watches.models import GitHubConnection, GitHubLink, Watch


@pytest.fixture
def admin(client, owner):
    client.force_login(owner)
    return client


def connect(admin, github, token):
    return admin.post(f"/github/?site={github.url}", {"token": token}, follow=True)


def pick(admin, **fields):
    url = f"/github/{GitHubConnection.objects.latest('id').pk}/watch/"
    return admin.post(url, {"repository": "acme/shop", **fields}, follow=True)


def test_a_picked_repository_is_tried_on_its_default_branch(admin, github, shop, work):
    connect(admin, github, github.add_token())
    assert "Waiting for a test worker" in pick(admin).text
    watch = Watch.objects.get()
    watch.suite_modes = {"pytest": "off"}
    watch.save()
    work("tests")
    trial = watch.own_jobs.get()
    assert (trial.state, trial.trial_result.commit) == ("done", watch.github.branch_tips["main"])
    assert not watch.runs.exists()


def test_a_token_is_tested_at_once_and_a_missing_permission_is_named(admin, github, shop):
    for wrong, message in (("ghp_wrong", "does not accept"), ("ghp_é x", "unusual character")):
        assert message in connect(admin, github, wrong).text
    assert not GitHubConnection.objects.exists()

    token = github.add_token(without=["statuses:write", "actions:read"])
    assert "acme/shop" in connect(admin, github, f" {token}\n").text
    assert "Missing permission: Commit statuses: write." in pick(admin).text
    assert not Watch.objects.exists()

    assert "Missing permission: Actions: read" in pick(admin, trial="on").text
    assert not GitHubLink.objects.get().publish
    assert (shop.pulls, shop.statuses) == ({}, [])


@pytest.mark.parametrize("public_url", ["http://127.0.0.1:8000", "https://qa.example"])
def test_an_app_is_made_from_a_manifest(admin, github, shop, settings, public_url):
    settings.LOCALDOST_URL = public_url
    page = admin.get(f"/github/?site={github.url}&organization=acme")
    action, manifest = (
        html.unescape(re.search(p, page.text)[1])
        for p in ('action="(http[^"]+)', 'name="manifest" value="([^"]+)')
    )
    assert action.startswith(f"{github.url}/organizations/acme/settings/apps/new?state=")
    assert f"form-action {github.url} " in page["Content-Security-Policy"]
    assert ("hook_attributes" in json.loads(manifest)) == public_url.startswith("https")

    back = requests.post(action, {"manifest": manifest}, allow_redirects=False).headers["Location"]
    assert admin.get(back + "x").url == "/github/"
    assert not GitHubConnection.objects.exists()
    assert admin.get(back).url == admin.get(back).url
    assert admin.get(back).url.endswith("/installations/new")

    github.app.permissions["checks"] = "read"
    assert "Missing permission: Checks: write." in pick(admin).text


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["app", "token"])
def test_credentials_appear_nowhere(world, admin, home, caplog, kind):
    caplog.set_level("INFO")
    world.connect(kind).shop.open_pull(RISKY)
    world.hear()
    tasks = repr([row.task for row in OrmQ.objects.all()])
    world.settle()

    urls = [world.watch.get_absolute_url(), world.run.get_absolute_url(), f"/github/{world.connection.pk}/"]
    pages = [admin.get(url).text for url in urls]
    files = [file.read_bytes().decode("latin-1") for file in Path(home).rglob("*") if file.is_file()]
    everything = "".join([tasks, caplog.text, *pages, *files, *database.connection.iterdump()])
    for secret in [*world.github.credentials, world.connection.webhook_secret, "PRIVATE KEY-----\nMII"]:
        assert secret not in everything


@pytest.mark.slow
def test_replacing_a_token_and_moving_to_another_connection_keep_the_watch(world, admin):
    world.connect("token").reviewed()
    del world.github.credentials[world.connection.token]
    world.poll()
    assert "does not accept the credentials" in Watch.objects.get().error

    url = f"/github/{world.connection.pk}/secrets/"
    assert "could not edit" in admin.post(url, {"token": world.github.add_token("tester")}, follow=True).text
    admin.post(url, {"token": world.github.add_token("owner")})
    world.work()
    assert not Watch.objects.get().error

    connect(admin, world.github, world.github.add_token("tester"))
    pick(admin)
    assert (GitHubLink.objects.get().connection.login, Watch.objects.get().runs.count()) == ("tester", 1)
    admin.post(f"/github/{world.connection.pk}/remove/")
    assert GitHubConnection.objects.count() == 1


def test_a_tester_may_ask_for_a_review_and_only_an_admin_changes_settings(world, client, tester, owner):
    world.shop.open_pull(RISKY, title="An <b>old</b> one")
    world.shop.push({"a.txt": "a"}, "release/1")
    watch_url, pk = world.connect("token").watch.get_absolute_url(), world.connection.pk
    client.force_login(tester)
    assert "An &lt;b&gt;old" in client.get(watch_url).text
    assert client.post(f"{watch_url}pulls/1/review/").url == world.run.get_absolute_url()
    for url in (
        f"/github/{pk}/watch/",
        f"/github/{pk}/secrets/",
        f"/github/{pk}/remove/",
        f"{watch_url}github/",
    ):
        assert client.post(url).status_code == 403

    client.force_login(owner)
    client.post(f"{watch_url}github/", {"publish": "on", "merge_branches": "release/*"})
    link = GitHubLink.objects.get()
    assert (link.skip_drafts, set(link.branch_tips)) == (False, {"main", "release/1"})


@pytest.mark.slow
def test_from_one_click_to_a_comment_with_a_real_server_and_browser(serve, page, github, shop):
    server = serve()
    create_owner(page, server)
    page.goto(f"{server.url}/watches/add/")
    page.get_by_role("link", name="Connect GitHub").click()
    page.get_by_text("Change it for an organization").click()
    page.get_by_label("Enterprise Server address").fill(github.url)
    page.get_by_role("button", name="Use this").click()
    page.wait_for_url(re.compile("site=http"))
    assert not scrolls_sideways(page)
    page.get_by_role("button", name="Create the App").click()
    page.get_by_label("acme/shop").check()
    page.get_by_role("button", name="Test and watch").click()
    page.get_by_text("Now watching").wait_for()

    with github.lock:
        pull = shop.open_pull(RISKY)
    page.get_by_role("button", name="Check now").click()
    eventually(lambda: any(check.get("conclusion") for check in shop.checks_on(pull.head)))
    assert "Guard removed" in pull.comments[0].body
    assert not page.errors
