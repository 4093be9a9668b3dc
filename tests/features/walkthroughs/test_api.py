import pytest


@pytest.fixture
def call(client):
    def send(verb, address, **body):
        return getattr(client, verb)(f"/api/v1/{address}/", body or None, content_type="application/json")

    return send


def test_a_guide_is_started_read_and_ticked(run, call, work):
    assert call("get", f"runs/{run.pk}/walkthroughs/backends").json() == {"backends": ["rules"]}
    assert call("post", f"runs/{run.pk}/walkthroughs", kind="guide", command=["sh"]).status_code == 400
    job = f"walkthroughs/{call('post', f'runs/{run.pk}/walkthroughs', kind='guide').json()['id']}"
    assert call("get", f"{job}/guide").status_code == 404
    work()
    assert call("post", f"{job}/cancel").json()["state"] == "done"
    assert call("get", f"{job}/guide").json()["chapters"][-1]["anchors"][0]["lineEnd"] == 1
    assert call("put", f"{job}/chapters/2", reviewed=True).json() == {
        "chapters": 3,
        "reviewed": [2],
        "outdated": False,
    }
    assert call("put", f"{job}/chapters/4", reviewed=True).status_code == 400
    assert call("put", f"{job}/chapters/2", reviewed=False).json()["reviewed"] == []


def test_a_note_is_left_changed_exported_and_deleted(run, call):
    note = call("post", f"runs/{run.pk}/notes", path="rates.py", line=5, text="Too high").json()
    assert (note["code"], note["author"]) == ("value_5 = 500", "owner")
    call("put", f"notes/{note['id']}", text="Far too high")
    assert call("post", f"notes/{note['id']}/checklist").json()["item_key"]
    assert "Far too high" in call("get", f"runs/{run.pk}/notes/export").json()["markdown"]
    assert call("delete", f"notes/{note['id']}").status_code == 204
    assert call("get", f"runs/{run.pk}/notes").json()["results"] == []
