import json

import pytest

from reviews.engine.config.cached import AreaSpecs
from reviews.engine.selection.affected import find_affected
from reviews.engine.selection.narrow import MAX_SOURCES


@pytest.fixture
def select(repo, facts):
    def run(before, after, **settings):
        return {
            test.path: test for test in find_affected(repo.change(before, after), facts, **settings).tests
        }

    return run


def test_a_test_carries_the_chain_from_the_changed_file(select):
    files = {"tax.ts": "export const t = 1", "cart.ts": "import {t} from './tax'", "other.test.ts": ""}
    tests = select(files | {"buy.test.ts": "import './cart'"}, {"tax.ts": "export const t = 2"})
    assert [test.via for test in tests.values()] == [("tax.ts", "cart.ts", "buy.test.ts")]


def test_the_walk_has_no_depth_limit_and_ends_in_a_cycle(select):
    files = {f"m{n}.py": f"import m{n - 1}" for n in range(1, 30)} | {"m0.py": "import m29"}
    assert list(select(files | {"tests/test_far.py": "import m29"}, {"m0.py": "import m29\nX = 1"})) == [
        "tests/test_far.py"
    ]


BARREL = {
    "kit/a.ts": "export const a = 1\nexport const old = 1",
    "kit/b.ts": "export const b = 1",
    "kit/index.ts": "export * from './a'\nexport { b as bee } from './b'",
    "a.test.ts": "import { a } from './kit'",
    "old.test.ts": "import { old } from './kit'",
    "b.test.ts": "import { bee } from './kit'",
    "all.test.ts": "import * as kit from './kit'",
}
SHOP = {
    "manage.py": "",
    "shop/__init__.py": "",
    "shop/settings.py": "ROOT_URLCONF = 'shop.urls'\nMIDDLEWARE = ['shop.guard.Guard']",
    "shop/guard.py": "class Guard: pass",
    "shop/urls.py": """
        from django.urls import path
        from shop import cart, help
        urlpatterns = [
            path("cart/", cart.show, name="cart"),
            path("help/", help.show, name="help"),
        ]
    """,
    "shop/cart.py": "def show(request):\n    return render(request, 'cart.html')",
    "shop/help.py": "def show(request):\n    return render(request, 'help.html')",
    "templates/cart.html": "{% include 'row.html' %}<script src=\"{% static 'cart.js' %}\">",
    "templates/row.html": "Total",
    "templates/help.html": "<a href=\"{% url 'cart' %}\">",
    "static/cart.js": "",
    "tests/test_buy.py": "def test_it(client):\n    client.get(reverse('cart'))",
    "tests/test_faq.py": "def test_it(client):\n    client.get('/help/')",
    "tests/test_sum.py": "def test_it():\n    assert 1",
}
NEXT = {
    "package.json": json.dumps({"dependencies": {"next": "15"}}),
    "locales/en.json": '{\n  "pay": "Pay now",\n  "faq": "Questions"\n}',
    "i18n.ts": "import en from './locales/en.json'",
    "app/cart/page.tsx": "import '../../i18n'\nexport default () => t('pay')",
    "app/help/page.tsx": "import '../../i18n'\nexport default () => t('faq')",
    "app/done/page.tsx": "export default () =>\n<p>Thank you</p>",
    "app/api/pay/route.ts": "export const POST = 1",
    "e2e/cart-page.ts": "export const open = (page) => page.goto('/cart')",
    "e2e/buy.spec.ts": "import {open} from './cart-page'\npage.getByText('Thank you')",
    "e2e/faq.spec.ts": "page.goto('/help')",
}
JEST = {
    "web/package.json": "{}",
    "web/jest.config.js": "module.exports = {setupFilesAfterEnv: ['<rootDir>/boot.js']}",
    "web/boot.js": "require('./clock')",
    "web/clock.js": "",
    "web/a.test.js": "",
    "web/deep/b.test.js": "",
    "other/c.test.js": "",
    "tests/api/conftest.py": "",
    "tests/api/test_a.py": "",
    "tests/test_b.py": "",
}
PAID = {
    "locales/en.json": '{"paid": "Paid"}',
    "i18n.ts": "import en from './locales/en.json'",
    "a.test.ts": "import './i18n'",
}
WEB = "web/a.test.js web/deep/b.test.js"
CASES = {
    "types lead nowhere": (
        {
            "row.ts": "",
            "a.ts": "import type { Row } from './row'",
            "b.ts": "import { type Row, load } from './row'",
            "x.test.ts": "import './a'",
            "y.test.ts": "import './b'",
        },
        {"row.ts": "1"},
        "y.test.ts",
    ),
    "a deleted file": (BARREL, {"kit/b.ts": None}, "a.test.ts b.test.ts old.test.ts all.test.ts"),
    "a renamed file": (
        {"a.py": "x = 1", "tests/test_x.py": "import a"},
        {"a.py": None, "b.py": "x = 1"},
        "tests/test_x.py",
    ),
    "a deleted test": (BARREL, {"a.test.ts": None}, ""),
    "an included template": (SHOP, {"templates/row.html": "Sum"}, "tests/test_buy.py"),
    "a script that no client loads": (SHOP, {"static/cart.js": "1"}, ""),
    "middleware": (
        SHOP,
        {"shop/guard.py": "class Guard: x = 1"},
        "tests/test_buy.py tests/test_faq.py tests/test_sum.py",
    ),
    "settings": (
        SHOP,
        {"shop/settings.py": "MIDDLEWARE = []"},
        "tests/test_buy.py tests/test_faq.py tests/test_sum.py",
    ),
    "a template found by convention": (
        SHOP,
        {"templates/404.html": "Gone"},
        "tests/test_buy.py tests/test_faq.py",
    ),
    "a renamed route": (
        SHOP,
        {"shop/urls.py": SHOP["shop/urls.py"].replace('name="cart"', 'name="basket"')},
        "tests/test_buy.py tests/test_faq.py",
    ),
    "a page, through its page object": (NEXT, {"app/cart/page.tsx": "export default 1"}, "e2e/buy.spec.ts"),
    "a moved page": (
        NEXT,
        {"app/help/page.tsx": None, "app/faq/page.tsx": NEXT["app/help/page.tsx"]},
        "e2e/faq.spec.ts",
    ),
    "a reworded message": (
        NEXT,
        {"locales/en.json": NEXT["locales/en.json"].replace("Questions", "Help")},
        "e2e/faq.spec.ts",
    ),
    "a removed message whose key may be computed": (PAID, {"locales/en.json": "{}"}, "a.test.ts"),
    "a message that is removed with its use": (
        PAID | {"bill.ts": "t('paid')"},
        {"locales/en.json": "{}", "bill.ts": ""},
        "",
    ),
    "a page reached by clicking": (
        NEXT,
        {"app/done/page.tsx": "export default () =>\n<p>Thanks</p>"},
        "e2e/buy.spec.ts",
    ),
    "an endpoint that pages may call": (
        NEXT,
        {"app/api/pay/route.ts": "export const POST = 2"},
        "e2e/buy.spec.ts e2e/faq.spec.ts",
    ),
    "what a setup file imports": (JEST, {"web/clock.js": "1"}, WEB),
    "a manifest": (JEST, {"web/package.json": '{"type": "module"}'}, WEB),
    "a lockfile": (JEST, {"pnpm-lock.yaml": "1"}, f"{WEB} other/c.test.js"),
    "a runner config": (JEST, {"web/jest.config.js": "module.exports = {}"}, WEB),
    "conftest": (JEST, {"tests/api/conftest.py": "X = 1"}, "tests/api/test_a.py"),
    "requirements": (JEST, {"requirements.txt": "django"}, "tests/api/test_a.py tests/test_b.py"),
    "a removed template that code named": (
        SHOP,
        {"templates/help.html": None, "shop/help.py": "def show(request):\n    return 1"},
        "tests/test_faq.py",
    ),
    "docs": (JEST, {"README.md": "Hello"}, ""),
    "an import that may mean the changed file": (
        {"lib/tax.ts": "", "a.test.ts": "import '~shared/tax'", "b.test.ts": "import '~shared/other'"},
        {"lib/tax.ts": "1"},
        "a.test.ts",
    ),
    "a test in the same folder, in another language": (
        {"pay/fee.rb": "", "pay/sum_test.rb": "", "spec/fee_use_spec.rb": "Fee.new", "spec/user_spec.rb": ""},
        {"pay/fee.rb": "1"},
        "pay/sum_test.rb spec/fee_use_spec.rb",
    ),
    "test data that a test names": (
        {"tests/data/a.csv": "", "tests/test_x.py": "load('a.csv')", "tests/test_y.py": ""},
        {"tests/data/a.csv": "1"},
        "tests/test_x.py",
    ),
    "test data that no test names": (
        {"api/tests/data/a.csv": "", "api/tests/test_x.py": "", "web/tests/test_y.py": ""},
        {"api/tests/data/a.csv": "1"},
        "api/tests/test_x.py",
    ),
    "a page that a client is redirected to": (
        SHOP
        | {
            "shop/help.py": "def show(request):\n    return redirect('cart')",
            "tests/test_on.py": "def test_it(client):\n    client.get('/help/', follow=True)",
        },
        {"templates/row.html": "Sum"},
        "tests/test_buy.py tests/test_on.py",
    ),
    "a reworded gettext entry": (
        SHOP | {"locale/de/django.po": '#: templates/row.html:1\nmsgid "Total"\nmsgstr "Summe"\n'},
        {"locale/de/django.po": '#: templates/row.html:1\nmsgid "Total"\nmsgstr "Gesamt"\n'},
        "tests/test_buy.py",
    ),
    "the shell around a router's pages": (
        {
            "package.json": json.dumps({"dependencies": {"react-router-dom": "6"}}),
            "src/main.tsx": "import './app'\nimport './theme'",
            "src/theme.ts": "",
            "src/cart.tsx": "export default () => <p />",
            "src/help.tsx": "import './theme'\nexport default () => <p />",
            "src/app.tsx": """
                import { Route } from 'react-router-dom'
                import Cart from './cart'
                import Help from './help'
                export default () => <>
                  <Route path="/cart" element={<Cart />} />
                  <Route path="/help" element={<Help />} />
                </>
            """,
            "e2e/buy.spec.ts": "page.goto('/cart')",
            "e2e/faq.spec.ts": "page.goto('/help')",
        },
        {"src/theme.ts": "export const dark = 1"},
        "e2e/buy.spec.ts e2e/faq.spec.ts",
    ),
    "another language": (
        {"app/line_item.rb": "", "spec/cart_spec.rb": "LineItem.new", "spec/user_spec.rb": "User.new"},
        {"app/line_item.rb": "1"},
        "spec/cart_spec.rb",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_selects(select, name):
    before, after, expected = CASES[name]
    tests = select(before, after)
    assert sorted(tests) == sorted(expected.split())
    for path, test in tests.items():
        assert (test.via[0] in after, test.via[-1], bool(test.reason)) == (True, path, True)


def test_a_visit_names_the_route_and_the_helper(select):
    test = select(NEXT, {"app/cart/page.tsx": "export default 1"})["e2e/buy.spec.ts"]
    assert test.via == ("app/cart/page.tsx", "/cart", "e2e/cart-page.ts", "e2e/buy.spec.ts")
    assert (test.confidence, test.reason) == (0.8, "visits /cart")


def test_the_owner_map_adds_specs_and_ignores_paths(select):
    files = {"pay/a.ts": "", "old/b.ts": "", "x.test.ts": "", "y.test.ts": "import './old/b'"}
    areas = [AreaSpecs("Paying", ["pay/"], ["x.*"])]
    tests = select(files, {"pay/a.ts": "1", "old/b.ts": "1"}, areas=areas, ignore=["old/"])
    assert {path: test.confidence for path, test in tests.items()} == {"x.test.ts": 0.95}


MODELS = """
RATE = 2

def tax():
    return RATE

class Cart:
    def __init__(self):
        self.items = []

    def total(self):
        return tax()

@receiver(saved)
def audit():
    return 1
"""
HUB = {
    "models.py": MODELS,
    "tests/test_total.py": "from models import Cart\ndef test_it():\n    Cart().total()",
    "tests/test_rate.py": "import models\ndef test_it():\n    models.tax()",
} | {f"tests/test_{n}.py": "from models import Cart\ndef test_it():\n    tax = Cart()" for n in range(20)}


@pytest.mark.parametrize(
    ("old", "new", "selected"),
    [
        ("RATE = 2", "RATE = 3", 2),
        ("return tax()", "return 0", 1),
        ("items = []", "items = ()", 21),
        ("return 1", "return 2", 22),
        ("RATE = 2", "RATE = 2\nprint()", 22),
        ("RATE = 2", "RATE = 2\nUNUSED = 1", 22),
    ],
)
def test_a_large_selection_is_narrowed_to_the_users_of_the_edited_definition(select, old, new, selected):
    tests = select(HUB, {"models.py": MODELS.replace(old, new)})
    assert "tests/test_total.py" in tests
    assert len(tests) == selected


def test_scripts_are_narrowed_too(select):
    text = "const rate = 1\nexport const tax = () => add(...rate)\nexport default function sum() {}\n"
    files = {f"{n}.test.ts": "import sum from './lib'\nsum()" for n in range(20)}
    files |= {"lib.ts": text, "t.test.ts": "import { tax as vat } from './lib'\nvat()"}
    assert list(select(files, {"lib.ts": text.replace("= 1", "= 2")})) == ["t.test.ts"]


def test_narrowing_passes_a_private_name_through_nested_barrels(select):
    text = "const rate = 1\nexport const tax = () => rate\nexport const sum = () => 0\n"
    files = {f"{n}.test.ts": "import { sum } from './lib'\nsum()" for n in range(20)}
    files |= {
        "lib.ts": text,
        "inner.ts": "export * from './lib'",
        "outer.ts": "export { rate } from './inner'",
    }
    files["t.test.ts"] = "import { tax } from './inner'\ntax()"
    assert list(select(files, {"lib.ts": text.replace("= 1", "= 2")})) == ["t.test.ts"]


TYPED = "import { App } from './app'\nexport interface State {\n  app: App\n}\nexport const zero = 0\n"


@pytest.mark.parametrize(
    ("types", "selected"),
    [
        (TYPED, 1),
        (f"{TYPED}type A = 1\n;[App].forEach(start)\n", 21),
        (TYPED.replace("export i", "gql`\ni") + "`", 21),
    ],
)
def test_a_name_that_only_a_type_mentions_leads_nowhere(select, types, selected):
    files = {f"{n}.test.ts": "import { State, zero } from './types'\nuse(zero as State)" for n in range(20)}
    files |= {
        "app.ts": "export class App {}",
        "types.ts": types,
        "t.test.ts": "import { App } from './app'\nnew App()",
    }
    assert len(select(files, {"app.ts": "export class App { x = 1 }"})) == selected


@pytest.mark.parametrize(
    ("fixture", "edit", "is_selected"),
    [("request", {}, False), ("request, cart", {}, True), ("request", {"lib/price.ts": "1"}, True)],
)
def test_a_spec_that_only_calls_an_api_renders_no_component(select, fixture, edit, is_selected):
    spec = (
        f"import {{ test }} from '@playwright/test'\ntest('a', async ({{ {fixture} }}) => request.get(url))"
    )
    tests = select(NEXT | {"e2e/api.spec.ts": spec}, {"app/cart/page.tsx": "export default 1"} | edit)
    assert ("e2e/api.spec.ts" in tests) == is_selected


def test_a_browser_test_that_opens_no_known_page_may_reach_any(select):
    spec = "import { test } from '@playwright/test'\ntest('a', async ({ page }) => page.goto(url))"
    tests = select(NEXT | {"e2e/any.spec.ts": spec}, {"app/cart/page.tsx": "export default 1"})
    assert tests["e2e/any.spec.ts"].confidence == 0.4


@pytest.mark.parametrize(
    ("page", "is_selected"), [("app/orders/[id]/page.tsx", True), ("app/cart/page.tsx", False)]
)
def test_an_address_learnt_at_run_time_may_be_any_page_with_an_id(select, page, is_selected):
    files = NEXT | {
        "app/orders/[id]/page.tsx": "",
        "e2e/order.spec.ts": "page.goto('/orders/1')",
        "e2e/share.spec.ts": "page.goto('/help')\nconst link = await copyLink()\npage.goto(link)",
    }
    assert ("e2e/share.spec.ts" in select(files, {page: "export default 1"})) == is_selected


PYTHON_BARREL = {
    "kit/__init__.py": "from .a import one\nfrom .b import two",
    "kit/a.py": "one = 1",
    "kit/b.py": "two = 2",
    "tests/test_a.py": "from kit import one",
} | {f"tests/test_{n}.py": "from kit import two" for n in range(6)}
WIDELY_USED = BARREL | {f"{n}.test.ts": BARREL["a.test.ts"] for n in range(6)}


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (WIDELY_USED, {"kit/b.ts": "export const b = 2"}, "all.test.ts b.test.ts"),
        (WIDELY_USED, {"kit/a.ts": "export const a = 1"}, "all.test.ts old.test.ts"),
        (PYTHON_BARREL, {"kit/a.py": "one = 0"}, "tests/test_a.py"),
    ],
)
def test_narrowing_passes_only_the_changed_names_through_a_barrel(select, before, after, expected):
    assert sorted(select(before, after)) == expected.split()


