import re

import pytest
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema
from rest_framework.test import APIClient

from localdost.accounts.models import ApiToken
from reviews.api.reference import document
from tests.support.api import api_as
from watches.models import Watch


def test_a_token_is_shown_once_stored_hashed_and_revocable(client, tester, owner):
    client.force_login(tester)
    made = client.post("/account/tokens/", {"name": "Release script", "access": "write"})
    secret = re.search(r"ldt_\w+", made.text)[0]
    assert "no-store" in made["Cache-Control"]
    assert secret[4:-4] not in client.get("/account/tokens/").text + str(ApiToken.objects.values())

    script = APIClient(headers={"Authorization": f"Bearer {secret}"})
    assert script.get("/api/v1/account/").json()["username"] == "tester"
    assert script.get("/").status_code == 302
    token = ApiToken.objects.get()
    assert token.last_used_at
    assert api_as(owner).delete(f"/api/v1/account/tokens/{token.pk}/").status_code == 404

    client.post(f"/account/tokens/{token.pk}/revoke/")
    refusal = script.get("/api/v1/account/")
    assert (refusal.status_code, refusal["WWW-Authenticate"]) == (401, "Bearer")


def test_a_read_only_token_changes_nothing(owner):
    reader = api_as(owner, read_only=True)
    assert reader.get("/api/v1/invites/").status_code == 200
    assert reader.post("/api/v1/invites/", {"role": "admin"}).status_code == 403


def test_pages_neither_skip_nor_repeat_while_rows_arrive(api):
    def add(name, **more):
        Watch.objects.create(name=name, location=f"/{name}", source="local", **more)

    for name in "abcde":
        add(name)
    names, url = [], "/api/v1/watches/?limit=2&paused=false"
    add("paused", paused=True)
    while url:
        page = api.get(url).json()
        names, url = [*names, *(row["name"] for row in page["results"])], page["next"]
        add(f"after{len(names)}")
    assert names == list("edcba")


@pytest.mark.parametrize("query", ["limit=0", "limit=201", "before=x", "verdict=fine", "watch=" + "9" * 30])
def test_a_bad_query_names_its_field(api, query):
    refusal = api.get(f"/api/v1/runs/?{query}")
    assert (refusal.status_code, list(refusal.json()["fields"])) == (400, [query.partition("=")[0]])


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("{", "not JSON"),
        ("[" * 100_000, "not JSON"),
        ('{"role": NaN}', "not JSON"),
        ('{"\\ud800": 1}', "not JSON"),
        ("[]", "JSON object"),
        ('{"role": "tester", "nose": ""}', "nose: There is no such field."),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_body_gets_one_sentence(owner, body, cause):
    refusal = api_as(owner).post("/api/v1/invites/", body, content_type="application/json")
    assert (refusal.status_code, cause in refusal.json()["detail"]) == (400, True)


def test_a_body_saved_with_a_byte_order_mark_is_read(owner):
    body = '\ufeff{"role": "tester"}\r\n'
    assert api_as(owner).post("/api/v1/invites/", body, content_type="application/json").status_code == 201


def test_what_is_not_there_is_said_in_json(api):
    assert "no such endpoint" in api.get("/api/v1/nothing/").json()["detail"]
    assert "Check the id" in api.get("/api/v1/runs/404/").json()["detail"]


def test_reads_and_writes_are_throttled_apart_for_each_person(rates, owner, api):
    rates(read="2/hour", write="1/hour")
    assert [api_as(owner).get("/api/v1/runs/").status_code for _ in range(3)] == [200, 200, 429]
    writes = [api_as(owner).post("/api/v1/invites/", {"role": "tester"}) for _ in range(2)]
    assert [answer.status_code for answer in writes] == [201, 429]
    assert int(writes[1]["Retry-After"]) > 0
    assert api.get("/api/v1/runs/").status_code == 200


def test_the_schema_is_valid_whole_and_shown_without_the_network(api, client, tester):
    GENERATOR_STATS.reset()
    document.cache_clear()
    schema = api.get("/api/v1/schema/").json()
    assert not GENERATOR_STATS
    validate_schema(schema)
    assert all(
        operation["description"] for methods in schema["paths"].values() for operation in methods.values()
    )
    assert {method: part["x-role"] for method, part in schema["paths"]["/api/v1/watches/"].items()} == {
        "get": "tester",
        "post": "admin",
    }

    client.force_login(tester)
    page = client.get("/api/v1/docs/").text
    assert all(f" {path.removeprefix('/api/v1')}<" in page for path in schema["paths"])
    assert not re.search(r'(src|href)="(https?:)?//', page)
    assert set(re.findall(r'href="#(shape-\w+)', page)) <= set(re.findall(r'id="(shape-\w+)', page))
