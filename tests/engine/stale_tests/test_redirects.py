import pytest

from tests.support.at_risk import NEXT_APP, at_risk, component, places, playwright

APP = """
    from flask import Flask, redirect, url_for
    app = Flask(__name__)
    @app.get("/home")
    def home(): ...
    @app.get("/welcome")
    def welcome(): ...
    @app.post("/join")
    def join():
        return redirect(url_for("home"))  # joined
    @app.post("/leave")
    def leave():
        return redirect("/home")
"""
CHANGED = {"app.py": APP.replace('url_for("home")', 'url_for("welcome")')}


def client_test(address, check='assert response.location == "/home"'):
    return {"test_app.py": f'def test_it(client):\n    response = client.post("{address}")\n    {check}\n'}


def test_a_view_now_redirects_elsewhere(repo, facts):
    [found] = at_risk(repo, facts, {"app.py": APP} | client_test("/join"), CHANGED)
    assert (found.test_line, str(found.evidence)) == (3, "app.py:9")
    assert found.reason == "The test expects to arrive at /home, but app.py now leads to welcome."


@pytest.mark.parametrize("test", [client_test("/leave"), client_test("/join", 'client.get("/home")')])
def test_another_view_and_a_plain_visit_are_not_concerned(repo, facts, test):
    assert at_risk(repo, facts, {"app.py": APP} | test, CHANGED) == []


@pytest.mark.parametrize(
    ("rest", "is_stale"), [("", True), ('<b onClick={() => router.push("/done")} />', False)]
)
def test_a_page_now_leads_elsewhere(repo, facts, rest, is_stale):
    def cart(target):
        return component(f'<p><b onClick={{() => router.push("{target}")}} />\n{rest}</p>')

    pages = {f"app/{name}/page.tsx": component("<p />") for name in ("done", "thanks")}
    spec = playwright('await expect(page).toHaveURL("/done");')
    before = {**NEXT_APP, **pages, "app/cart/page.tsx": cart("/done"), "e2e/cart.spec.ts": spec}
    found = at_risk(repo, facts, before, {"app/cart/page.tsx": cart("/thanks")})
    assert places(found) == [("e2e/cart.spec.ts", 4)] * is_stale


def test_a_route_that_no_longer_takes_the_method(repo, facts):
    after = {"app.py": APP.replace('post("/join")', 'put("/join")')}
    [found] = at_risk(repo, facts, {"app.py": APP} | client_test("/join", "pass"), after)
    assert found.reason == "The test sends POST to /join, which now takes only PUT."