def test_narrowing_follows_a_module_that_is_reached_through_its_package(select):
    inbox = "class Inbox: pass\ndef receive():\n    return 1\n"
    files = {f"tests/test_{n}.py": "import views\ndef test_it():\n    views.Inbox()" for n in range(20)}
    files |= {
        "views/__init__.py": "from .inbox import Inbox",
        "views/inbox.py": inbox,
        "tests/test_direct.py": "from views.inbox import receive\ndef test_it():\n    receive()",
        "tests/test_dotted.py": "import views\ndef test_it():\n    views.inbox.receive()",
    }
    assert sorted(select(files, {"views/inbox.py": inbox.replace("1", "2")})) == [
        "tests/test_direct.py",
        "tests/test_dotted.py",
    ]


INBOX = "def receive():\n    return 1\n\ndef send():\n    return 0\n"
PACKAGED = {
    "views/__init__.py": "from .inbox import send",
    "views/inbox.py": INBOX,
    "tests/test_direct.py": "from views.inbox import receive\nreceive()",
} | {f"tests/test_{n}.py": "import views\nviews.inbox.send()" for n in range(20)}


@pytest.mark.parametrize(
    "user",
    [
        {"tests/test_user.py": "import views\nviews.inbox.receive()"},
        {"tests/test_user.py": "import views\nbox = views.inbox\ndef test_it():\n    box.receive()"},
        {"tests/test_user.py": "import kit\nkit.inbox.receive()", "kit/__init__.py": "from views import *"},
        {
            "tests/test_user.py": "from views import app\napp()",
            "views/__init__.py": "from . import inbox\ndef app():\n    register(inbox)",
        },
    ],
)
def test_a_package_passes_on_only_the_edited_name_of_its_module(select, user):
    tests = select(PACKAGED | user, {"views/inbox.py": INBOX.replace("1", "2")})
    assert sorted(tests) == ["tests/test_direct.py", "tests/test_user.py"]


