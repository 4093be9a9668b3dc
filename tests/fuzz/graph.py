"""Import scanners, project files, route readers, outlines and git's output."""

import hashlib
import json

from reviews.engine.change import Change, ChangedPath, Snapshot, decode, split_lines
from reviews.engine.index.commit import index_of
from reviews.engine.index.routes.match import RouteTable, sample_url, takes_parameter
from reviews.engine.languages.javascript import imports as scan_scripts
from reviews.engine.languages.javascript.outline import outline_script
from reviews.engine.languages.markup import imports as scan_markup
from reviews.engine.languages.python import imports as scan_python
from reviews.engine.languages.python.outline import outline_python
from reviews.engine.languages.references import read_clauses
from reviews.engine.selection.affected import find_affected
from reviews.engine.selection.browser import entry_of
from reviews.engine.selection.texts import looked_for
from reviews.repos.objects import read_changed_paths, read_spans
from tests.fuzz.run import Target

SCRIPT = """/* top */
import a, { b as c, type D } from "./a"; // "x"
import * as all from "@/lib/all";
export * from "./e";
export { f as default } from "pkg/sub";
export const { g, h } = require("./g"), i = await import(`./pages/${name}.ts`), j = import("./x/" + y);
export type T = { k: string };
@Injectable()
export default async function main() { return t("cart.empty") + <Trans i18nKey="a:b" />; }
vi.mock("./a"); vi.importActual<T>("./a"); import.meta.glob(["./*.ts"]); require.context("./d");
new URL("./w.ts", import.meta.url);
test("x", async ({ page }) => { const at = await f(); page.goto(at);
  page.getByText(/^Hi$/); cy.get("#a[b='c']") });
const config = { setupFiles: ["<rootDir>/setup.ts"] };
<script src="./s.js"></script><style src="./s.css">@import "./t.css";</style>
"""
PYTHON = '''"""Doc."""
import os.path as p, sys
from ..a.b import (c,  # note
    d as e)
from . import *
if TYPE_CHECKING:
    from x import Y
ROOT_URLCONF = "shop.urls"
@register
class Items(ListView):
    model = models.Item
    @property
    def total(self, a, *b):
        for c, d in self.rows:
            e, f = reverse("shop:cart"), f"{a.b}/x.html"
        with g() as h:
            return call_command("go", r'shop.views:Cart', \'\'\'x\'\'\')
'''
MARKUP = """{% extends "base.html" %}{% load static a.b %}<a href="{% url 'shop:cart' %}">
@use "./a"; @import url("~b/c.css"); .a { composes: b from "./d.css"; background: url(e.png) }
"""
PROJECT = {
    "package.json": json.dumps(
        {
            "name": "@shop/web",
            "main": "dist/index.js",
            "scripts": {"lint": "x"},
            "dependencies": {"next": "1"},
            "exports": {".": {"import": "./dist/a.js"}, "./*": ["./src/*.ts"]},
            "imports": {"#*": "./src/*"},
            "jest": {"moduleNameMapper": {"^~/(.*)$": "<rootDir>/src/$1"}},
        }
    ),
    "tsconfig.json": """{ // note
"extends": ["./base", "@shop/web/base"], "references": [{"path": "./base.json"}], /* x */
"compilerOptions": {"baseUrl": ".", "outDir": "dist", "rootDirs": ["src", "${configDir}/g"],
"paths": {"@/*": ["src/*"], "x*y": ["*"]},}}""",
    "base.json": '{"compilerOptions": {"rootDir": "src"}}',
    "vite.config.ts": 'alias: { "@": path.resolve(__dirname, "src"), b: "./src" }, '
    'find: "c", replacement: join("d")',
    "pyproject.toml": '[project]\nname = "shop"\ndependencies = ["django"]\n'
    '[tool.poetry.dependencies]\na = "1"\n',
    "requirements.txt": "django[argon2]==5.0 --hash=a\n# note\n",
    "locales/en.json": '{\n  "cart": {\n    "empty_one": "Nothing here"\n  }\n}\n',
    "locale/de/django.po": '#: shop/views.py:3\n#, fuzzy\nmsgid "A"\nmsgstr "B"\n\nmsgid "C"\nmsgstr "D"\n',
    "src/a.ts": SCRIPT,
    "src/e.ts": 'import "#a"; import "@shop/web/a"; import "~/a"; import "@shop/web";\nexport const e = 1;\n',
    "src/a.css": MARKUP,
    "shop/views.py": PYTHON,
    "shop/settings.py": "INSTALLED_APPS = []\nOWN = 1\n",
    "templates/base.html": MARKUP,
    "e2e/a.spec.ts": 'import "../src/a"; test("a", ({ page }) => '
    'page.goto("/a/1").getByText("Nothing here"))',
    "cypress/support/commands.js": 'Cypress.Commands.add("login", () => cy.visit("/a/2"))',
    "app/a/[id]/page.tsx": 'import "../../../src/e";',
    **{f"src/{number}.test.ts": 'import { e } from "./e";' for number in range(3)},
    **{
        f"tests/test_{number}.py": "from shop.views import Items\ndef test(): Items().total"
        for number in range(6)
    },
}
ROUTERS = {
    "shop/urls.py": """from rest_framework.routers import DefaultRouter
app_name = "shop"
P = "p/"
router = DefaultRouter(trailing_slash=False)
router.register(r"^items", Items, basename="item")
class Items(mixins.ListModelMixin, GenericViewSet):
    lookup_field = "slug"
    @action(detail=True, url_path="pay")
    def pay(self): pass
urlpatterns = [path(f"{P}<int:pk>/", login(View.as_view()), name="a"),
    path("r/", include((router.urls, "n")))]
urlpatterns += i18n_patterns(re_path(r"^x/(?P<a>\\d+)-(.*)/?$", admin.site.urls),
    url("y" + P, include("a.urls")))
""",
    "api.py": """import fastapi, flask
app = FastAPI(); router = APIRouter(prefix="/a"); pages = Blueprint("b", __name__, url_prefix="/b")
@router.get("/{id:path}")
def one(): pass
@pages.route("/<x>", methods=["POST"])
def two(): pass
app.include_router(router, prefix="/v1"); app.add_url_rule("/c", "c", View.as_view("c"))
""",
    "server.ts": """import express from "express";
import { Get } from "@nestjs/common"; import "@nestjs/core";
const app = express(), router = new Router({ prefix: "/r" }), A = "/a";
app.use(`${A}/b`, router.routes(), require("./api")); app.setGlobalPrefix(A);
router.route("/:id(\\\\d+)?").get(wrap(users.list));
table.forEach((row) => app.use(row.path, row.router));
export default (server) => { server.route({ method: ["GET"], url: "/*", handler });
  server.register(a, {}) };
@Controller({ path: "c" }) export class C { @Get([":id"]) one() {} }
""",
    "src/routes.tsx": """import "react-router"; import "@tanstack/react-router";
import "@react-router/dev/routes";
export default [route("a", "./a.tsx", [index("./b.tsx")]), ...prefix("p", [layout("./l.tsx", more)])];
const table = [{ path: "/x/:y?", element: <Guard><Page /></Guard>,
  children: [{ index: true, lazy }, ...routes] }];
const App = () => <Route path="/z" component={Z}><Route path="*" element={<A />} /></Route>;
const root = createRootRoute(),
  a = createRoute({ getParentRoute: () => root, path: "$a", component: A });
""",
    "src/page.tsx": 'import "@tanstack/react-router";\n'
    'export const Route = createFileRoute("/_a/(b)/$c/")({});',
    "config/routes.rb": """namespace :admin do # note
  resources :items, :boxes, only: %i[index show],
    path: "i" do |x|
    member { get :pay }
  end
  match "(:locale)/a(.:format)" => "a#b", via: [:get]
  root to: "a#b"
end
""",
    "openapi.yaml": 'paths:\n  /a/{id}:\n    get: {}\n  "/b": {}\nother: {"paths": {"/c": {}}}\n',
    "names": "app/(a)/@b/(..)c/[[...d]]/page.tsx\npages/api/[a].ts\napp/routes/a.($b).[.]_.tsx\n"
    "src/routes/[a]/+page.svelte\nnuxt.config.ts\npages/_a/index.vue\nserver/api/a.get.ts\n",
}
LISTING = b":100644 100644 %s %s R090\0old\0new\0" % (b"a" * 40, b"b" * 40)
PATCH = b"diff\nindex aa..bb 100644\n@@ -1,2 +3 @@\n-a\n+b\n"


