import pytest
from django.core.files.base import ContentFile
from django.db import connection
from hypothesis import given
from hypothesis import strategies as st

from localdost.accounts.models import Role, User
from reviews.engine import evidence, schema
from reviews.engine.errors import InputError
from reviews.features.runs import artifacts
from reviews.features.runs.evidence import add_evidence
from reviews.features.tests import service as testruns
from reviews.features.tests.setup import parse_hosts, parse_variables, suite_names
from reviews.features.watches.service import remove_watch
from tests.support.testruns import HARMLESS_EDIT, fresh
from watches.models import Watch

MARKUP = "<script>alert(1)</script>"


@pytest.fixture
def run(push, work, client, owner):
    client.force_login(owner)
    run = push(HARMLESS_EDIT)
    work()
    return fresh(run)


def test_the_page_shows_no_verdict_while_tests_run_and_reloads_when_they_end(run, client):
    page = client.get(run.get_absolute_url()).text
    assert "<h2>Testing</h2>" in page
    assert "Waiting for a test worker" in page
    live = f"/runs/{run.pk}/tests/{run.test_jobs.get().pk}/"
    assert 'hx-target="#run"' not in client.get(live).text
    client.post(f"/runs/{run.pk}/tests/cancel/")
    assert 'hx-target="#run"' in client.get(live).text
    assert "cancelled by owner" in client.get(run.get_absolute_url()).text


def test_results_stay_text_and_the_page_stays_small(run, client):
    shot = schema.Artifact(kind="screenshot", name="gone.png", size=1)
    text = dict.fromkeys(("title", "message", "output", "selected_because"), MARKUP)
    cases = [
        schema.TestCase(path=f"{MARKUP}{n}", result="failed", cause="change", artifacts=[shot], **text)
        for n in range(300)
    ]
    suite = schema.SuiteRun(name=MARKUP, framework="pytest", outcome="ran", log=MARKUP)
    results = schema.TestRun(status="complete", sandbox="none", suites=[suite], cases=cases)
    add_evidence(run, evidence.TestResults(run=results))
    page = client.get(run.get_absolute_url()).text
    assert MARKUP not in page
    assert "And 250 more" in page
    assert "removed to make room" in page


def test_only_a_test_of_the_run_can_be_asked_for(run, client):
    for asked in ({"key": "nonesuch"}, {"path": "../outside.py"}):
        assert "Reload the page" in client.post(f"/runs/{run.pk}/tests/", asked, follow=True).text
    assert run.test_jobs.count() == 1


def test_a_tester_neither_approves_nor_tries_a_setup_nor_sees_settings(
    shop, push, work, client, tester, owner
):
    run = push(HARMLESS_EDIT, fork=True)
    work()
    client.force_login(tester)
    for path in (f"/runs/{run.pk}/tests/approve/", f"/runs/{run.pk}/setup/", f"/watches/{shop.pk}/tests/"):
        assert client.post(path).status_code == 403
    assert "must approve" in client.post(f"/runs/{run.pk}/tests/", follow=True).text
    client.force_login(owner)
    assert "Approve and run" in client.get(run.get_absolute_url()).text
    client.post(f"/runs/{run.pk}/tests/approve/")
    assert not testruns.waits_for_approval(run)


def test_a_faulty_setup_is_refused_with_its_line_and_kept(run, client):
    page = client.post(f"/runs/{run.pk}/setup/", {"config": "suites:\n  - name: a\n    biuld: make\n"}).text
    assert "line 3" in page
    assert "biuld: make" in page


def test_settings_are_saved_and_values_never_come_back(shop, client, owner):
    client.force_login(owner)
    address, (suite,) = f"/watches/{shop.pk}/tests/", suite_names(shop)
    sent = {"run_tests": "on", f"suite:{suite}": "ci", "allowed_hosts": "NPM.example.com\r\n"}
    page = client.post(address, sent | {"new_variables": "A=first-value\r\nB=2"}, follow=True).text
    watch = Watch.objects.get()
    assert (watch.suite_modes, watch.allowed_hosts, watch.trusted) == (
        {suite: "ci"},
        "npm.example.com",
        False,
    )
    with connection.cursor() as cursor:
        cursor.execute("select test_variables from watches_watch")
        assert "first-value" not in page + cursor.fetchone()[0]
    client.post(address, sent | {"removed_variables": ["B"], "new_variables": "C=3"})
    assert Watch.objects.get().variables == {"A": "first-value", "C": "3"}
    assert "Line 2 is not" in client.post(address, {"new_variables": "D=4\noops"}).text
    assert (Watch.objects.get().run_tests, len(Watch.objects.get().variables)) == (True, 2)


