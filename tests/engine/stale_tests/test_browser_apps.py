import pytest

from tests.support.at_risk import NEXT_APP, at_risk, component, places, playwright

PAGE, SPEC = "app/cart/page.tsx", "e2e/cart.spec.ts"
CLICK = 'await page.getByText("Pay now").click();'
SHOP = {**NEXT_APP, PAGE: component("<button>Pay now</button>"), SPEC: playwright(CLICK)}
REWORDED = {PAGE: component("<button>Check out</button>")}


def test_a_page_object_is_named_with_the_specs_that_use_it(repo, facts):
    tests = {
        "e2e/cart-page.ts": f"export async function pay(page) {{\n  {CLICK}\n}}\n",
        SPEC: 'import { pay } from "./cart-page";\n' + playwright("await pay(page);"),
        "e2e/home.spec.ts": playwright(address="/"),
    }
    [found] = at_risk(repo, facts, SHOP | tests, REWORDED)
    assert (found.path, found.test_line, found.title, found.specs) == ("e2e/cart-page.ts", 2, None, [SPEC])


def test_a_test_that_the_change_updated_is_not_named(repo, facts):
    assert (
        at_risk(repo, facts, SHOP, REWORDED | {SPEC: playwright(CLICK.replace("Pay now", "Check out"))}) == []
    )


def test_a_line_that_the_update_forgot_is_named(repo, facts):
    half_updated = playwright(CLICK.replace("Pay now", "Check out"), CLICK)
    found = at_risk(repo, facts, SHOP | {SPEC: playwright(CLICK, CLICK)}, REWORDED | {SPEC: half_updated})
    assert places(found) == [(SPEC, 5)]


def test_text_that_moved_to_another_component_is_still_there(repo, facts):
    moved = {
        PAGE: component("<Pay />", imports='import Pay from "./pay";'),
        "app/cart/pay.tsx": component("<button type='submit'>Pay now</button>", "Pay"),
    }
    assert at_risk(repo, facts, SHOP, moved) == []


def test_text_that_an_existing_part_now_gives_is_still_there(repo, facts):
    part = {"ui/pay.tsx": component("<button>Pay now</button>", "Pay")}
    after = {PAGE: component("<Pay />", imports='import Pay from "../../ui/pay";')}
    assert at_risk(repo, facts, SHOP | part, after) == []


@pytest.mark.parametrize(("changed", "expected"), [(PAGE, [(SPEC, 6)]), ("app/profile/page.tsx", [])])
def test_a_common_word_counts_only_on_the_screen_that_the_test_is_on(repo, facts, changed, expected):
    forms = {
        PAGE: "<form><label>Card number</label><label>Expiry</label><button>Save</button></form>",
        "app/profile/page.tsx": "<form><label>Nickname</label><button>Save</button></form>",
    }
    spec = playwright(
        'await page.getByLabel("Card number").fill("4242");',
        'await page.getByLabel("Expiry").fill("12/30");',
        'await page.getByRole("button", { name: "Save" }).click();',
    )
    before = {**NEXT_APP, SPEC: spec} | {path: component(form) for path, form in forms.items()}
    after = {changed: component(forms[changed].replace("Save", "Apply"))}
    assert places(at_risk(repo, facts, before, after)) == expected


def test_a_file_with_a_byte_order_mark_and_crlf_gives_the_same_line(repo, facts):
    saved = b"\xef\xbb\xbf" + playwright(CLICK).replace("\n", "\r\n").encode()
    assert places(at_risk(repo, facts, SHOP | {SPEC: saved}, REWORDED)) == [(SPEC, 4)]


@pytest.mark.parametrize(
    ("path", "template"),
    [
        ("src/Cart.vue", '<template>\n  <button :class="{ busy }" @click="a > b">%s</button>\n</template>\n'),
        ("src/Cart.svelte", "{#if total > 0}\n  <button on:click={() => pay()}>%s</button>\n{/if}\n"),
        ("app/views/cart.html.erb", "<% if @total > 0 %%>\n  <button>%s</button>\n".replace("<% ", "<%% ")),
    ],
)
def test_templates_of_other_frameworks(repo, facts, path, template):
    [found] = at_risk(
        repo, facts, {path: template % "Pay now", SPEC: playwright(CLICK)}, {path: template % "Buy"}
    )
    assert str(found.evidence) == f"{path}:2"
    assert found.reason.endswith('now says "Buy".')


