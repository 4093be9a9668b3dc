import pytest

from reviews.engine.languages.bindings import read_module
from reviews.engine.languages.definitions import read_definitions
from reviews.engine.languages.uses import member_uses, references

PYTHON = """\
LIMIT, (low, *rest) = settings()

class Cart(Base):
    size: int = 0

    @cached
    def total(self, fee, *more, tax=0):
        return [each for each in more]
"""
SCRIPT = """\
export const { a, b: [c] } = load();
export class Cart {
  total(fee: number, { tax }: Options) {
    return items.map((each) => each);
  }
}
module.exports = { pay() {} };
"""


@pytest.mark.parametrize(
    ("path", "text", "symbols", "parameters"),
    [
        ("a.py", PYTHON, ["LIMIT", "low", "rest", "Cart.total", "Cart"], ["self", "fee", "more", "tax"]),
        ("a.ts", SCRIPT, ["a", "c", "Cart.total", "Cart", "default"], ["fee", "tax"]),
    ],
)
def test_symbols_and_parameters(path, text, symbols, parameters):
    defined = read_definitions(path, text)
    assert [each.full_name for each in defined.symbols] == symbols
    assert [each.name for each in defined.named("total")[0].parameters] == parameters


def test_a_decorator_belongs_to_its_symbol():
    defined = read_definitions("a.py", PYTHON)
    assert [defined.symbol_at(line) for line in (2, 4, 6, 8)] == ["", "Cart", "Cart.total", "Cart.total"]


@pytest.mark.parametrize(
    ("text", "imports", "exports"),
    [
        ('import a, { default as b, c } from "./x";', ["default", "default", "c"], []),
        ('import a = require("./x");', ["*"], []),
        ('export * as default from "./x";', ["*"], ["default"]),
        ('export { default, a as b } from "./x";', ["default", "a"], ["default", "b"]),
        ("export default function page() {}\nfunction hidden() {}", [], ["default"]),
        ("const a = 1;\nexport { a as default };\nexport type B = 1;", [], ["B", "default"]),
        ("export declare const a: number;\nexport namespace N { export const b = 1 }", [], ["a", "N"]),
    ],
)
def test_what_a_script_imports_and_exports(text, imports, exports):
    module = read_module("a.ts", text)
    assert ([name for _, _, name, _ in module.imports], list(module.exports)) == (imports, exports)
    assert not module.is_open


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.ts", "export = thing;"),
        ("a.js", "Object.assign(exports, all);"),
        ("a.py", "def ("),
        ("a.rb", "A = 1"),
    ],
)
def test_a_module_whose_names_cannot_be_listed_is_open(path, text):
    assert read_module(path, text).is_open


def test_labels_and_shadowed_names_are_no_references():
    text = "import cart\nf(cart=1)\nx.cart\ndef g(cart): cart.a\ncart.b.c()\n"
    assert list(references("a.py", text, "cart")) == [(5, ["b", "c"])]


def test_the_roles_of_a_member():
    text = "class A:\n  def f(self):\n    self.n\n    b.n = c.d.n\n    e(n=1)\n    patch('m.n')\n"
    assert [(use.role, use.context) for use in member_uses("a.py", text, {"n"})] == [
        ("own", "A"),
        ("assigned", "b"),
        ("attribute", "c.d"),
        ("keyword", "e"),
        ("patched", ""),
    ]


def test_a_function_starts_below_its_decorators():
    defined = read_definitions("a.py", PYTHON)
    assert defined.function_at(6) is None
    assert defined.function_at(7).full_name == "Cart.total"
