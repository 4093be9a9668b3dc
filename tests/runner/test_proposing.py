import yaml

from reviews.runner.propose import propose_config

WORKFLOW = """
    jobs:
      unit:
        steps:
          - run: pytest tests/unit
      browser:
        steps:
          - run: npm run build
          - run: uv run manage.py collectstatic
          - run: pytest tests/browser
"""


def test_a_python_suite_that_ci_splits_gets_the_build_that_its_browser_tests_need(repo):
    files = {".github/workflows/ci.yml": WORKFLOW, "tests/unit/test_a.py": "def test_a(): pass\n"}
    [suite] = yaml.safe_load(propose_config(repo.change(files, {"a": "a"}).head))["suites"]
    assert suite["build"] == ["npm run build", "python manage.py collectstatic --noinput"]


def test_tests_that_no_name_gives_away_are_proposed_as_a_run_finds_them(repo):
    files = {"package.json": '{"scripts": {"test": "mocha"}}', "test/cart.js": 'it("adds", () => {})\n'}
    [suite] = yaml.safe_load(propose_config(repo.change(files, {"a": "a"}).head))["suites"]
    assert suite["framework"] == "mocha"
