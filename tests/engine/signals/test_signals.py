from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviews.engine.languages.comments import lines_of
from reviews.engine.options import CoverageReport, SourceText
from reviews.engine.schema import SignalKind
from reviews.engine.signals import patterns
from reviews.engine.signals.lenses import parse_lens
from reviews.pipeline.review import bundled_lenses
from tests.support.reviews import analysis_of, review_of

LENS = r"""---
name: stock
kind: concurrency
description: Stock is reserved
triggers:
  files: ["**/*.py"]
  line_regex: "\\breserve\\b"
confidence_floor: 0.8
severity_hint: high
---

What to test:
- Order the last item
  from two carts.
"""
PATH = ".localdost/lenses/stock.md"


def kinds(repo, before, after, **options):
    return {signal.kind for signal in analysis_of(repo.change(before, after), **options).signals}


def test_every_kind_of_signal_can_be_raised(repo):
    page = "export default function Page() {\n  return <button>Place order</button>\n}\n"
    api = (
        "export function GET() {\n  if (off) throw new Error()\n  go()\n  return Response.json({ a: 1 })\n}\n"
    )
    spec = (
        "test('a', async () => {\n  await page.goto('/cart')\n"
        "  await page.getByText('Place order').click()\n})\n"
    )
    before = {
        "package.json": '{"dependencies": {\n"next": "14.0.0"\n}}',
        "app/cart/page.tsx": page,
        "app/old/page.tsx": "export default () => null\n",
        "app/api/a/route.ts": api,
        "e2e/cart.spec.ts": spec,
        "a.test.ts": "it('a', () => {\n  go()\n  expect(a).toBe(1)\n})\n",
    }
    lines = (
        "cartPrice()",
        "isAdmin()",
        "new Date(a)",
        "db.upsert()",
        "flags.a",
        "z.string().min(1)",
        "useState()",
    )
    after = {
        "package.json": before["package.json"].replace("14", "15"),
        "app/cart/page.tsx": page.replace("Place order", "Pay now"),
        "app/old/page.tsx": None,
        "app/api/a/route.ts": api.replace("  if (off) throw new Error()\n", "").replace("a: 1", "b: 1"),
        "a.test.ts": "it.skip('a', () => {\n  go()\n})\n",
        "lib.ts": "\n".join([*lines, "process.env.KEY", *["go()"] * 1500]),
        "jest.config.js": "module.exports = { bail: 1 }\n",
        "migrations/1.sql": "CREATE TABLE a (id int);\n",
    }
    report = CoverageReport("lcov.info", b"SF:lib.ts\nDA:1,0\nend_of_record\n", "head")
    assert set(get_args(SignalKind)) - kinds(repo, before, after, coverage_reports=(report,)) == {
        "tests_untouched"
    }


@pytest.mark.parametrize(
    ("path", "line", "is_money"),
    [
        ("a.ts", "const x = unitPrice * 2", True),
        ("a.py", "x = net_VAT_rates", True),
        ("a.ts", "const x = syntax + feed + coffee + private_ + taxonomy", False),
        ("a.ts", "go() // price", False),
        ("fixtures/a.ts", "const x = price", False),
    ],
)
def test_words_match_whole_and_only_on_changed_code(repo, path, line, is_money):
    found = kinds(repo, {path: "f(price)\n\n\n"}, {path: f"f(price)\n\n\n{line}\n"})
    assert ("money" in found) is is_money
    assert ("tests_untouched" in found) is ("fixtures" not in path)


def test_lenses_that_meet_on_a_line_share_one_signal(repo):
    analysis = analysis_of(repo.change({PATH: LENS}, {"a.py": "reserveStock(upsert())\n"}))
    assert [s.lens for s in analysis.signals if s.kind == "concurrency"] == ["qa-check-then-act, stock"]
    assert [lens.name for lens in analysis.lenses] == ["stock", "qa-check-then-act"]


def test_the_heaviest_signals_are_shown_and_each_gets_an_answer(repo):
    files = {f"ui/{number}.ts": f"useState({number})\n" for number in range(45)} | {"z.ts": "f(price)\n"}
    review = review_of(repo.change({"a.txt": "a"}, files))
    assert review.signals[0].kind == "money"
    assert (review.coverage.signals_shown, review.coverage.signals_disposed) == (40, 40)
    assert review.coverage.signals_not_shown == len(review.signals) - 40


def test_a_lens_is_read_from_the_base_and_gives_its_own_steps(repo):
    review = review_of(repo.change({PATH: LENS}, {PATH: "gone", "a.py": "def buy():\n    reserve_item()\n"}))
    assert [test.steps for test in review.what_to_test] == [["Order the last item from two carts."]]
    assert review.coverage.status == "complete"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("kind:", "knid:", "stock.md line 3: unknown key 'knid'. Did you mean 'kind'?"),
        ("---\nname", "name", "has no front matter"),
        (r"\\breserve\\b", "(reserve", "is not a regular expression"),
        (r"\\breserve\\b", "(a|aa)+$", "too slow"),
        (r"\\breserve\\b", "(a{60000}){60000}", "too large"),
        ("**/*.py", "{a,b}" * 30, "too many braces"),
    ],
)
def test_a_lens_that_cannot_be_used_is_reported(repo, monkeypatch, old, new, message):
    monkeypatch.setattr(patterns, "SECONDS_PER_PATTERN", 0.1)
    review = review_of(repo.change({PATH: LENS.replace(old, new)}, {"a.py": f"{'a' * 80}_(price)\n"}))
    [problem] = review.coverage.missing
    assert message in problem
    assert review.lenses == ["qa-money"]


def test_a_lens_saved_on_windows_reads_the_same(repo):
    saved = b"\xef\xbb\xbf\r\n" + LENS.replace("high", "High").replace("\n", " \r\n").encode()
    [lens] = analysis_of(repo.change({PATH: saved}, {"a.py": "reserve()\n"})).lenses
    clean = parse_lens(SourceText(PATH, LENS))
    assert (lens.severity_hint, lens.items("What to test")) == ("high", clean.items("What to test"))


def test_each_bundled_lens_says_when_to_flag_when_not_and_what_to_test():
    lenses = list(map(parse_lens, bundled_lenses()))
    assert len(lenses) >= 10
    for lens in lenses:
        assert all(map(lens.items, ("Flag when", "Keep quiet when", "What to test", "Expected", "Data")))


@given(
    st.sampled_from(["a.py", "a.ts", "a.sql", "a.yml", "a.html"]), st.text("a\"'`\\/*#-<>!{\n ", max_size=40)
)
def test_taking_out_comments_and_text_keeps_the_line_numbers(path, text):
    lines = lines_of(path, text)
    assert len(lines.plain) == len(lines.code) == text.count("\n") + 2
