"""The hooks run under the real runners, on this Python or on each in OTHER_PYTHONS."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest

from reviews.engine.config.file import load_config
from reviews.pipeline.run_tests import RunOptions, Target
from reviews.repos.ranges import git_of
from reviews.runner.context import RunContext, Tracing
from reviews.runner.detect import SuiteFinder
from reviews.runner.inside import hooks
from reviews.runner.prepared import PreparedSuite
from reviews.runner.recording.traces import read_traces

pytestmark = pytest.mark.slow

SHOP = "import functools\n" + "".join(
    f"{'@functools.lru_cache' if name == 'cached' else ''}\ndef {name}():\n    return {name!r}\n"
    for name in ("plain", "shared", "closing", "child", "forked", "threaded", "cached", "killed")
)
PYTEST = """
    import multiprocessing, subprocess, sys, threading
    import jinja2, pytest, shop

    pages = jinja2.Environment(loader=jinja2.FileSystemLoader("templates"))

    @pytest.fixture(scope="session")
    def shared():
        yield shop.shared()
        shop.closing()

    @pytest.mark.parametrize("n", [1, 2])
    def test_plain(n, shared):
        import late
        shop.plain(), shop.cached(), open("data.txt").close()
        assert "no" in pages.get_template("page.html").render()

    def test_others():
        subprocess.run([sys.executable, "-c", "import shop; shop.child()"], env={}, check=True)
        subprocess.run([sys.executable, "-c", "import os, shop; shop.killed(); os.kill(os.getpid(), 9)"])
        for worker in multiprocessing.Process(target=shop.forked), threading.Thread(target=shop.threaded):
            worker.start()
            worker.join()

    def test_isolated():
        subprocess.run([sys.executable, "-I", "-c", ""])
"""
DJANGO = """
    import shop
    from django.template.loader import render_to_string
    from django.test import SimpleTestCase

    class A(SimpleTestCase):
        @classmethod
        def setUpClass(cls):
            super().setUpClass()
            shop.shared()

        def test_1(self):
            render_to_string("page.html")

        def test_2(self):
            render_to_string("page.html"), shop.plain()

    class B(SimpleTestCase):
        def test_3(self):
            shop.plain()
"""
INSPECTING = """
    import dis, inspect, runpy, subprocess, sys, warnings
    import pytest, shop

    def test_source_and_bytecode():
        assert inspect.getsource(shop.plain) == "def plain():\\n    return 'plain'\\n"
        assert not [step for step in dis.get_instructions(lambda: 1) if "GLOBAL" in step.opname]

    def test_a_warning_on_import_names_the_importer():
        with pytest.warns(UserWarning) as caught:
            import old
        assert caught[0].filename == __file__

    def test_recursion():
        import branches
        with pytest.raises(RecursionError):
            branches.down(-1)
        assert branches.down(sys.getrecursionlimit() - 100) == 0
        assert branches.search([0, 1, 2]) == 2

    def test_what_an_import_loads():
        check = "import sys, late; assert not {'json', 're', 'ast'} & {*sys.modules}; import json, shop"
        subprocess.run([sys.executable, "-c", f"{check}; shop.child()"], check=True)

    def test_a_long_expression():
        import long

    @pytest.mark.parametrize("n", range(30))
    def test_many(n):
        n == 29 and shop.plain()
"""
BRANCHES = """
    def down(n):
        return n and down(n - 1)

    def search(items):
        while True:
            try:
                item = items.pop(0)
                if not item:
                    continue
                with open("data.txt"):
                    if item > 1:
                        break
            except IndexError:
                pass
            finally:
                found = [each for each in items if each]
        for _ in found:
            pass
        else:
            return item
"""
LIVE = """
    import shop, urllib.request
    from django.http import HttpResponse
    from django.test import LiveServerTestCase, override_settings
    from django.urls import path

    urlpatterns = [path("", lambda request: HttpResponse(shop.threaded()))]

    @override_settings(ROOT_URLCONF=__name__, STATIC_URL="/static/", MEDIA_URL="/media/")
    class Live(LiveServerTestCase):
        databases = ()

        def test_page(self):
            urllib.request.urlopen(self.live_server_url).close()
