import pytest

from tests.support.at_risk import at_risk, places

TYPE = "export interface CartProps {\n  total: number;\n  coupon: string;\n}\n"
MODELS = (
    "class Order(Base):\n    size = Column()\n    note = Column()\nclass Item(Base):\n    note = Column()\n"
)


@pytest.mark.parametrize(
    ("use", "is_stale"),
    [
        ('const cart: CartProps = { total: 1, coupon: "a" };', True),
        ("const carts: Partial<CartProps>[] = [{ coupon }];", True),
        ('function make(): CartProps { return { coupon: "a" }; }', True),
        ('render(<Cart coupon="a" />);', True),
        ('const cart = { coupon: "a" } as CartProps;', False),
        ('const cart: CartProps = { total: sum({ coupon: "a" }) };', False),
        ('const offer: Offer = { coupon: "a" };', False),
    ],
)
def test_a_field_that_a_type_lost(repo, facts, use, is_stale):
    before = {
        "cart.ts": TYPE,
        "offer.ts": "export type Offer = { coupon: string };\n",
        "cart.test.tsx": f'import type {{ CartProps }} from "./cart";\n{use}\n',
    }
    found = at_risk(repo, facts, before, {"cart.ts": TYPE.replace("  coupon: string;\n", "")})
    assert places(found) == [("cart.test.tsx", 2)] * is_stale


def test_a_field_that_moved_to_a_base_type(repo, facts):
    before = {
        "cart.ts": TYPE,
        "cart.test.ts": 'import { CartProps } from "./cart";\nconst a: CartProps = { coupon };\n',
    }
    after = {"cart.ts": "export interface CartProps extends Offer {\n  total: number;\n}\n"}
    assert at_risk(repo, facts, before, after) == []


@pytest.mark.parametrize(
    ("use", "is_stale"),
    [
        ("OrderFactory(note=1)", True),
        ("self.order.note", True),
        ("Item(note=1).note", False),
        ("a.note", False),
    ],
)
def test_a_field_that_another_model_has_too(repo, facts, use, is_stale):
    before = {"models.py": MODELS, "test_models.py": f"import models\ndef test_it(self):\n    {use}\n"}
    found = at_risk(repo, facts, before, {"models.py": MODELS.replace("    note = Column()\n", "", 1)})
    assert places(found) == [("test_models.py", 3)] * is_stale


@pytest.mark.parametrize(("now", "is_stale"), [("amount, fees=0", True), ("amount, **options", False)])
def test_a_keyword_that_a_function_no_longer_takes(repo, facts, now, is_stale):
    test = "from cards import pay\ndef test_it():\n    other(rebate=1)\n    pay(1, rebate=1)\n"
    before = {"cards.py": "def pay(amount, rebate=0): ...\n", "test_cards.py": test}
    found = at_risk(repo, facts, before, {"cards.py": f"def pay({now}): ...\n"})
    assert [(each.test_line, each.reason) for each in found] == [
        (4, "The test passes rebate, but pay no longer takes it.")
    ] * is_stale
