import pytest

from reviews.engine.areas import names
from reviews.engine.areas.build import MAX_AREAS
from tests.support.impact import impact_of


def page(component):
    return f'import {{ {component} }} from "../../ui/{component}";\nexport default () => <{component} />;\n'


def component(name, text):
    return f"export const {name} = () => <p>{text}</p>;\n"


def only_area(repo, facts, before, after):
    [area] = impact_of(repo, facts, before, after).areas
    return area


def test_the_owner_map_comes_first(repo, facts):
    config = "areas:\n  - {name: Paying, paths: [app/cart/], flows: [Pay by card], specs: [e2e/pay*]}\n"
    before = {
        ".localdost/review.yml": config,
        "app/cart/page.tsx": "a()\n",
        "e2e/pay.spec.ts": "test('a', f)\n",
    }
    area = only_area(repo, facts, before, {"app/cart/page.tsx": "b()\n"})
    assert (area.area, area.confidence, area.user_flows) == ("Paying", 0.95, ["Pay by card"])
    assert (area.routes, area.tests) == (["/cart"], ["e2e/pay.spec.ts"])


def test_a_chain_leads_from_the_file_through_the_route_to_the_test(repo, facts):
    spec = 'import { test } from "@playwright/test";\ntest("t", ({ page }) => page.goto("/cart"));\n'
    before = {
        "app/cart/page.tsx": page("Total"),
        "ui/Total.tsx": component("Total", "a"),
        "e2e/a.spec.ts": spec,
    }
    area = only_area(repo, facts, before, {"ui/Total.tsx": component("Total", "b")})
    assert (area.area, area.via, area.confidence) == ("Cart", ["spec_link", "component"], 0.75)
    assert area.chains == [["ui/Total.tsx", "app/cart/page.tsx", "/cart", "e2e/a.spec.ts"]]


def test_a_component_on_many_pages_is_its_own_area(repo, facts):
    before = {f"app/{name}/page.tsx": page("DatePicker") for name in ("aa", "bb", "cc")}
    before["ui/DatePicker.tsx"] = component("DatePicker", "a")
    area = only_area(repo, facts, before, {"ui/DatePicker.tsx": component("DatePicker", "b")})
    assert (area.area, area.confidence, area.routes) == ("Date picker", 0.7, ["/aa", "/bb", "/cc"])


@pytest.mark.parametrize("changed", ["views.py", "templates/shop/cart.html"])
def test_only_the_views_that_are_touched_give_routes(repo, facts, changed):
    before = {
        "urls.py": 'import views\nurlpatterns = [path("cart/", views.cart), path("help/", views.faq)]\n',
        "views.py": 'def cart(r):\n    return render(r, "shop/cart.html", one)\n\ndef faq(r): ...\n',
        "templates/shop/cart.html": "<p>one</p>\n",
    }
    area = only_area(repo, facts, before, {changed: before[changed].replace("one", "two")})
    assert (area.area, area.routes, area.confidence) == ("Cart", ["/cart/"], 0.8)


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("src/billing/tax/rate.go", "Billing"),
        ("apps/web/src/features/order-history/list.go", "Order history"),
        ("packages/emails/src/send.go", "Emails"),
        ("apps/web/src/lib/time_zones.go", "Time zones"),
        ("shop/migrations/0002_total.py", "Database"),
    ],
)
def test_paths_name_what_no_route_reaches(repo, facts, path, name):
    area = only_area(repo, facts, {path: "a = 1\n"}, {path: "a = 2\n"})
    assert (area.area, area.via, area.confidence) == (name, ["path"], 0.5)


def test_a_wide_change_has_few_areas_and_loses_no_file(repo, facts):
    after = {f"src/part{n}/code.go": "a\n" for n in range(20)} | {"main.go": "a\n"}
    impact = impact_of(repo, facts, {"README.md": "a\n"}, after | {"README.md": "b\n"})
    assert [area.id for area in impact.areas] == [f"a{n + 1}" for n in range(MAX_AREAS)]
    assert impact.unmapped == ["main.go"]
    assert {file for area in impact.areas for file in area.files} == set(after) - {"main.go"}


def test_one_letter_and_a_story_name_no_area():
    assert names.section("/g/:groupSlug/r/:slug") == "Group slug page"
    assert names.component_name("ui/DatePicker.stories.tsx", {"Default": "Default"}) == "Date picker"


def test_the_areas_of_one_file_keep_the_order_of_its_routes(repo, facts):
    sections = ["cart", "help", "orders", "returns"]
    routes = "".join(f"app.get('/{name}', show)\n" for name in sections)
    server = f"const express = require('express')\nconst app = express()\n{routes}"
    impact = impact_of(repo, facts, {"server.js": server}, {"server.js": server.replace("show", "render")})
    assert [area.area.lower() for area in impact.areas] == sections
