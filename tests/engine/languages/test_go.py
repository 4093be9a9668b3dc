import pytest

from reviews.engine.index.graph import build_graph
from reviews.engine.index.routes.match import RouteTable
from reviews.engine.languages.definitions import read_definitions
from reviews.engine.languages.testing.reader import read_test_code
from reviews.engine.selection.affected import find_affected
from tests.support.impact import impact_of, routes_of
from tests.support.reviews import analysis_of, review_of


def go(package, *imports, code=""):
    listed = "".join(f"\t{each}\n" if '"' in each else f'\t"{each}"\n' for each in imports)
    return f"package {package}\n\nimport (\n{listed})\n\n{code}\n"


def spec(package, *imports, code=""):
    return go(package, "testing", *imports, code=f"func TestIt(t *testing.T) {{\n{code}\n}}")


TOTAL = "func Total() int { return 1 }"
SHOP = {
    "go.mod": "module example.com/shop/v2 // the shop\n",
    "cart/add.go": go("cart", code="func Add() {}"),
    "cart/total.go": go("cart", code=TOTAL),
    "cart/add_test.go": spec("cart"),
    "cart/deep/deep.go": go("deep"),
    "cart/deep/deep_test.go": spec("deep"),
    "web/web.go": go("web", "example.com/shop/v2/cart"),
    "web/web_test.go": spec("web_test", "example.com/shop/v2/web"),
    "mail/mail.go": go("mail", '// "example.com/shop/v2/cart"', code='var a = "example.com/shop/v2/cart"'),
    "mail/mail_test.go": spec("mail"),
}


def selected(repo, facts, before, after):
    return sorted(test.path for test in find_affected(repo.change(before, after), facts).tests)


@pytest.mark.parametrize(
    ("edit", "tests"),
    [
        ({"cart/total.go": go("cart")}, ["cart/add_test.go", "web/web_test.go"]),
        ({"cart/total.go": None}, ["cart/add_test.go", "web/web_test.go"]),
        ({"cart/tax.go": go("cart")}, ["cart/add_test.go", "web/web_test.go"]),
        ({"cart/deep/deep.go": go("deep", "fmt")}, ["cart/deep/deep_test.go"]),
        ({"cart/add_test.go": spec("cart", "fmt")}, ["cart/add_test.go"]),
        ({"go.sum": "a\n"}, sorted(path for path in SHOP if path.endswith("_test.go"))),
    ],
)
def test_a_file_reaches_the_tests_of_its_package_and_of_its_importers(repo, facts, edit, tests):
    assert selected(repo, facts, SHOP, edit) == tests


@pytest.mark.parametrize(
    ("package", "tests"), [("cart", ["add", "helper", "outer"]), ("cart_test", ["helper", "outer"])]
)
def test_a_test_helper_reaches_the_tests_that_can_see_it(repo, facts, package, tests):
    helper = "cart/helper_test.go"
    before = SHOP | {helper: go(package, code="func a() {}"), "cart/outer_test.go": spec("cart_test")}
    after = {helper: go(package, code="func b() {}")}
    assert selected(repo, facts, before, after) == [f"cart/{name}_test.go" for name in tests]


def test_imports_across_modules(repo, facts):
    replace = "replace (\n\tother.org/tax v1.0.0 => ../forks/tax\n\tx.org/a => x.org/b v1.0.0\n)\n"
    paths = (
        "other.org/tax/rate",
        "example.com/app/sdk",
        "x.org/a",
        "example.com/app/gone",
        "example.com/apps",
    )
    files = {
        "app/go.mod": f"module example.com/app\n{replace}",
        "app/main.go": go("main", *paths),
        "forks/tax/go.mod": "module fork.org/tax\n",
        "forks/tax/rate/rate.go": go("rate"),
        "sdk/go.mod": "module example.com/app/sdk\n",
        "sdk/sdk.go": go("sdk"),
        "sdk/_old.go": go("sdk"),
    }
    graph = build_graph(repo.change(files, {"a": "a"}).head, facts)
    assert graph.imports("app/main.go") == ["forks/tax/rate/rate.go", "sdk/sdk.go"]
    assert graph.unresolved == {"app/main.go": ["example.com/app/gone"]}


@pytest.mark.parametrize(
    ("path", "is_embedded"),
    [
        ("mail/locales/en.json", True),
        ("mail/locales/old/en.json", False),
        ("mail/my views/deep/a.txt", True),
        ("mail/my views/_draft.txt", False),
        ("mail/raw/.keep", True),
    ],
)
def test_embedded_files(repo, facts, path, is_embedded):
    code = '//go:embed locales/*.json "my views" all:raw\nvar files embed.FS'
    before = SHOP | {"mail/files.go": go("mail", "embed", code=code), path: '{"a": "A"}'}
    tests = selected(repo, facts, before, {path: '{"a": "A", "b": "B"}'})
    assert tests == ["mail/mail_test.go"] * is_embedded


