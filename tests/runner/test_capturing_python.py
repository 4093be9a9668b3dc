"""The sample apps' own tests assert that the hooks' requests leave no trace, so each run must pass."""

import html
import json
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from reviews.engine.differences.captured import Capture
from reviews.runner.inside import hooks
from reviews.runner.recording.traces import read_traces
from tests.support.captures import NOW, captured

PROJECT = Path(__file__).parent / "projects/capturing"
DJANGO = "django test --settings settings django_cases"
PYTEST = "pytest -p localdost_pytest other_cases.py"


class Run:
    def __init__(self, folder, command, changed, is_capturing=True):
        root = shutil.copytree(PROJECT, folder / "checkout")
        self.bodies = folder / "captures/bodies"
        files = {
            "traces/settings.json": {"root": str(root), "changed": [changed], "everything": False},
            "captures/settings.json": {"max_body": 10_000, "now": NOW, "tries_routes": True},
            "captures/bodies/.keep": "",
            "choice": {"titles": {}, "done": [], "only": [], "left_out": [], "order": []},
        }
        for path, content in files.items():
            (folder / path).parent.mkdir(exist_ok=True)
            (folder / path).write_text(json.dumps(content))
        names = ["traces", "report", "choice", *["captures"] * is_capturing]
        env = {f"LOCALDOST_{name.upper()}": str(folder / name) for name in names}
        env |= {"PYTHONPATH": str(Path(hooks.__file__).parent), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        subprocess.run([sys.executable, "-m", *command.split()], cwd=root, env=env, check=True)
        lines = (line for file in folder.glob("captures/*.jsonl") for line in file.read_bytes().splitlines())
        self.captures = [*map(Capture.model_validate_json, lines)]
        self.traces = [*read_traces(str(folder), str(folder / "traces"))]

    def of(self, test, kind="response"):
        return [each for each in self.captures if each.names[-1:] == (test,) and each.kind == kind]

    def doors(self, test):
        return [(each.visitor, each.method, each.route, each.status) for each in self.of(test)]

    def unvisited(self, visitor):
        return {
            each.url: each.status for each in self.captures if each.is_unvisited and each.visitor == visitor
        }

    def assets(self):
        return {each.url: (each.status, *each.reads) for each in self.captures if each.kind == "asset"}

    def text(self, name):
        return (self.bodies / name).read_text()


@pytest.fixture(scope="module")
def django(tmp_path_factory):
    return Run(tmp_path_factory.mktemp("django"), DJANGO, "shop.py")


@pytest.fixture(scope="module")
def others(tmp_path_factory):
    return Run(tmp_path_factory.mktemp("others"), PYTEST, "other_cases.py")


ASSETS = {f"/static/{name}": (200, f"static/{name}") for name in ("site.css", "more.css", "dot.svg")}
ASSETS["/static/missing.png"] = (404,)


@pytest.mark.slow
def test_djangos_responses_mail_and_assets_are_captured(django):
    page, (mail,), (broken,) = (
        django.of("test_a_page")[-1],
        django.of("test_order", "mail"),
        django.of("test_broken"),
    )

    assert (page.url, page.route, page.is_signed_in) == ("/pages/7/", "/pages/<int:code>/", True)
    assert (page.queries, page.most_repeated, page.reads) == (6, 4, ("templates/page.html",))
    assert "<p>bob</p>" in django.text(page.body)
    assert int(page.lines["shop.py"], 16) & int(broken.lines["shop.py"], 16) == 0
    assert (broken.status, broken.error) == (500, "ZeroDivisionError: division by zero")
    assert django.text(django.of("test_order")[-1].body) == "one two"
    assert (mail.subject, mail.recipients) == ("Ordered", ("ann@example.com",))
    assert (django.text(mail.body), django.text(mail.html_body)) == ("For 5", "<b>Thanks</b>")
    assert django.assets() == ASSETS
    assert [each.error for each in django.captures if each.kind == "gap"] == []


@pytest.mark.slow
def test_djangos_doors_are_tried(django):
    page = [("signed_out", 302), ("other_user", 200), ("test", 200)]

    for test in ("test_a_page", "test_async"):
        assert django.doors(test) == [(who, "GET", "/pages/<int:code>/", status) for who, status in page]
    assert [(each.visitor, each.location) for each in django.of("test_order")[:3]] == [
        (who, "/stream/") for who, _ in page
    ]
    assert [(each.status, django.text(each.body)) for each in django.of("test_api")[1:]] == [
        (200, '"bob"'),
        (200, '"ann"'),
    ]
    anyones = {"/order/": 500, "/stream/": 200, "/chance/": 200, "/broken/": 500}
    anyones |= {"/notes/1/": 200, "/notes/1/edit/": 404, "/notes/tea/": 200, "/notes/tea/edit/": 200}
    guarded = {"/pages/7/": 302, "/me/": 403, "/years/2020.txt": 302}
    assert django.unvisited("signed_out") == anyones | guarded
    assert django.unvisited("other_user") == anyones | dict.fromkeys(guarded, 200)
    assert "/years/<year>.txt" in {each.route for each in django.captures}


@pytest.mark.slow
def test_a_test_gives_the_same_bytes_whichever_others_run(django, others, tmp_path):
    alone = Run(tmp_path / "django", f"{DJANGO}.Shop.test_chance", "shop.py")
    other_alone = Run(tmp_path / "others", f"{PYTEST}::test_httpx", "other_cases.py")

    assert alone.of("test_chance") == django.of("test_chance") != []
    assert other_alone.of("test_httpx")[-2:] == others.of("test_httpx")[-2:] != []
    values = json.loads(alone.text(alone.of("test_chance")[0].body))
    assert 0 <= values["5"] - NOW < 10


@pytest.mark.slow
def test_flask_fastapi_httpx_and_smtplib_are_captured(others):
    visitors = ("signed_out", "other_user", "test")
    routes = [
        ("POST", "/users/", [302] * 3),
        ("GET", "/pages/<int:code>/", [401, 200, 200]),
        ("GET", "/broken/", [500] * 3),
    ]
    flask, (mail,) = others.of("test_flask"), others.of("test_smtp", "mail")

    assert others.doors("test_flask") == [
        (who, method, route, status)
        for method, route, statuses in routes
        for who, status in zip(visitors, statuses, strict=True)
    ]
    assert "<p>bob</p>" in others.text(others.of("test_flask_with_short_sessions")[1].body)
    assert "<p>cy</p>" in others.text(flask[4].body)
    assert (flask[2].queries, flask[5].reads) == (1, ("templates/page.html",))
    assert flask[-1].error == "ZeroDivisionError: division by zero"
    assert others.doors("test_fastapi")[:4] == [
        ("signed_out", "GET", "/users/{number}", 401),
        ("test", "GET", "/users/{number}", 200),
        ("signed_out", "PUT", "/users/{number}", 200),
        ("test", "PUT", "/users/{number}", 200),
    ]
    assert [each.status for each in others.of("test_httpx")] == [401, 200, 401]
    assert others.unvisited("signed_out") == {"/pages/1/": 401, "/broken/": 500}
    assert others.assets() == ASSETS | {"/static/dot.svg?v=1": (200, "static/dot.svg")}
    assert (mail.subject, others.text(mail.body).strip()) == ("Grüße", "Hello")
    assert [each.error for each in others.captures if each.kind == "gap"] == []


@pytest.mark.slow
def test_a_plain_run_only_marks_the_tests_that_see_the_app(tmp_path):
    run = Run(tmp_path, DJANGO, "shop.py", is_capturing=False)

    tests = {trace.names[-1] for trace in run.traces if len(trace.names) == 2}
    assert {trace.names[-1] for trace in run.traces if trace.sees_app} == tests - {"test_clock"}
    assert (len(tests), run.captures) == (8, [])


@pytest.mark.slow
def test_a_suite_in_the_sandbox_leaves_its_captures(repo, bwrap):
    test = "import flask\ndef test_home():\n    flask.Flask('shop').test_client().get('/nowhere?a=1')\n"

    found = captured(repo.change({"test_shop.py": test}, {}))

    (response,) = found.captures
    assert (response.test, response.url, response.status) == ("test_shop.py", "/nowhere?a=1", 404)
    assert b"Not Found" in found.bodies[response.body]


READING = """
import json, sys
from localdost_capture_assets import links
from localdost_capture_django_routes import readable
pages, routes = json.load(sys.stdin)
print(json.dumps([[[*links("/", "text/html", page.encode())] for page in pages], [*map(readable, routes)]]))
"""


def test_links_and_routes_are_read_whatever_stands_around_them(tmp_path):
    dice = random.Random(1)

    def some(pieces):
        return "".join(dice.choices(pieces, k=dice.randint(1, 6)))

    urls = [f"/a{some('b&;>é= ')}.png" for _ in range(200)]
    pages = [f"""<IMG alt='{some('<>"= a')}'\nsrc="{html.escape(url)}">{some('<>"a')}""" for url in urls]
    parts = [r"\)", r"\(", "[)(]", "(a|b)", "(?:(c))", r"[\])]", "[^/.]+", "(?P<inner>d)"]
    routes = [rf"^a\.b/(?P<one>{some(parts)})/(?P<two>{some(parts)})/$" for _ in urls]
    (tmp_path / "settings.json").write_text(json.dumps({"root": "/", "changed": [], "everything": False}))
    env = {"LOCALDOST_TRACES": str(tmp_path), "PYTHONPATH": str(Path(hooks.__file__).parent)}

    read = subprocess.check_output(
        [sys.executable, "-c", READING], input=json.dumps([pages, routes]).encode(), env=env
    )

    assert json.loads(read) == [[[url] for url in urls], ["/a.b/<one>/<two>/"] * len(routes)]
