"""Files that no import leads to: built paths, shared settings, and the fallback to a whole project."""

import json

import pytest

from reviews.engine.selection.affected import find_affected
from reviews.engine.selection.fallback import affected_or_whole_projects
from tests.support.reviews import review_of


@pytest.fixture
def reached(repo, facts):
    return lambda before, after: {
        test.path for test in find_affected(repo.change(before, after), facts).tests
    }


PYTHON_TESTS = {"tests/test_books.py": "from shop import store", "tests/test_other.py": ""}


@pytest.mark.parametrize(
    ("code", "path"),
    [
        ('(Path(__file__).parent / "queries" / name).read_text()', "shop/queries/overdue.sql"),
        ('open(os.path.join(HERE, "queries", name))', "shop/queries/reports/overdue.sql"),
        ('open(f"{ROOT}/queries/{name}.sql")', "queries/overdue.sql"),
        ('Path(__file__).parent.glob("*.sql")', "shop/overdue.sql"),
        ('importlib.resources.files("shop.queries") / name', "shop/queries/overdue.sql"),
        ('importlib.import_module(f"shop.steps.{name}")', "shop/steps/overdue.py"),
        ('(settings.BASE_DIR / "letters" / name).read_text()', "letters/overdue.md"),
    ],
)
def test_a_built_path_leads_to_the_tests_of_its_loader(reached, code, path):
    files = PYTHON_TESTS | {"shop/store.py": f"def load(name):\n    return {code}", path: "a = 1"}
    assert reached(files, {path: "a = 2"}) == {"tests/test_books.py"}


@pytest.mark.parametrize(
    "code",
    [
        "readFileSync(join(__dirname, 'queries', name))",
        "readFileSync(new URL(`./queries/${name}`, import.meta.url))",
        "readFileSync('src/queries/overdue.sql')",
    ],
)
def test_so_it_does_in_a_script(reached, code):
    files = {"src/store.js": code, "books.test.js": "import './src/store'", "other.test.js": ""}
    assert reached(files, {"src/queries/overdue.sql": "1"}) == {"books.test.js"}


def test_a_loader_of_another_folder_is_not_reached(reached):
    assert not reached(
        PYTHON_TESTS | {"shop/store.py": 'Path(__file__) / "queries"'}, {"shop/rates/a.csv": ""}
    )


def test_a_folder_that_the_settings_name_leads_to_the_whole_suite(reached):
    settings = {"manage.py": "", "shop/settings.py": 'INSTALLED_APPS = []\nDIRS = [BASE_DIR / "mail"]'}
    assert reached(PYTHON_TESTS | settings, {"mail/welcome.html": "Hi"}) == set(PYTHON_TESTS)


WORKSPACE = {
    "presets/package.json": '{"name": "@demo/presets"}',
    "presets/own.test.ts": "",
    "shop/package.json": "{}",
    "shop/cart.test.ts": "",
    "blog/package.json": "{}",
    "blog/post.test.ts": "",
}


@pytest.mark.parametrize(
    ("files", "path"),
    [
        ({"shop/tsconfig.json": '{"extends": "@demo/presets/base.json"}'}, "presets/base.json"),
        (
            {
                "shop/tsconfig.json": '{"extends": ["@demo/presets/web"]}',
                "presets/web.json": '{"extends": "./base"}',
            },
            "presets/base.json",
        ),
        ({"shop/jest.config.js": "module.exports = {preset: '@demo/presets'}"}, "presets/jest-preset.js"),
        ({"shop/vitest.config.ts": "x = {test: {setupFiles: ['@demo/presets/dom']}}"}, "presets/dom.ts"),
        ({"shop/.babelrc": '{"presets": ["@demo/presets/babel"]}'}, "presets/babel.js"),
        ({"shop/babel.config.js": "module.exports = require('@demo/presets/babel')"}, "presets/babel.js"),
        (
            {
                "presets/package.json": json.dumps(
                    {"name": "@demo/presets", "exports": {"import": "./a.mjs", "require": "./b.cjs"}}
                ),
                "presets/a.mjs": "",
                "shop/cart.test.ts": "require('@demo/presets')",
            },
            "presets/b.cjs",
        ),
        ({"presets/fee.ts": "", "shop/cart.test.ts": "import '@demo/presets/fee'"}, "presets/fee.native.ts"),
    ],
)
def test_a_setting_or_import_that_can_mean_the_file_leads_to_its_package(reached, files, path):
    assert reached(WORKSPACE | files | {path: "{}"}, {path: '{"a": 1}'}) == {"shop/cart.test.ts"}


def test_included_requirements_lead_to_the_project_that_includes_them(reached):
    files = {
        "api/pyproject.toml": "",
        "api/requirements.txt": "-r ../common/pins.txt",
        "api/test_a.py": "def test_a(): 1",
    }
    files |= {"common/pins.txt": "six==1", "jobs/test_b.py": "def test_b(): 1"}
    assert reached(files, {"common/pins.txt": "six==2"}) == {"api/test_a.py"}


PROJECTS = WORKSPACE | {
    "presets/index.ts": "",
    "shop/cart.test.ts": "import '@demo/presets'",
    "shop/fee.ts": "",
    "shop/tax.ts": "",
    "shop/pay.test.ts": "import './fee'\nimport './tax'",
    "idle/package.json": "{}",
}


@pytest.mark.parametrize(
    ("paths", "expected", "note"),
    [
        (["blog/rates.csv"], "post", "reach blog/rates.csv, so the tests in blog/"),
        (["presets/rates.csv"], "cart own", "and of its users"),
        (["idle/job.ts"], "cart own pay post", "so every test is selected"),
        (["shop/fee.ts", "blog/rates.csv"], "pay post", "reach blog/rates.csv, so"),
        (["shop/fee.ts", "shop/tax.ts", "README.md"], "pay", ""),
        (["README.md", "docs/a.png"], "", "Only documentation changed."),
        (["vendor/a.ts"], "", "Only paths that review.yml ignores changed."),
    ],
)
def test_a_file_that_leads_to_no_test_selects_its_project(repo, facts, paths, expected, note):
    change = repo.change(PROJECTS, dict.fromkeys(paths, "1"))
    affected = affected_or_whole_projects(change, facts, ignore=["vendor/"])
    assert sorted(test.path.split("/")[1].split(".")[0] for test in affected.tests) == expected.split()
    assert [note in each for each in affected.notes] == [True] * bool(note)


def test_a_fallback_is_marked_and_a_review_does_not_count_it(repo, localdost):
    change = repo.change(PYTHON_TESTS, {"fees.py": "def fee(n):\n    n += 1\n    n *= 2\n    return n\n"})
    answer = json.loads(localdost("affected", "--format", "json", cwd=repo.path).stdout)
    assert {test["path"]: test["fallback"] for test in answer["tests"]} == dict.fromkeys(PYTHON_TESTS, True)
    review = review_of(change)
    assert not review.affected_tests
    assert not any(item.existing_test for item in review.what_to_test)
    assert "No test was found that reaches fees.py" in review.test_gaps[0].missing