def test_data_reaches_the_tests_that_name_its_folder(repo, facts):
    before = SHOP | {"cart/read_test.go": spec("cart", code='read("testdata", name)')}
    assert selected(repo, facts, before, {"cart/testdata/a.txt": "a"}) == ["cart/read_test.go"]


def test_a_page_that_links_to_a_source_file_does_not_run_it(repo, facts):
    before = SHOP | {
        "mail/files.go": go("mail", "embed", code="//go:embed a.html\nvar page string"),
        "mail/a.html": '<a href="main.go" title="main.go">Source</a>',
        "main.go": go("main"),
    }
    assert selected(repo, facts, before, {"main.go": go("main", "fmt")}) == []


def test_definitions():
    code = "const A, B = 1, 2\ntype Cart[T any] struct{ a, b int }\nfunc (c *Cart[T]) Sum() { x := 1 }"
    defined = read_definitions("a.go", go("a", code=code))
    assert [each.full_name for each in defined.symbols] == ["A", "B", "Cart", "Cart.Sum"]
    assert [each.name for each in defined.named("Cart")[0].members] == ["a", "b"]


def removed(repo, facts, before, after):
    names = impact_of(repo, facts, SHOP | before, after).removed_names
    return [(each.name, each.file, each.renamed_to, [use.file for use in each.uses]) for each in names]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("web/a.go", go("web", "example.com/shop/v2/cart", code="var a = cart.Total()")),
        ("web/a.go", go("web", 'c "example.com/shop/v2/cart"', code="func a(b c.Total) {}")),
        ("cart/a.go", go("cart", code="var a = Total()")),
        ("cart/a_test.go", spec("cart", code="Total()")),
    ],
)
@pytest.mark.parametrize(
    ("now", "new_name"), [(go("cart", code=TOTAL.replace("Total", "Sum")), "Sum"), (None, "")]
)
def test_a_removed_name_that_is_still_used(repo, facts, path, text, now, new_name):
    assert removed(repo, facts, {path: text}, {"cart/total.go": now}) == [
        ("Total", "cart/total.go", new_name, [path])
    ]


@pytest.mark.parametrize(
    "code",
    [
        "func a(Total int) int { return Total }",
        "func a() { _, Total := b(); c(Total) }",
        "var a = []Order{{Total: 1}, Order{Total: b.Total}}",
        'var a = "Total" // Total',
        "var a = min(1, 2)",
    ],
)
def test_a_namesake_is_no_use_of_a_removed_name(repo, facts, code):
    before = {
        "cart/total.go": go("cart", code=f"{TOTAL}\nfunc min() {{}}"),
        "cart/a.go": go("cart", code=code),
    }
    assert removed(repo, facts, before, {"cart/total.go": go("cart")}) == []


def test_a_name_may_move_within_its_package(repo, facts):
    before = {"web/a.go": go("web", "example.com/shop/v2/cart", code="var a = cart.Add()")}
    assert (
        removed(repo, facts, before, {"cart/add.go": None, "cart/total.go": go("cart", code="func Add() {}")})
        == []
    )


def test_callers_in_the_package_and_outside(repo, facts):
    before = SHOP | {
        "cart/add.go": go("cart", code="func Add() { Total() }"),
        "web/web.go": go("web", "example.com/shop/v2/cart", code="func (s *Site) Show() { cart.Total() }"),
    }
    after = {"cart/total.go": go("cart", code=TOTAL.replace("1", "2"))}
    [symbol] = impact_of(repo, facts, before, after).changed_symbols
    assert [use.symbol for use in symbol.callers] == ["Add", "Site.Show"]


CHECKS = """\
	t.Run("empty", func(t *testing.T) {
		if Total() != 1 {
			t.Errorf("wrong: %v", err.Error())
		}
	})
	require.Equal(t, 1, Total())"""


def test_tests_subtests_and_assertions():
    code = read_test_code("a_test.go", spec("a", code=CHECKS) + "func TestMain(m *M) {}\nfunc Testify() {}\n")
    assert [(test.groups, test.name) for test in code.tests] == [((), "TestIt"), (("TestIt",), "empty")]
    assert [each.text.partition("(")[0] for each in code.of_kind("assertion")] == [
        "t.Errorf",
        "require.Equal",
    ]


@pytest.mark.parametrize(
    ("code", "titles"),
    [
        (f'\tt.Skip("later")\n{CHECKS}', ["1 test switched off in add_test.go"]),
        (f"\tif testing.Short() {{\n\t\tt.Skip()\n\t}}\n{CHECKS}", []),
        (CHECKS.replace("require", "// require"), ["1 assertion removed from add_test.go"]),
    ],
)
def test_weakened_tests(repo, code, titles):
    path = "cart/add_test.go"
    change = repo.change(SHOP | {path: spec("cart", code=CHECKS)}, {path: spec("cart", code=code)})
    assert [risk.title for risk in review_of(change).risks] == titles