def test_a_new_name_does_not_reach_the_users_of_its_module(select):
    edited = INBOX.replace("1", "2") + "LIMIT = 5\n"
    assert list(select(PACKAGED, {"views/inbox.py": edited})) == ["tests/test_direct.py"]


@pytest.mark.parametrize(("callers", "selected"), [(MAX_SOURCES - 1, 2), (MAX_SOURCES + 1, 22)])
def test_an_edit_that_spreads_through_too_many_files_is_followed_by_files(select, callers, selected):
    caller = "from models import Cart\ndef bill():\n    Cart().total()"
    files = HUB | {f"bill_{n}.py": caller for n in range(callers)}
    assert len(select(files, {"models.py": MODELS.replace("RATE = 2", "RATE = 3")})) == selected


def test_any_number_of_tests_may_call_a_narrowed_method(select):
    callers = {f"tests/test_sum_{n}.py": HUB["tests/test_total.py"] for n in range(MAX_SOURCES + 1)}
    tests = select(HUB | callers, {"models.py": MODELS.replace("return tax()", "return 0")})
    assert tests.keys() == {*callers, "tests/test_total.py"}


def test_a_method_that_only_a_comment_names_counts_as_never_called(select):
    files = HUB | {"tests/test_total.py": "from models import Cart\n# Cart().total()\nCart()"}
    assert len(select(files, {"models.py": MODELS.replace("return tax()", "return 0")})) == 21


