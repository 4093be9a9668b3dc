"""Links that a framework makes, and that no import or string spells out."""

from tests.support.impact import impact_of, routes_of


def reached(repo, facts, before, after):
    tests = impact_of(repo, facts, before, after).affected.tests
    return [test.path for test in tests if test.confidence > 0.5]


def test_a_generic_view_uses_the_template_named_after_its_model(repo, facts):
    template = "zoo/templates/zoo/pen_detail.html"
    before = {
        "zoo/views.py": "class PenDetail(LoginRequiredMixin, DetailView):\n\n    model = models.Pen\n",
        "tests/test_pages.py": "from zoo import views\ndef test_it(): ...\n",
        template: "<p>Old</p>\n",
    }
    assert reached(repo, facts, before, {template: "<p>New</p>\n"}) == ["tests/test_pages.py"]


def test_a_sveltekit_alias_is_written_without_a_dot(repo, facts):
    before = {
        "svelte.config.js": 'export default { kit: { alias: { $ui: "src/ui" } } };\n',
        "src/ui/pin.ts": "export const pin = 1;\n",
        "src/map.test.ts": 'import { pin } from "$ui/pin";\n',
    }
    assert reached(repo, facts, before, {"src/ui/pin.ts": "export const pin = 2;\n"}) == ["src/map.test.ts"]


def test_a_cypress_command_visits_for_every_cypress_spec(repo, facts):
    before = {
        "package.json": '{"dependencies": {"next": "15.0.0"}}',
        "app/page.tsx": "export default () => <p />;\n",
        "app/gate/page.tsx": "export default () => <p />;\n",
        "cypress/support/commands.js": 'Cypress.Commands.add("enter", () => {\n  cy.visit("/gate");\n});\n',
        "cypress/e2e/in.cy.js": 'it("a", () => { cy.enter(); cy.visit("/"); });\n',
        "cypress/e2e/out.cy.js": 'it("b", () => { cy.visit("/"); });\n',
    }
    after = {"app/gate/page.tsx": "export default () => <b />;\n"}
    assert reached(repo, facts, before, after) == ["cypress/e2e/in.cy.js", "cypress/e2e/out.cy.js"]


def test_a_fastify_plugin_may_call_its_instance_anything(repo, facts):
    files = {
        "app.js": 'import Fastify from "fastify";\nimport keys from "./keys.js";\n'
        'const app = Fastify();\napp.register(keys, { prefix: "/keys" });\n',
        "keys.js": 'export default async function (f) {\n  f.get("/:id(\\\\d+)", async () => 1);\n}\n',
    }
    assert list(routes_of(repo, facts, files)) == ["GET /keys/:id(\\d+)"]