CATALOGUE = '{\n  "cart": {\n    "pay": "%s",\n    "leave": "Go back"\n  }\n}\n'
TRANSLATED = SHOP | {
    PAGE: component('<button>{t("cart.pay")}</button>'),
    "locales/en.json": CATALOGUE % "Pay now",
    "locales/de.json": CATALOGUE % "Pay now",
}


def test_a_changed_english_translation(repo, facts):
    [found] = at_risk(repo, facts, TRANSLATED, {"locales/en.json": CATALOGUE % "Check out"})
    assert str(found.evidence) == "locales/en.json:3"
    assert found.reason == 'The test looks for the text "Pay now", but en.json now says "Check out".'


def test_a_changed_translation_in_another_language_is_no_risk(repo, facts):
    assert at_risk(repo, facts, TRANSLATED, {"locales/de.json": CATALOGUE % "Jetzt zahlen"}) == []


def test_a_component_that_switches_key(repo, facts):
    [found] = at_risk(repo, facts, TRANSLATED, {PAGE: component('<button>{t("cart.leave")}</button>')})
    assert found.reason.endswith('page.tsx now says "Go back".')


def test_text_that_moves_into_the_catalogue_is_still_there(repo, facts):
    assert at_risk(repo, facts, SHOP, TRANSLATED) == []


def test_a_renamed_key_with_the_same_text_is_no_risk(repo, facts):
    after = {
        PAGE: component('<button>{t("cart.submit")}</button>'),
        "locales/en.json": CATALOGUE.replace('"pay"', '"submit"') % "Pay now",
    }
    assert at_risk(repo, facts, TRANSLATED, after) == []


MOVED = {PAGE: None, "app/basket/page.tsx": SHOP[PAGE]}


def test_a_page_that_moved(repo, facts):
    [found] = at_risk(repo, facts, SHOP, MOVED)
    assert (found.test_line, found.title, found.old_value) == (3, "pays", "/cart")
    assert "moves that route to /basket" in found.reason


def test_a_moved_page_that_keeps_a_redirect(repo, facts):
    config = 'export default { redirects: () => [{ source: "/cart", destination: "/basket" }] };\n'
    assert at_risk(repo, facts, SHOP, MOVED | {"next.config.mjs": config}) == []


UNIT = {
    "src/sum.ts": "export function sum(a, b) {\n  return { total: a + b };\n}\n",
    "src/sum.test.ts": """
        import { sum } from "./sum";
        test("adds", () => {
          expect(sum(1, 2)).toEqual({ total: 3 });
        });
    """,
}


def test_a_renamed_export_is_named_once_at_its_import(repo, facts):
    [found] = at_risk(repo, facts, UNIT, {"src/sum.ts": UNIT["src/sum.ts"].replace("sum", "add")})
    assert (found.test_line, found.reason) == (1, "The test uses sum, but sum.ts now calls it add.")


def test_a_renamed_field_of_a_result(repo, facts):
    [found] = at_risk(repo, facts, UNIT, {"src/sum.ts": UNIT["src/sum.ts"].replace("total", "amount")})
    assert found.reason == 'The test expects the field "total", but sum.ts now calls it "amount".'


@pytest.mark.parametrize(("setup", "expected"), [("", [(SPEC, 5)]), ('vi.mock("./prisma");', [])])
def test_a_dropped_database_field_breaks_only_a_real_client(repo, facts, setup, expected):
    model = "model Order {\n  id Int @id\n%s}\n"
    before = {
        "prisma/schema.prisma": model % "  paidAt DateTime\n",
        SPEC: playwright(setup, "await prisma.order.create({ data: { paidAt: now } });"),
    }
    assert places(at_risk(repo, facts, before, {"prisma/schema.prisma": model % ""})) == expected
