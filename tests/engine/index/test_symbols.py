import pytest

from tests.support.impact import impact_of

OLD_TS = "export const keep = 1;\nexport function total() { return 1 }\n"
NEW_TS = "export const keep = 1;\nexport function sum() { return 1 }\n"
OLD_PY = "keep = 1\ndef total():\n    return 1\n"
NEW_PY = "keep = 1\ndef add_up():\n    return 1\n"
SCRIPTS = {"cart.ts": OLD_TS, "index.ts": 'export * from "./cart";\n'}
PYTHON = {"shop/__init__.py": "", "shop/cart.py": OLD_PY}


def removed(repo, facts, before, after):
    names = impact_of(repo, facts, before, after).removed_names
    return [(each.name, each.file, each.line, [(use.file, use.line) for use in each.uses]) for each in names]


@pytest.mark.parametrize(
    ("user", "line"),
    [
        ('import { total } from "./cart";', 1),
        ('import {\n  total as price,\n} from "./index";', 2),
        ('import * as cart from "./index";\ncart.keep;\ncart.total();', 3),
        ('export { total } from "./cart";', 1),
        ('const { total } = await import("./cart");', 1),
    ],
)
def test_a_renamed_export_that_is_still_used(repo, facts, user, line):
    found = removed(repo, facts, SCRIPTS | {"user.ts": user}, {"cart.ts": NEW_TS})
    assert found == [("total", "cart.ts", 2, [("user.ts", line)])]


@pytest.mark.parametrize(
    ("user", "line"),
    [
        ("from shop.cart import keep, total as t\n", 1),
        ("from shop import cart\ncart.total()\n", 2),
        ("import shop.cart\nshop.cart.total()\n", 2),
        ("def later():\n    from shop.cart import total\n", 2),
        ('import shop.cart\n@patch("shop.cart.total")\ndef check(): ...\n', 2),
    ],
)
def test_a_renamed_python_name_that_is_still_used(repo, facts, user, line):
    [name] = impact_of(repo, facts, PYTHON | {"user.py": user}, {"shop/cart.py": NEW_PY}).removed_names
    assert (name.name, name.renamed_to, name.line) == ("total", "add_up", 2)
    assert [(use.file, use.line) for use in name.uses] == [("user.py", line)]


@pytest.mark.parametrize(
    "after",
    [
        {"cart.ts": NEW_TS, "user.ts": 'import { sum } from "./index";\n'},
        {"cart.ts": NEW_TS + 'export { total } from "./moved";\n', "moved.ts": OLD_TS},
        {"cart.ts": NEW_TS + 'export * from "a-package";\n'},
        {"cart.ts": NEW_TS + "export { sum as total };\n"},
        {"cart.ts": NEW_TS, "index.ts": 'export * from "./cart";\nexport const total = 1;\n'},
        {"cart.ts": None, "cart/index.ts": OLD_TS},
        {"cart.ts": None, ".gitignore": "/cart.ts\n"},
    ],
    ids=["updated", "re-exported", "unknown star", "alias", "barrel gives it", "folder", "now built"],
)
def test_a_name_that_can_still_be_had_is_not_reported(repo, facts, after):
    assert removed(repo, facts, SCRIPTS | {"user.ts": 'import { total } from "./index";\n'}, after) == []


@pytest.mark.parametrize(
    ("user", "module"),
    [
        ("try:\n    from shop.cart import total\nexcept ImportError:\n    pass\n", NEW_PY),
        ("from shop import cart\ndef f(cart):\n    return cart.total()\n", NEW_PY),
        ('from shop import cart\n# cart.total()\nx = "cart.total"\n', NEW_PY),
        ('from shop import cart\nif hasattr(cart, "total"):\n    cart.total()\n', NEW_PY),
        ("from shop.cart import total\n", NEW_PY + "def __getattr__(name): ...\n"),
        ("from shop.cart import total\n", NEW_PY + "if keep:\n    a, total = 1, 2\n"),
    ],
    ids=["guarded", "shadowed", "text", "asked", "computed", "conditional"],
)
def test_python_that_still_works_is_not_reported(repo, facts, user, module):
    assert removed(repo, facts, PYTHON | {"user.py": user}, {"shop/cart.py": module}) == []