class Memory:
    """A repository and a fact store in one, which keeps no facts."""

    identity = "memory"

    def __init__(self):
        self.contents = {}

    def snapshot(self, files):
        snapshot = Snapshot(self, "commit")
        snapshot.files = {path: hashlib.sha1(data).hexdigest() for path, data in sorted(files.items())}
        self.contents |= {blob: files[path] for path, blob in snapshot.files.items()}
        return snapshot

    def blobs(self, ids):
        return ((blob, self.contents[blob]) for blob in ids)

    def digests(self, ids, function):
        return {blob: function(data) for blob, data in self.blobs(ids)}

    def get(self, kind, keys):
        return {}

    def put(self, kind, values):
        pass


def scanners(data):
    text = decode(data)
    for scan in (
        *(scan_scripts.scan_component, scan_python.scan_python),
        *(scan_scripts.scan_runner_config, scan_scripts.scan_style, scan_markup.scan_template),
    ):
        for _, specifier, clause in scan(text)[0]:
            assert specifier
            read_clauses(clause)
    looked_for(text)
    entry_of(text)
    outline_python(text)
    outline_script(text)
    read_spans(data)
    # Git frames its listing itself, so only the paths can be anything.
    path = data.replace(b"\0", b"")
    assert [edit.path for edit in read_changed_paths(LISTING.replace(b"new", path))] == [
        path.decode(errors="replace")
    ]


