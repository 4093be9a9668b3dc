import pytest
from django.core.files.base import ContentFile

from reviews.features.runs.artifacts import keep
from tests.support.api import api_as
from tests.support.github.world import RISKY
from tests.support.web import CART, CART_WITHOUT_GUARD

V1 = "/api/v1"


def test_a_script_watches_reviews_and_reads(api, repo, work):
    repo.commit({"cart.py": CART})
    repo.branch("change")
    head = repo.commit({"cart.py": CART_WITHOUT_GUARD}, "Sell without limit")
    assert "no folder" in api.post(f"{V1}/watches/", {"location": f"{repo.path}/nowhere"}).json()["detail"]
    watch = f"{V1}/watches/{api.post(f'{V1}/watches/', {'location': str(repo.path)}).json()['id']}"
    assert [row["name"] for row in api.get(f"{watch}/branches/?is_ahead=true").json()["results"]] == [
        "change"
    ]

    queued = api.post(f"{watch}/review/", {"head": "change"})
    run = f"{V1}/runs/{queued.json()['id']}"
    assert (queued.status_code, api.get(f"{run}/review/").status_code) == (202, 404)
    assert api.post(f"{run}/cancel/").json()["status"] == "cancelled"
    run = f"{V1}/runs/{api.post(f'{run}/rerun/').json()['id']}"
    work()

    done, review = api.get(f"{run}/").json(), api.get(f"{run}/review/").json()
    assert (done["attempt"], done["status"], review["head"]) == (2, review["verdict"]["state"], head)
    assert done["stages"]
    assert len(api.get(f"{V1}/runs/?head_commit={head}").json()["results"]) == 2
    assert [row["id"] for row in api.get(f"{V1}/changes/?q=LIMIT").json()["results"]] == [done["id"]]
    assert api.get(f"{V1}/changes/?q=other").json() == {"next": None, "results": []}
    [file] = api.get(f"{run}/files/?path=cart.py").json()["results"]
    assert "Not enough stock" in api.get(f"{run}/files/{file['id']}/").text
    assert api.get(f"{watch}/trends/").json()[-1]["risks"] == done["risks"] > 0

    assert api.patch(f"{watch}/", {"paused": True}).json()["health"] == "paused"
    assert api.delete(f"{watch}/").status_code == 204
    assert api.get(f"{run}/").status_code == 404


def test_a_tester_works_through_the_checklist(run, tester, client):
    api, url = api_as(tester), f"{V1}/runs/{run.pk}"
    key = api.post(f"{url}/items/", {"scenario": "Buy the last one", "steps": ["Add it"]}).json()["key"]
    assert (
        api.post(f"{url}/ticks/", {"key": key, "result": "failed", "note": "Sold two"}).json()["status"]
        == "failed"
    )
    assert [row["id"] for row in api.get(f"{V1}/inbox/").json()["runs"]] == [run.pk]
    client.force_login(tester)
    assert "Sold two" in client.get(run.get_absolute_url()).text
    assert "Sold two" in api.get(f"{url}/checklist.csv", headers={"Accept": "text/csv"}).text
    assert "Buy the last one" in api.get(f"{url}/checklist.md").text
    assert api.post(f"{url}/ticks/", {"key": key, "result": None}).json()["status"] == run.status

    risk = api.get(f"{url}/review/").json()["risks"][0]["key"]
    assert (
        api.post(f"{url}/not-a-risk/", {"key": risk, "reason": "Back orders"}).json()["risks"]
        == run.risks - 1
    )
    assert "Back orders" in api.get(f"{V1}/watches/{run.watch_id}/memory/").text
    assert api.post(f"{url}/not-a-risk/", {"key": risk, "reason": None}).json()["risks"] == run.risks

    keep(run, "page.html", ContentFile(b"<script>"))
    assert api.get(f"{url}/artifacts/").json()["results"][0]["size"] == 8
    download = api.get(f"{url}/artifacts/page.html")
    assert (download.getvalue(), download["Content-Type"]) == (b"<script>", "application/octet-stream")