def test_an_import_of_a_moved_file(repo, facts):
    before = {"cart.ts": OLD_TS, "user.ts": 'import { total } from "./cart";\n'}
    after = {"cart.ts": None, "basket.ts": OLD_TS}
    assert removed(repo, facts, before, after) == [("total", "basket.ts", 0, [("user.ts", 1)])]


def test_commonjs(repo, facts):
    before = {
        "a.js": "module.exports = {\n  one,\n  two,\n};\n",
        "b.js": 'const a = require("./a");\na.two();\n',
    }
    after = {"a.js": "module.exports = {\n  one,\n};\n"}
    assert removed(repo, facts, before, after) == [("two", "a.js", 2, [("b.js", 2)])]


def test_callers_are_followed_two_hops_back(repo, facts):
    before = SCRIPTS | {
        "pay.ts": 'import { total as t } from "./index";\nexport const pay = () => t();\n(t) => t();\n',
        "page.ts": 'import { pay } from "./pay";\nexport function submit() {\n  pay();\n}\n',
        "far.ts": 'import { submit } from "./page";\nsubmit();\n',
    }
    [symbol] = impact_of(
        repo, facts, before, {"cart.ts": OLD_TS.replace("return 1", "return 2")}
    ).changed_symbols
    assert (symbol.name, symbol.line) == ("total", 2)
    assert symbol.callers == (("pay.ts", 2, "pay", 1), ("page.ts", 3, "submit", 2))


def test_a_method_is_named_with_its_class(repo, facts):
    text = "class Cart:\n    def total(self):\n        return 1\n\n    def pay(self):\n        self.total()\n"
    [symbol] = impact_of(repo, facts, {"cart.py": text}, {"cart.py": text.replace("1", "2")}).changed_symbols
    assert (symbol.name, symbol.callers) == ("Cart.total", (("cart.py", 6, "Cart.pay", 1),))


MODEL = """\
class Order(models.Model):
    note = models.TextField()
    total = models.IntegerField()

    def save(self): ...

    def label(self):
        self.save()
        return self.total
"""


def test_a_model_field_that_is_still_used(repo, facts):
    user = "from models import Order\nOrder.objects.filter(total__gt=1)\nOrder(note='')\nother.total\n"
    after = "".join(
        line for line in MODEL.splitlines(True) if "Integer" not in line and "def save" not in line
    )
    found = removed(repo, facts, {"models.py": MODEL, "user.py": user}, {"models.py": after})
    assert found == [("Order.total", "models.py", 2, [("models.py", 7), ("user.py", 2)])]


@pytest.mark.parametrize(
    "after",
    [
        MODEL.replace("    total = models.IntegerField()\n", "").replace("models.Model", "Priced"),
        MODEL.replace("total = models.IntegerField()", "def load(self): self.total = 1"),
    ],
    ids=["inherited", "assigned"],
)
def test_a_member_that_may_come_from_elsewhere_is_not_reported(repo, facts, after):
    assert removed(repo, facts, {"models.py": MODEL}, {"models.py": after}) == []


def test_an_enum_member_that_is_still_used(repo, facts):
    before = {
        "plan.ts": "export enum Plan {\n  Free,\n  Pro = 2,\n}\n",
        "user.ts": 'import { Plan } from "./plan";\nuse(Plan.Free);\nuse(Plan.Pro);\n',
    }
    after = {"plan.ts": "export enum Plan {\n  Free,\n}\n"}
    assert removed(repo, facts, before, after) == [("Plan.Pro", "plan.ts", 2, [("user.ts", 3)])]


def test_a_deleted_module_whose_user_is_starred_by_the_package(repo, facts):
    before = PYTHON | {
        "shop/__init__.py": "from .views import *\n",
        "shop/views.py": "from shop import cart\n",
    }
    assert removed(repo, facts, before, {"shop/cart.py": None}) == [
        ("cart", "shop/cart.py", 0, [("shop/views.py", 1)])
    ]


def test_a_very_long_expression_is_read(repo, facts):
    text = "export const text = " + " + ".join(['"a"'] * 990) + ";\n"
    [symbol] = impact_of(repo, facts, {"a.ts": text}, {"a.ts": text.replace("a", "b", 1)}).changed_symbols
    assert symbol.name == "text"
