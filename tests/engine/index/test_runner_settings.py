"""Each runner's own settings say what a test is."""

import json

import pytest

from reviews.engine.index.commit import index_of
from reviews.engine.selection.affected import find_affected

PYTHON, SCRIPT = "import quotes\ndef test_a(): pass\n", "import '@/quotes'\nit('a', () => {})\n"
BROWSER = f"import '@playwright/test'\n{SCRIPT}"


def specs(change, facts):
    """As selection and the review both see them."""
    selected = {test.path for test in find_affected(change, facts).tests}
    assert selected == {path for path, file in index_of(change.head, facts).inventory.items() if file.is_spec}
    return selected


@pytest.mark.parametrize(
    ("config", "text", "tests", "others"),
    [
        ("pytest.ini", "[pytest]\npython_files = check_*.py", "tests/check_quotes.py", "tests/test_data.py"),
        (
            "tox.ini",
            "[pytest]\npython_files =\n  a.py ; one\n  *_spec.py\nx = b.py",
            "a.py q/c_spec.py",
            "b.py",
        ),
        (
            "setup.cfg",
            "[tool:pytest]\ntestpaths = qa",
            "qa/test_a.py tests/slow/test_b.py",
            "tools/test_c.py",
        ),
        (
            "pyproject.toml",
            '[tool.pytest.ini_options]\ntestpaths = ["apps/*/qa"]\npython_files = [\n  "*.py", # all\n]',
            "apps/shop/qa/cart.py",
            "apps/shop/cart.py apps/shop/qa/conftest.py",
        ),
        (
            "jest.config.js",
            "x = {testMatch: ['**/*.check.[jt]s?(x)']}",
            "a.check.js q/b.check.tsx",
            "c.test.js",
        ),
        (
            "jest.config.js",
            "x = {testMatch: ['<rootDir>/qa/**', '!**/lib/**']}",
            "qa/a.js",
            "qa/lib/b.js c.js",
        ),
        ("jest.config.js", "x = {testMatch: computed()}", "a.test.js", "b.js"),
        (
            "package.json",
            json.dumps({"jest": {"rootDir": "src", "testRegex": r"\.(it|ut)\.ts$"}}),
            "src/a.it.ts test/b.spec.ts",
            "c.it.ts src/dits.ts",
        ),
        (
            "vite.config.ts",
            "x = {optimizeDeps: {include: ['b.ts']}, "
            "test: {include: ['qa/*.ts'], coverage: {include: ['**']}}}",
            "qa/a.ts",
            "b.ts c.test.ts",
        ),
        (
            "vitest.config.ts",
            "x = {test: {include: [...defaults.include, '*.it.ts']}}",
            "a.it.ts b.test.ts",
            "c.ts",
        ),
        (
            "playwright.config.ts",
            r"x = {testDir: join(__dirname, 'flows'), "
            r"projects: [{testMatch: /\.flow\.ts/}, {testMatch: '*.pw.ts'}]}",
            "flows/a.flow.ts flows/deep/b.pw.ts src/unit.test.ts",
            "c.flow.ts flows/page.ts",
        ),
    ],
)
def test_the_config_decides(repo, facts, config, text, tests, others):
    source, content = ("quotes.py", PYTHON) if tests.endswith(".py") else ("src/quotes.ts", SCRIPT)
    files = {config: text, source: ""} | dict.fromkeys(f"{tests} {others}".split(), content)
    assert specs(repo.change(files, {source: "a = 1"}), facts) == set(tests.split())


def test_one_runner_s_config_says_nothing_of_another_s_tests(repo, facts):
    files = {"vitest.config.ts": "x = {test: {include: ['src/*.test.ts']}}", "src/quotes.ts": ""}
    tests = {"flows/buy.spec.ts": BROWSER, "kit/a.test.ts": SCRIPT.replace("@/", "../src/")}
    change = repo.change(files | tests | {"kit/package.json": "{}"}, {"src/quotes.ts": "a = 1"})
    assert specs(change, facts) == set(tests)


def test_a_pattern_that_takes_every_module_needs_a_test_in_it(repo, facts):
    files = {"pytest.ini": "[pytest]\npython_files = *.py", "a.py": PYTHON, "b.py": "import quotes"}
    assert specs(repo.change(files, {"quotes.py": ""}), facts) == {"a.py"}


def test_an_edited_config_is_not_answered_from_the_cache(repo, facts):
    files = {"pytest.ini": "[pytest]\npython_files = a.py", "a.py": PYTHON, "b.py": PYTHON}
    assert specs(repo.change(files, {"quotes.py": ""}), facts) == {"a.py"}
    repo.commit({"pytest.ini": "[pytest]\npython_files = b.py"})
    assert specs(repo.between("main", "change"), facts) == {"b.py"}


@pytest.mark.parametrize("pattern", ["(", "^/(a|aa)+$"])
def test_a_broken_or_endless_regex_leaves_the_usual_names(repo, facts, pattern):
    files = {"jest.config.json": json.dumps({"testRegex": pattern}), "a" * 60 + ".test.js": SCRIPT}
    assert len(specs(repo.change(files, {"src/quotes.ts": ""}), facts)) == 1
