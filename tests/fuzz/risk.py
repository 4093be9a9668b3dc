"""The readers of tests, of source files and of catalogues, and the matchers that join them."""

from contextlib import suppress

from reviews.engine.change import decode
from reviews.engine.deadline import UndecidedError
from reviews.engine.index.catalogues import read_messages
from reviews.engine.index.inventory.visits import find_visits
from reviews.engine.languages.bindings import read_module
from reviews.engine.languages.definitions import read_definitions
from reviews.engine.languages.expectations.reader import TestReader
from reviews.engine.languages.expectations.selectors import is_selector, read_markup, read_selector
from reviews.engine.languages.markup.html import SourceValue
from reviews.engine.languages.uses import member_uses, references
from reviews.engine.languages.values import read_values
from reviews.engine.stale_tests.matching import gives, replaces
from reviews.engine.stale_tests.translations import message_values
from tests.fuzz.run import Target

VALUES = [SourceValue("text", "Pay \0 now", 1, 1), SourceValue("attribute", "a-b \0", 1, 1, "class", tag="a")]


def compare(wanted):
    for item in VALUES:
        with suppress(UndecidedError):
            gives(item, wanted)
            replaces(item, VALUES[0], wanted)


def read_test(content):
    text = decode(content)
    assert all(0 <= offset < len(text) for _, offset in find_visits(text))
    with suppress(UndecidedError):
        reader = TestReader("test_a.py" if text.startswith("#") else "a.test.tsx", text, {})
        found = reader.expected(lambda literal: True, ["total"])
        for expected in found:
            assert 1 <= expected.line <= text.count("\n") + 1
            compare(expected.wanted)
        for expected in found[:1]:
            title = reader.title_at(expected.line)
            assert {reader.title_at(each.line) for each in reader.around(expected)} <= {title}
        list(reader.given("pay"))


def read_text(content):
    text = decode(content)
    items = [item for path in ("a.html", "a.svelte", "a.go", "a.prisma") for item in read_values(path, text)]
    for ending in ("json", "yml", "po", "ftl", "ts"):
        items += message_values(read_messages(f"en.{ending}", text) or ())
    for item in items:
        assert 1 <= item.line <= item.last_line <= text.count("\n") + 1
    is_selector(text, likely=True)
    for wanted in [*read_selector(text), *(wanted for wanted, _ in read_markup(text))][:5]:
        compare(wanted)


def read_source(content):
    text = decode(content)
    path = "a.py" if text.startswith("#") else "a.tsx"
    lines = [item.line for item in read_values(path, text)]
    lines += [line for *_, line in read_module(path, text).imports]
    assert all(1 <= line <= text.count("\n") + 1 for line in lines)
    read_definitions(path, text).symbol_at(1)
    list(member_uses(path, text))
    list(references(path, text, "total"))


TARGETS = {
    "tests": Target(
        read_test,
        [
            b'it.each([["a", "Pay now"]])("pays", (a, b) => page.getByRole("link", { name: b }));',
            b'const ids = { pay: "a-b" };\ntest("x", () => { cy.get(`a.${x} > #b`).should("have.attr", /P/i);'
            b"\nconst { total } = body; [`a`].forEach((x) => expect(res.total).toBe(x));\ngoto('/a') })",
            b'#\n@pytest.mark.parametrize("a, b", [(1, _("Pay %s") % 1)])\ndef test(a, b):\n    assert b in r'
            b'\n    self.assertContains(r["total"], """<a class="b">\nPay</a>""")\n    reverse("cart")',
        ],
    ),
    "texts": Target(
        read_text,
        [
            b'<a :class="{b: c}" id=d>{% if a %}Pay {{ "b" }}<!-- c --></a><script>"x"</script>{#if a}',
            b'en:\n  cart_one: >\n    Pay\n  n: "{n, plural, one {# item} other {# items}}"\n',
            b'msgid "pay"\nmsgstr ""\n"Pay \\u00e9"\n',
            b"# a\npay = Pay { $n }\n  now\n",
            b"a.b[data-c^='d']:has-text('Pay') >> text=/now/i",
        ],
    ),
    "sources": Target(
        read_source,
        [
            b'import a, * as b from "./a";\nexport { c as d } from "./c";\nexport * as e from "./e";\n'
            b'export const total = () => <a className="b">Pay {" "}{total}`${a}`</a>;\nenum A { b = "c" }',
            b'const { a } = require("./a"); module.exports = { a, total: "<b>c</b>" }; import x = y.z;',
            b'#\nfrom . import a as b, c\nclass A(Schema):\n    total: int = f"{b}" "c"\n    def f(self):\n'
            b'        d["e"] = log.info("f", total=total)\n',
        ],
    ),
}