def test_a_test_that_moves_to_another_file_is_not_deleted(repo):
    test = spec("cart", code='\tt.Fatal("wrong")')
    after = {"cart/add_test.go": go("cart"), "cart/sum_test.go": test.replace("TestIt", "TestSum")}
    assert review_of(repo.change(SHOP | {"cart/add_test.go": test}, after)).risks == []


@pytest.mark.parametrize(("comment", "is_behaviour"), [("// Total adds up.", False), ("//go:noinline", True)])
def test_a_comment_is_harmless_unless_it_is_a_directive(repo, comment, is_behaviour):
    change = repo.change(SHOP, {"cart/total.go": go("cart", code=f"{comment}\n{TOTAL}")})
    assert bool(analysis_of(change).scope.behavioural_files) == is_behaviour


SERVER = """\
func routes(base string) http.Handler {
	app := http.NewServeMux()
	app.Handle("/api/", http.StripPrefix("/api", logged(api.New())))
	app.Handle("/static/", http.FileServer(dir))
	app.HandleFunc("GET example.com/{$}", func(w http.ResponseWriter, r *http.Request) {})
	admin.Register(app)
	var all http.Handler = app
	all = logged(all)
	root := http.NewServeMux()
	root.Handle(base+"/", http.StripPrefix(base, all))
	http.HandleFunc(health, alive)
	return root
}"""
API = """\
func New() http.Handler {
	h := &handler{}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /carts/{id}", h.show)
	mux.Handle(http.MethodPut+" /files/{name...}", signedIn(http.HandlerFunc(h.put)))
	return mux
}
type handler struct{}"""
SITE = {
    "go.mod": "module shop\n",
    "main.go": go("main", "net/http", "shop/admin", "shop/api", code=SERVER),
    "health.go": go("main", code='const health = "HEAD /health"\nfunc alive() {}'),
    "admin/admin.go": go(
        "admin", "net/http", code='func Register(m *http.ServeMux) { m.Handle("/admin", a) }'
    ),
    "api/api.go": go("api", "net/http", code=API),
    "api/auth.go": go("api", code="func signedIn() {}"),
    "api/carts.go": go("api", code="func (h *handler) show() { a() }\nfunc (h *handler) put() {}"),
    "api/api_test.go": spec("api", "net/http", code='http.HandleFunc("/fake", a)'),
    "old/old.go": go("old", "net/http", "github.com/gorilla/mux", code='func a() { r.Handle("/b", b) }'),
}


def test_routes(repo, facts):
    routes = routes_of(repo, facts, SITE)
    assert {label: (route.symbol, *route.handlers) for label, route in routes.items()} == {
        "GET /api/carts/{id}": ("handler.show", "api/carts.go"),
        "PUT /api/files/{name...}": ("handler.put", "api/carts.go", "api/auth.go"),
        "/static/*": ("dir", "main.go"),
        "GET /": ("", "main.go"),
        "/admin": ("a", "admin/admin.go"),
        "HEAD /health": ("alive", "health.go"),
    }
    table = RouteTable(routes.values())
    assert [route.path for route in table.visited("/static/css/a.css")] == ["/static/*"]
    assert table.visited("/other") == []


def test_an_edited_handler_concerns_its_own_route(repo, facts):
    after = {"api/carts.go": SITE["api/carts.go"].replace("a()", "b()")}
    [area] = impact_of(repo, facts, SITE, after).areas
    assert area.routes == ["GET /api/carts/{id}"]


def test_only_a_test_of_the_served_app_visits_routes(repo, facts):
    visit = 'get("/api/carts/1")'
    before = SITE | {"e2e/a_test.go": spec("e2e", code=visit), "old/old_test.go": spec("old", code=visit)}
    assert selected(repo, facts, before, {"api/carts.go": go("api")}) == ["api/api_test.go", "e2e/a_test.go"]


@pytest.mark.parametrize("use", ["Total()", "var o Order\nuse(o.Rebate)"])
def test_a_test_that_uses_a_removed_name_or_field_is_at_risk(repo, use):
    order = "type Order struct {\n\tID int\n\tRebate int\n}\n"
    before = {"cart/total.go": go("cart", code=order + TOTAL), "cart/add_test.go": spec("cart", code=use)}
    after = {"cart/total.go": go("cart", code=order.replace("\tRebate int\n", ""))}
    at_risk = analysis_of(repo.change(SHOP | before, after)).tests_at_risk
    assert [test.path for test in at_risk] == ["cart/add_test.go"]


def test_a_repository_with_too_many_package_links_selects_in_doubt(repo, facts, monkeypatch):
    monkeypatch.setattr("reviews.engine.index.table.MAX_PACKAGE_LINKS", 4)
    found = find_affected(repo.change(SHOP, {"cart/total.go": go("cart")}), facts)
    assert {"cart/add_test.go", "web/web_test.go"} <= {test.path for test in found.tests}
    assert any("could not be read" in note for note in found.notes)