def test_only_the_owner_trusts_a_watch(shop, client):
    Watch.objects.update(trusted=False)
    client.force_login(User.objects.create_user("admin", role=Role.ADMIN))
    client.post(f"/watches/{shop.pk}/tests/", {"trusted": "on", "test_network": "on"})
    assert (Watch.objects.get().trusted, Watch.objects.get().test_network) == (False, True)


def test_variables_that_cannot_be_decrypted_stop_the_tests(run, work):
    with connection.cursor() as cursor:
        cursor.execute("update watches_watch set test_variables = 'of another key'")
    work("tests")
    assert "cannot be decrypted" in fresh(run).verdict_reason


def test_variables_are_read_as_in_a_dotenv_file():
    text = "\ufeff# keys\r\nexport A = 1 # one\r\n\r\nB='x # y'\r\nC=\"two\r\nlines\"\r\nD=\r\nE=a#b=c"
    assert parse_variables(text) == {"A": "1", "B": "x # y", "C": "two\nlines", "D": "", "E": "a#b=c"}
    with pytest.raises(InputError, match="Line 1"):
        parse_variables('A="never closed')


@given(st.dictionaries(st.from_regex(r"[A-Z_]{1,5}", fullmatch=True), st.text(st.sampled_from("a #='\n\\$"))))
def test_any_quoted_value_is_read_back(variables):
    assert parse_variables("\n".join(f'{name}="{value}"' for name, value in variables.items())) == variables


@pytest.mark.parametrize("host", ["https://npm.example.com", "*.example.com", "example.com:0", "a:70000"])
def test_what_is_not_a_host_is_refused(host):
    with pytest.raises(InputError, match="Entry 2"):
        parse_hosts(f"example.com:8443 {host}")


@pytest.mark.parametrize(
    ("name", "kind", "disposition"),
    [
        ("shot.png", "image/png", "inline"),
        ("log.txt", "text/plain; charset=utf-8", "inline"),
        ("page.html", "application/octet-stream", "attachment"),
        ("drawing.svg", "application/octet-stream", "attachment"),
    ],
)
def test_an_artifact_needs_a_sign_in_and_is_never_active(push, client, tester, name, kind, disposition):
    address = artifacts.keep(push(HARMLESS_EDIT), name, ContentFile(MARKUP.encode())).get_absolute_url()
    assert client.get(address).status_code == 302
    client.force_login(tester)
    answer = client.get(address)
    assert (answer.getvalue(), answer["Content-Type"]) == (MARKUP.encode(), kind)
    assert answer["Content-Disposition"].startswith(disposition)
    assert answer["Content-Security-Policy"].startswith("sandbox")
    assert answer["X-Content-Type-Options"] == "nosniff"


def test_a_video_is_served_in_ranges(run, client):
    address = artifacts.keep(run, "video.webm", ContentFile(b"0123456789" * 100)).get_absolute_url()
    answer = client.get(address, headers={"Range": "bytes=2-", "Accept-Encoding": "gzip"})
    assert (answer.status_code, answer["Content-Range"], answer.content[:3]) == (
        206,
        "bytes 2-999/1000",
        b"234",
    )
    assert client.get(address, headers={"Range": "bytes=1000-"}).status_code == 416


def test_the_store_holds_its_caps_and_empties_with_the_watch(shop, push, home, monkeypatch):
    for name, size in (("MAX_ARTIFACT_BYTES", 10), ("MAX_RUN_BYTES", 20), ("MAX_STORE_BYTES", 30)):
        monkeypatch.setattr(artifacts, name, size)
    first, second = push(HARMLESS_EDIT, "a"), push({}, "b")
    for name, size in (("big.png", 11), ("../out.png", 1)):
        with pytest.raises(InputError):
            artifacts.keep(first, name, ContentFile(b"x" * size))
    for run, name in ((first, "a"), (first, "b"), (second, "c"), (second, "d"), (second, "e")):
        artifacts.keep(run, f"{name}.png", ContentFile(b"x" * 10))
    assert sorted(file.stem[-1] for file in (home / "artifacts").iterdir()) == ["b", "d", "e"]
    remove_watch(shop)
    assert not list((home / "artifacts").iterdir())