def test_a_narrowed_test_shows_its_shortest_way(select):
    files = HUB | {
        "bill.py": "from models import tax\ndef bill():\n    tax()",
        "tests/test_rate.py": "from bill import bill\nfrom models import tax\nbill(), tax()",
    }
    tests = select(files, {"models.py": MODELS.replace("RATE = 2", "RATE = 3")})
    assert tests["tests/test_rate.py"].via == ("models.py", "tests/test_rate.py")


def test_a_story_that_loads_the_router_runs_on_no_route(select):
    files = {
        "src/routes.tsx": 'import "react-router"; import Cart from "./cart";\n'
        'export default <Route path="/cart" element={<Cart />} />',
        "src/cart.tsx": "export default 1",
        "e2e/buy.spec.ts": 'test("buys", ({ page }) => page.goto("/cart"))',
    }
    assert not select(files, {"src/menu.stories.tsx": 'import "./routes"'})


def test_narrowing_passes_on_names_that_a_bare_statement_defines(select):
    text = "if FAST:\n    def total():\n        return 1\n\ndef other():\n    return 0\n"
    files = {"shop/sums.py": text, "shop/__init__.py": "from .sums import *\n"}
    files |= {f"tests/test_{n}.py": "from shop import other\nother()" for n in range(6)}
    files["tests/test_pay.py"] = "from shop import total\ntotal()"
    assert "tests/test_pay.py" in select(files, {"shop/sums.py": text.replace("return 1", "return 2")})


def test_a_line_with_many_message_keys_loses_them_all(select):
    keys = [f"key{number:03}" for number in range(150)]
    files = {
        "locales/en.json": json.dumps({key: f"Text of {key}" for key in keys}),
        "menu.tsx": "".join(f't("{key}");' for key in keys),
        "e2e/menu.spec.ts": 'test("opens", ({ page }) => page.getByText("Text of key149"))',
    }
    assert select(files, {"menu.tsx": ""})["e2e/menu.spec.ts"].reason == 'looks for "text of key149"'


def test_any_nuxt_page_may_show_a_component_that_it_does_not_import(select):
    files = {"nuxt.config.ts": "", "components/Price.vue": "1", "pages/cart.vue": "1", "pages/shop.vue": "1"}
    files |= {f"e2e/{page}.spec.ts": f'page.goto("/{page}")' for page in ("cart", "shop")}
    tests = select(files, {"pages/cart.vue": "2", "components/Price.vue": "2"})
    assert tests["e2e/shop.spec.ts"].via == ("components/Price.vue", "e2e/shop.spec.ts")
