import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviews.engine.config.app import App
from reviews.engine.config.suites import Suite
from reviews.engine.setup.writing import fields_of, parse_config, with_suite
from reviews.render.text import printable
from reviews.runner.app_proposal import ProposedApp
from reviews.runner.project.detected import DetectedSuite
from reviews.runner.propose import Proposal
from reviews.runner.sample_env import env_samples
from reviews.runner.suites import Suites

MANAGE = "from django.core.management import execute_from_command_line\n"
WORKFLOW = """
    jobs:
      test:
        services:
          db: {image: "postgres:16"}
        env: {MODE: "no"}
        steps:
          - run: pip install -r ci.txt
          - run: mkdir -p data
          - run: python manage.py migrate
          - run: python manage.py test
"""
SITE = {
    "manage.py": MANAGE,
    "ci.txt": "django\n",
    "shop/tests.py": "from django.test import TestCase\nclass A(TestCase):\n    def test_a(self): pass\n",
    ".github/workflows/ci.yml": WORKFLOW,
}
WEB = {
    "web/package.json": json.dumps({"scripts": {"test": "TZ=UTC vitest", "pretest": "mkdir -p out"}}),
    "web/.env.example": "A=1\n",
    "web/a.test.ts": "import { test } from 'vitest'\ntest('a', () => {})\n",
}
TEXT = st.text(
    st.sampled_from("a: #-'\"\\\n\r\t{[*&!|>%`\x1b\x85\xa0\u2028\u202e\ufeffé"), min_size=1, max_size=12
)


def package(scripts, **fields):
    return {"package.json": json.dumps({"scripts": scripts, **fields})}


@pytest.fixture
def head(repo):
    return lambda files: repo.change(files, {"a": "a"}).head


@pytest.mark.parametrize(
    ("files", "command"),
    [
        ({"site/manage.py": MANAGE}, "python manage.py runserver $PORT --noreload"),
        ({"Procfile": "web: gunicorn shop:app\r\nrelease: ./migrate\r\n"}, "gunicorn shop:app"),
        ({"src/shop/main.py": "api = FastAPI()\n"}, "python -m uvicorn shop.main:api --port $PORT"),
        (
            {"shop/__init__.py": "def create_app():\n    app = Flask(__name__)\n"},
            "python -m flask --app shop:create_app run --port $PORT",
        ),
        (package({"dev": "next dev", "start": "next start"}), "npm run start"),
        (package({"dev": "vite"}) | {"index.html": ""}, "npm run dev -- --port $PORT"),
        (package({"start": "node server.js"}, dependencies={"express": "5"}), "npm run start"),
        (package({"dev": "vite", "build": "vite build"}), None),
        (package({"start": "node example.js"}, dependencies={"express": "5"}, exports="./a.js"), None),
        ({"examples/blog/app.py": "app = Flask(__name__)\n", "tests/manage.py": MANAGE}, None),
        ({"manage.py": MANAGE + "SETTINGS = 'tests.settings'\n"}, None),
    ],
)
def test_an_app_is_proposed_for_a_site_and_not_for_a_library(head, files, command):
    proposed = Proposal.of(head(files)).app
    assert (proposed and proposed.app.command) == command


def test_the_app_has_the_suites_install_services_and_steps(head):
    proposal = Proposal.of(head(SITE))
    [suite], app = proposal.suites, proposal.app.app
    assert [service.name for service in app.services] == ["postgres"]
    assert app.seed == ["python manage.py migrate"]
    for key in ("runtimes", "requirements", "setup", "build", "env"):
        assert getattr(app, key) == getattr(suite, key)


def test_the_written_file_gives_the_run_that_detection_gives(head):
    snapshot = head(SITE | WEB)

    def run_with(declared):
        suites = Suites(snapshot, declared)
        return [
            (fields_of(suite), suites.files_of(suite), env_samples(snapshot, suite))
            for suite in suites.by_name.values()
        ]

    config = parse_config(Proposal.of(snapshot).text)
    assert len(config.suites) == 2
    assert run_with(config.suites) == run_with([])
    assert config.app is None  # it has not been tried


@given(TEXT, TEXT, TEXT)
def test_any_text_stays_a_value_or_a_comment(name, command, remark):
    suite = DetectedSuite(
        name=name, framework="pytest", build=[command], env={"A": command}, left_out=(remark,)
    )
    app = ProposedApp(App(command=command), remark)
    for problem in ("", remark):
        text = Proposal([suite], app, problem).text
        config = parse_config(text)
        assert [*map(fields_of, config.suites)] == [fields_of(suite)]
        assert config.app == (None if problem else app.app)
        assert printable(text) == text


def test_a_credential_and_a_step_that_failed_are_left_out():
    token = "ghp_" + "a1" * 20
    suite = Suite(
        name="a", build=["make", "false", f"get {token}"], env={"GH": token, "SECRET_KEY": "dummy123"}
    )
    text = Proposal([suite], skipped={"a": ["false"]}).text
    assert parse_config(text).suites == [Suite(name="a", build=["make"], env={"SECRET_KEY": "dummy123"})]
    assert token not in text
    assert "# Left out, since it failed: false" in text


@pytest.mark.parametrize(
    "text",
    [
        "# ours\nsuites:\n- name: a\n  build: |\n    make\n# mine\n- name: b\nignore: x\n",
        "# ours\nsuites:\n    - name: b\n# mine\nignore: x\n",
        "# ours\nignore: x  # mine",
        "suites: [{name: a}, {name: b}]\nignore: x\n",
    ],
)
def test_a_suite_is_replaced_or_added_and_the_rest_stays(text):
    suite = Suite(name="a", prepare=["true"], services=["redis"])
    changed = with_suite(text, suite)
    before, after = parse_config(text), parse_config(changed)
    assert {s.name: s for s in after.suites} == {s.name: s for s in before.suites} | {"a": suite}
    assert after.ignore == ["x"]
    assert changed.count("#") == text.count("#")