def test_a_later_push_is_compared_and_its_tests_are_asked_for(api, run, repo, work):
    repo.commit({"cart.py": CART + "        return cart\n"})
    later = api.post(f"{V1}/watches/{run.watch_id}/review/", {"head": "change"}).json()["id"]
    work()
    assert api.get(f"{V1}/runs/{later}/since/").json()["fixed"]
    assert "newer run" in api.post(f"{V1}/runs/{run.pk}/tests/").json()["detail"]

    tests = f"{V1}/runs/{later}/tests"
    assert api.post(f"{tests}/").json()["state"] == "queued"
    api.post(f"{tests}/cancel/")
    assert [(job["by"], job["state"]) for job in api.get(f"{tests}/").json()["results"]] == [
        ("admin", "cancelled")
    ]


def test_settings_change_together_or_not_at_all(api, watch):
    url = f"{V1}/watches/{watch.pk}/settings/"
    before = api.get(url).json()
    refusal = api.patch(url, {"mission": "Sell", "backend": "oracle"})
    assert (refusal.status_code, list(refusal.json()["fields"])) == (400, ["backend"])
    assert api.get(url).json() == before
    change = {"block_on": "high", "notify_when": [], "verify": False, "max_run_cost_usd": 0.0}
    api.patch(url, before | change)
    assert api.get(url).json() == before | change


def test_variables_go_in_and_never_out_and_only_the_owner_trusts(api, owner, watch):
    url = f"{V1}/watches/{watch.pk}/tests/"
    api.patch(url, {"variables": {"KEPT": "hush ", "GONE": "x"}, "suite_modes": {"e2e": "ci", "unit": "run"}})
    answer = api.patch(url, {"variables": {"GONE": None}, "allowed_hosts": "NPM.example.com"})
    watch.refresh_from_db()
    assert (watch.variables, watch.suite_modes, watch.allowed_hosts) == (
        {"KEPT": "hush "},
        {"e2e": "ci"},
        "npm.example.com",
    )
    assert (answer.json()["variable_names"], "hush" in answer.text) == (["KEPT"], False)
    assert api.patch(url, {"variables": {"A=B": "c"}}).status_code == 400
    assert api.patch(url, {"trusted": True}).status_code == 403
    assert api_as(owner).patch(url, {"trusted": True}).json()["trusted"]


def test_memory_is_added_reworded_and_forgotten(api, watch):
    url = f"{V1}/watches/{watch.pk}/memory/"
    entry = f"{url}{api.post(url, {'kind': 'convention', 'text': 'Cents'}).json()['id']}/"
    api.put(entry, {"text": "Whole cents"})
    assert [row["text"] for row in api.get(url).json()["results"]] == ["Whole cents"]
    api.delete(entry)
    assert not watch.memories.exists()


def test_a_topic_is_added_and_tried_but_never_repeated(api, push_service):
    ntfy, url = push_service(200), f"{V1}/account/devices/"
    device = api.post(url, {"address": f"{ntfy.url}/a-secret-topic"}).json()["id"]
    assert (api.post(f"{url}{device}/test/").status_code, len(ntfy.received)) == (204, 1)
    assert api.put(f"{url}{device}/", {"wants_digest": True}).json()["wants_digest"]
    assert "a-secret" not in api.get(url).text


@pytest.mark.slow
def test_github_is_connected_and_a_pull_request_reviewed(api, github, shop, work):
    number, token = shop.open_pull(RISKY).number, github.add_token("owner")
    assert api.post(f"{V1}/github/", {"site": github.url, "token": "wrong"}).status_code == 400
    connection = f"{V1}/github/{api.post(f'{V1}/github/', {'site': github.url, 'token': token}).json()['id']}"
    assert token not in api.get(f"{V1}/github/").text
    [repository] = api.get(f"{connection}/repositories/").json()
    watch = f"{V1}/watches/{api.post(f'{connection}/repositories/', repository).json()['id']}"
    assert api.patch(f"{watch}/github/", {"skip_labels": "no-qa"}).json()["skip_labels"] == "no-qa"
    assert api.post(f"{watch}/github/check/").json()["missing_permissions"] == []
    assert [pull["number"] for pull in api.get(f"{watch}/pulls/").json()["results"]] == [number]
    run = api.post(f"{watch}/pulls/{number}/review/").json()["id"]
    work()
    assert api.get(f"{V1}/runs/{run}/").json()["state"] == "done"
    assert "still use" in api.delete(f"{connection}/").json()["detail"]
