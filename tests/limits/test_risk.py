"""Tests, templates, catalogues and modules far past any sane size, each under a cap on memory and time."""

import json
import subprocess
import sys

import pytest

from tests.support.oversize import capped, commit

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="The cap on memory needs Linux"),
]
PAGE, SPEC, BIG = "src/pay.tsx", "e2e/pay.spec.ts", "e2e/big.spec.ts"
CATALOGUE, IMPORT = "locales/en.json", 'import { test } from "@playwright/test";\n'
# The usual deadline lies past the cap on CPU time.
SOON_OVERDUE = """from reviews.engine import limits
from localdost.cli import main
limits.STAGE_SECONDS = 10
main()"""


def page(markup):
    return f"export const Pay = () => <main>{markup}</main>;\n"


def spec(body):
    return f'{IMPORT}test("pays", async ({{ page }}) => {{\n{body}\n}});\n'


def lines(template, count):
    return "".join(template.replace("@", str(number)) for number in range(count))


@pytest.fixture
def review(repo):
    """Every change also rewords a button, and the test of that must still be named."""

    def run(before, after=()):
        before = {PAGE: page("Pay now"), SPEC: spec('page.getByText("Pay now");'), **before}
        for files in (before, {PAGE: page("Check out"), **dict(after)}):
            commit(repo, {path: text.encode() for path, text in files.items()})
        where = ("--repo", repo.path, "--base", "main~1", "--head", "main")
        command = [sys.executable, "-c", SOON_OVERDUE, "review", *where, "--format", "json"]
        done = subprocess.run(command, capture_output=True, text=True, preexec_fn=capped)
        assert done.returncode in (0, 3), done.stderr[-2000:]
        named = [test["path"] for test in json.loads(done.stdout)["testsAtRisk"]]
        assert SPEC in named
        return named, done.stdout

    return run


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("// filler\n" * 200_000 + 'page.getByText("Pay now");', "too long or too deep"),
        ("f(" * 50_000 + '"Pay now"' + ")" * 50_000, "too long or too deep"),
        ("see(" + '"Pay now", ' * 20_000 + ")", "over 200 arguments"),
        ('a.x = "Pay now";\n' * 9000 + "see(x);\n" * 9000, "time ran out"),
        ("page.getByText(/Pay now|(?:(?:a{9999}){9999}){9999}/);", "is too large"),
        ("page.getByText(/Pay now(?<<)/);", "could not be read"),
    ],
    ids=lambda value: value[:20],
)
def test_a_test_that_cannot_be_read_is_named_in_a_note(review, body, cause):
    _, output = review({BIG: spec(body)})
    assert f"Tests at risk: {BIG}" in output
    assert cause in output


def test_a_pattern_that_would_run_for_ever(review):
    before = {
        BIG: spec("page.getByText(/(?:(a|aa)+)+\\1b slowly/);"),
        "src/a.tsx": page("a" * 90 + " slowly"),
    }
    _, output = review(before, {"src/a.tsx": page("")})
    assert f"{BIG}:3 could not be checked, as a regular expression takes too long" in output


def test_text_that_made_our_own_patterns_backtrack(review):
    body = [
        f'page.get("Pay {"a" * 50_000}!"); page.get("{"a" * 50_000}.now!");',
        f"page.locator('Pay now {'[a= ' * 20_000}'); page.locator('Pay now {':not(' * 20_000}');",
        'page.goto("/' + "${a}" * 5000 + " ",
        'it("' + "\\\\" * 5000,
    ]
    review({BIG: spec("\n".join(body))})


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("locale/en/shop.po", 'msgid "' + '""' * 200_000 + "\n"),
        (CATALOGUE, '{\n"' + "k" * 400_000 + '": {\n' + lines('  "k@": "Go",\n', 30_000)),
        (CATALOGUE, '{\n"k": "' + "word " * 50_000 + "{n, plural, " + "one {a} " * 50_000 + '}"\n'),
        ("templates/a.html", '<a "x" ' * 30_000 + "{{ a }}{% b %}" * 20_000 + "<b>" * 30_000),
        ("src/a.svelte", "{ {a} " * 100_000),
        ("main.go", '\\"' * 500_000),
        ("src/deep.ts", "export const a = " + "`${" * 300 + "1" + "}`" * 300 + "\n" * 300_000),
    ],
    ids=lambda value: value[:20],
)
def test_a_changed_source_of_a_hostile_shape(review, path, text):
    review({path: f"{text}\n"}, {path: f"{text} x\n"})


def test_a_long_value_is_compared_whole(review):
    terms = lines("Clause @ applies. ", 3000)
    before = {"src/terms.tsx": page(terms), BIG: spec(f'page.getByText("{terms}");')}
    named, _ = review(before, {"src/terms.tsx": page(terms.replace("Clause 2999", "Nothing"))})
    assert BIG in named


def test_one_file_loses_thousands_of_labels(review):
    before = {
        "src/wide.tsx": page(lines("<b>Old label@ here</b>\n", 5000)),
        "e2e/wide.spec.ts": spec(lines('page.getByText("Old label@ here");\n', 5000)).replace("pays", "x"),
    }
    named, output = review(before, {"src/wide.tsx": page(lines("<b>New name@</b>\n", 5000))})
    assert "e2e/wide.spec.ts" in named
    assert named.count("e2e/wide.spec.ts") == 5000 or "could not be checked, as the time ran out" in output


def test_thousands_of_exports_and_methods_are_renamed(review):
    def module(word):
        methods = lines(f"    def {word}@(self):\n        return self.{word}@\n", 4000)
        return {
            "shop/cart.py": f"class Cart:\n{methods}",
            "sums.ts": lines(f"export const {word}@ = 1;\n", 4000),
        }

    tests = {
        "sums.test.ts": "import {\n" + lines("  old@,\n", 4000) + '} from "./sums";\n',
        "test_cart.py": "from shop.cart import Cart\n" + lines("def test_@():\n    Cart().old@()\n", 4000),
    }
    named, output = review(module("old") | tests, module("new"))
    assert (named.count("sums.test.ts"), named.count("test_cart.py")) == (4000, 4000)
    assert "Only 40 of 8,001 changed definitions had their callers traced" in output


def test_a_catalogue_that_cannot_be_parsed_is_named_in_a_note(review):
    _, output = review({CATALOGUE: '{"pay": "Pay", "go": "Go"}'}, {CATALOGUE: '{"pay": "Buy" "go"'})
    assert f"Tests at risk: {CATALOGUE} could not be checked" in output
