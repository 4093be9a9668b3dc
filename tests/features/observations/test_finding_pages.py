import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviews.engine.config.file import load_config
from reviews.engine.errors import InputError
from reviews.engine.pages.addresses import Destination, destinations, fill_in
from reviews.engine.pages.claims import changed_line
from reviews.engine.pages.web_server import find_app
from tests.support.reviews import analysis_of

CONFIG = ".localdost/review.yml"
VIEWS = """
    from flask import Flask
    app = Flask(__name__)
    @app.get("/")
    def home(): return "Home"
    @app.get("/teas/<slug>")
    def tea(slug): return slug
    @app.get("/orders/<int:number>")
    def order(number): return "Order"
    @app.get("/people/<name>")
    def person(name): return name
    @app.post("/pay")
    def pay(): return "Paid"
    @app.get("/logout")
    def logout(): return "Bye"
    @app.get("/admin/wipe")
    def wipe(): return "Gone"
"""


def app_of(repo, files):
    change = repo.change(files, {"a.py": "x = 1"})
    return find_app(load_config(change), change.base_tip)


@pytest.mark.parametrize(
    ("route", "address"),
    [
        ("/", "/"),
        ("/teas/<slug:slug>/", "/teas/green%20tea/"),
        ("/teas/[slug]", "/teas/green%20tea"),
        ("/teas/:slug/edit", "/teas/green%20tea/edit"),
        ("/teas/{slug:path}", "/teas/green%20tea"),
        ("/teas/(?P<slug>[a-z]+)/", "/teas/green%20tea/"),
        ("/teas/:slug(.:format)", "/teas/green%20tea"),
        ("/docs/[[...parts]]", "/docs"),
        ("/[locale]/about", "/about"),
        ("/shop/:page?", "/shop"),
    ],
)
def test_a_route_is_filled_in(route, address):
    assert fill_in(route, {"slug": "green tea"}) == (address, "")


@given(st.text(st.characters(codec="utf-8")))
def test_a_sample_value_stays_within_the_path(value):
    address, _ = fill_in("/<slug>", {"slug": value})
    assert address.startswith("/")
    assert not address.startswith("//")
    assert not set("?#\\ \n") & set(address)


def test_every_reached_page_is_visited_or_has_a_reason(repo):
    settings = "app: {command: flask run, params: {slug: chai}, pages: /orders/7, skip: /admin/*}"
    change = repo.change({"app.py": VIEWS, CONFIG: settings}, {"app.py": VIEWS + "    app.debug = True\n"})
    analysis = analysis_of(change)
    assert {page.address: page.obstacle for page in destinations(analysis, analysis.config.app)} == {
        "/": "",
        "/teas/chai": "",
        "/orders/7": "",
        "/people/<name>": "It needs a sample value for `name`, under `params`.",
        "/logout": "A visit could sign the browser out.",
        "/admin/wipe": "review.yml lists it under `skip`.",
    }


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ("areas: []", "Add `app:`"),
        ("app: {command: x, url: 'http://example.com:80'}", "a port on this machine"),
        ("app: {command: x, url: 'http://localhost:1@example.com'}", "a port on this machine"),
        ("app: {command: x, pages: ['@example.com']}", "starting with /"),
        ("app: {command: x, signIn: [{click: a}]}", "start `signIn` with `goto`"),
        ("app: {comand: x}", "Did you mean 'command'"),
    ],
)
def test_bad_settings_name_the_fix(repo, settings, advice):
    with pytest.raises(InputError, match=advice):
        app_of(repo, {CONFIG: settings})


def test_playwrights_web_server_says_how_to_start_the_app(repo):
    config = """
        const PORT = Number(process.env.PORT ?? 3100);
        const baseURL = `http://127.0.0.1:${PORT}`;
        export default defineConfig({
          use: { baseURL },
          webServer: [
            { command: process.env.CI ? "npm run start" : "npm run dev",
              url: baseURL + "/health", env: { A: "1" } },
            { command: 'npm run api', port: 4000, cwd: "../api" },
          ],
        });
    """
    app = app_of(repo, {"web/playwright.config.ts": config, CONFIG: "app: {params: {id: 7}, env: {B: 2}}"})
    assert (app.command, app.url, app.folder) == ("npm run start", "http://127.0.0.1:3100", "web")
    assert (app.env, app.params) == ({"A": "1", "B": "2"}, {"id": "7"})
    assert [(service.command, service.port) for service in app.services] == [
        ('cd "../api"; npm run api', 4000)
    ]


@pytest.mark.parametrize(
    "server",
    [
        "{ command: start(), port: 3000 }",
        "{ command: 'x', url: 'https://example.com:8443' }",
        "servers()",
        "a",
    ],
)
def test_a_web_server_that_cannot_be_read_or_is_elsewhere_is_refused(repo, server):
    with pytest.raises(InputError, match="no plain command and local address"):
        app_of(repo, {"playwright.config.js": f"const a = a; module.exports = {{ webServer: {server} }};"})


def test_a_broken_page_cites_the_change_that_names_it(repo):
    views = "def home():\n    return {0}\n\n\ndef order_list():\n    return {0}\n\n\nA = {0}\nHELP = {0}\n"
    before, after = ({"a.py": f"X = {n}\nY = {n}\n", "views.py": views.format(n)} for n in (1, 2))
    scope = analysis_of(repo.change(before, after)).scope
    assert str(changed_line(scope, Destination("/order/7", "views.py"))) == "views.py:6"
    assert str(changed_line(scope, Destination("/help/"))) == "views.py:10"
    assert str(changed_line(scope, Destination("/order/7", "a.py"))) == "a.py:1-2"