"""
FILES = {
    "test_inspecting.py": INSPECTING,
    "branches.py": BRANCHES,
    "old.py": "import warnings\nwarnings.warn('old', stacklevel=2)",
    "long.py": "one = 1\ntotal = " + " + ".join(["one"] * 1500),
    "tests_live.py": LIVE,
    "test_dying.py": "import os, shop\ndef test_dies():\n    shop.plain(), os._exit(0)",
    "tests_plain.py": "import shop, unittest\nclass A(unittest.TestCase):\n    def test(self): shop.plain()",
    "shop.py": SHOP,
    "late.py": "LIMIT = 1\n",
    "data.txt": "",
    "templates/base.html": "{% block a %}{% endblock %}",
    "templates/page.html": '{% extends "base.html" %}{% block a %}\n{% if x %}\nyes\n{% else %}\nno\n'
    "{% endif %}{% endblock %}",
    "settings.py": "SECRET_KEY = 'x'\nTEMPLATES = [{'DIRS': ['templates'], "
    "'BACKEND': 'django.template.backends.django.DjangoTemplates'}]",
    "test_shop.py": PYTEST,
    "tests_django.py": DJANGO,
    "own/sitecustomize.py": "open('customized', 'w').close()",
}
RUN_PYTEST = "-m pytest -p localdost_pytest -p no:django test_shop.py"
RUN_DJANGO = "-m django test --settings settings tests_django"


@pytest.fixture(params=os.environ.get("OTHER_PYTHONS", sys.executable).split(os.pathsep))
def record(request, tmp_path):
    root, folder = tmp_path / "checkout", tmp_path / "traces"
    folder.mkdir()
    for path, text in FILES.items():
        (root / path).parent.mkdir(exist_ok=True, parents=True)
        (root / path).write_text(dedent(text))

    def run(command, everything=True, order=()):
        changed = ["shop.py", "templates/page.html"]
        settings = {"root": str(root), "changed": changed, "everything": everything}
        (folder / "settings.json").write_text(json.dumps(settings))
        order = [(str(root / path), title) for path, title in order]
        choice = {"titles": {}, "done": [], "only": [], "left_out": [], "order": order}
        (tmp_path / "choice").write_text(json.dumps(choice))
        env = {
            "PYTHONPATH": f"{Path(hooks.__file__).parent}:{root}/own",
            "LOCALDOST_TRACES": str(folder),
            "LOCALDOST_REPORT": str(tmp_path / "report"),
            "LOCALDOST_CHOICE": str(tmp_path / "choice"),
            "LOCALDOST_FRAMEWORK": "django" if re.match("-m (django|unittest)", command) else "",
        }
        subprocess.run([request.param, *command.split()], cwd=root, env=env, check=True)
        assert (root / "customized").exists()
        return list(read_traces(str(tmp_path), str(folder)))

    return run


def lines(traces, path, *names):
    found = [int(trace.lines.get(path, "0"), 16) for trace in traces if trace.names == [*names]]
    return {line for bits in found for line in range(bits.bit_length()) if bits >> line & 1}


def called(traces, *names):
    ran = [SHOP.splitlines()[line - 1] for line in lines(traces, "shop.py", *names) if line]
    return {line.split("'")[1] for line in ran if "return" in line}


def reads(traces, *names):
    return {path for trace in traces if trace.names == [*names] for path in trace.reads}


@pytest.mark.parametrize(("everything", "options"), [(True, ""), (False, ""), (True, "-n 1")])
def test_pytest_records_each_test_with_its_fixtures_children_and_templates(record, everything, options):
    traces = record(f"{RUN_PYTEST} {options}", everything)

    assert called(traces, "test_plain[2]") == {"plain", "cached"}
    assert called(traces, "test_others") == {"child", "killed", "forked", "threaded"}
    assert called([trace for trace in traces if trace.test == "test_shop.py"]) == {"shared", "closing"}
    assert lines([trace for trace in traces if not trace.test], "late.py") == ({1} if everything else set())
    assert reads(traces, "test_plain[2]") == {"data.txt", "templates/page.html", "templates/base.html"}
    assert lines(traces, "templates/page.html", "test_plain[2]") & {2, 3, 5} == {2, 5}
    assert [trace.names for trace in traces if trace.gap] == [["test_isolated"]]


def test_tests_that_inspect_python_itself_pass_and_many_cases_share_a_trace(record):
    traces = record(RUN_PYTEST.replace("test_shop", "test_inspecting"))

    assert called(traces, "test_what_an_import_loads") == {"child"}
    assert called(traces, "test_many") == {"plain"}
    assert not any(trace.gap for trace in traces)


def test_unittest_and_a_live_server_are_recorded(record):
    assert called(record("-m unittest tests_plain"), "A", "test") == {"plain"}
    assert called(record(RUN_DJANGO.replace("tests_django", "tests_live")), "Live", "test_page") == {
        "threaded"
    }


def test_a_process_that_dies_in_a_test_leaves_a_gap(record):
    traces = record(RUN_PYTEST.replace("test_shop", "test_dying"))

    assert {trace.gap for trace in traces} - {""} == {"A Python process ended in a test."}


@pytest.mark.parametrize("options", ["", "--parallel 2"])
def test_django_records_each_test_its_class_and_cached_templates(record, options):
    traces = record(f"{RUN_DJANGO} {options}")

    assert (called(traces, "A"), called(traces, "A", "test_1")) == ({"shared"}, set())
    assert called(traces, "A", "test_2") == called(traces, "B", "test_3") == {"plain"}
    assert reads(traces, "A", "test_2") == {"templates/page.html", "templates/base.html"}
    assert lines(traces, "templates/page.html", "A", "test_2") == {1, 2, 4, 5, 6}
    assert not any(trace.gap for trace in traces)


@pytest.mark.parametrize(
    ("command", "file", "titles"),
    [
        (RUN_PYTEST, "test_shop.py", ["test_isolated", "test_plain[2]"]),
        (RUN_DJANGO, "tests_django.py", ["B \u203a test_3", "A \u203a test_2"]),
    ],
)
def test_the_tests_asked_for_run_first(record, tmp_path, command, file, titles):
    record(command, order=[(file, title) for title in titles])

    report = map(json.loads, (tmp_path / "report").read_text().splitlines())
    passed = [" \u203a ".join(line["names"]) for line in report if line["result"] == "passed"]
    assert passed[:2] == titles
    assert len(passed) > 2


def test_a_suite_in_the_sandbox_leaves_its_traces(repo, bwrap):
    tests = "import shop\ndef test_plain():\n    shop.plain()\n"
    change = repo.change({"shop.py": SHOP, "test_shop.py": tests}, {})
    suite = SuiteFinder(change.head, load_config(change).suites).assign(["test_shop.py"])["test_shop.py"]
    with PreparedSuite(RunContext(change, git_of(change), RunOptions("bubblewrap")), suite, "head") as head:
        head.tracing = Tracing(["shop.py"])
        head.run([Target("test_shop.py")])

    assert called(head.traces, "test_plain") == {"plain"}
    assert {trace.test for trace in head.traces} == {"", "test_shop.py"}