def project(data):
    """The first byte chooses the file that the rest replaces."""
    memory = Memory()
    files = {path: text.encode() for path, text in PROJECT.items()}
    path = list(PROJECT)[sum(data[:1]) % len(PROJECT)]
    base, head = memory.snapshot(files), memory.snapshot(files | {path: data[1:]})
    edit = ChangedPath(path, path, "modified", base.files[path], head.files[path], "100644", "100644")
    for test in find_affected(Change(base, head, base, (edit,)), memory).tests:
        assert (test.via[0], test.via[-1]) == (path, test.path)
        assert test.path in head.files


def routes(data):
    """The first byte chooses the framework."""
    memory = Memory()
    path, content = list(ROUTERS)[sum(data[:1]) % len(ROUTERS)], data[1:]
    names = [name for name in decode(content).split("\n") if all(name.split("/"))]
    head = memory.snapshot(dict.fromkeys(names, b"x") if path == "names" else {path: content})
    found = index_of(head, memory).routes
    table = RouteTable(found)
    for route in found[:20]:
        assert route.path.startswith("/")
        assert 1 <= route.line <= len(split_lines(head.text(route.file))) + 1
        assert set(route.handlers) <= head.files.keys()
        takes_parameter(route.path)
        for target in (route.path, sample_url(route.path), "/*/a*"):
            table.visited(target)


def chosen_by_first_byte(files):
    return [bytes([number]) + text.encode() for number, text in enumerate(files.values())]


TARGETS = {
    "scanners": Target(scanners, [SCRIPT.encode(), PYTHON.encode(), MARKUP.encode(), PATCH]),
    "project": Target(project, chosen_by_first_byte(PROJECT)[:16]),
    "routes": Target(routes, chosen_by_first_byte(ROUTERS)),
}
