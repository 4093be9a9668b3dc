"""Each rule, on a change that should trip it and on its harmless neighbours."""

import pytest

from tests.support.reviews import review_of


def edited(repo, path, text, old, new, others=None, also=None):
    assert old in text
    return review_of(
        repo.change({path: text, **(others or {})}, {path: text.replace(old, new), **(also or {})})
    )


def found(review):
    assert review.coverage.status == "complete"
    assert all(risk.basis == "script" for risk in review.risks)
    return [(risk.kind, risk.severity) for risk in review.risks]


ADMIN = "  if (!user.isAdmin) return res.status(403).end()\n"
LIMIT = "  if (req.body.qty < 1) {\n    throw new Error('qty')\n  }\n"
HANDLER = (
    f"export function remove(req, res) {{\n  const user = who(req)\n{ADMIN}{LIMIT}  erase(req.body)\n}}\n"
)
VIEW = """@login_required
def pay(request, order):
    if order.paid:
        return None
    check_permission(request, order)
    charge(order)
"""


def test_a_removed_access_check_is_critical_and_must_be_tested(repo):
    review = edited(repo, "admin.ts", HANDLER, ADMIN, "")
    assert found(review) == [("auth", "critical")]
    [risk] = review.risks
    assert (risk.evidence[0].line, "`remove`" in risk.title, "!user.isAdmin" in risk.why) == (3, True, True)
    assert "guard_removed" in {signal.kind for signal in review.signals if signal.id in risk.signals}
    assert [test.risk_ids for test in review.what_to_test if test.priority == "must"] == [[risk.id]]


@pytest.mark.parametrize(
    ("path", "text", "old", "new", "expected"),
    [
        ("a.ts", HANDLER, LIMIT, "", [("guard_removed", "high")]),
        ("a.ts", HANDLER, ADMIN, "  //" + ADMIN, [("auth", "critical")]),
        ("a.ts", HANDLER, ADMIN, "  mustBeBoss(user)\n", []),
        ("a.ts", HANDLER, ADMIN + LIMIT, LIMIT + ADMIN, []),
        ("a.ts", HANDLER, HANDLER, "export const other = 1\n", []),
        ("a.ts", "app.get('/a', requireAuth, list)\n", "requireAuth, ", "", [("auth", "critical")]),
        ("a.ts", "app.get('/a', requireAuth, list)\n", "requireAuth", "requireAdmin", []),
        (
            "a.ts",
            "f()\napp.get('/a', requireAuth, list)\nf()\n",
            "app.get('/a', requireAuth, list)\n",
            "",
            [],
        ),
        ("a.py", VIEW, "@login_required\n", "", [("auth", "critical")]),
        ("a.py", VIEW, "    check_permission(request, order)\n", "", [("auth", "critical")]),
        ("a.py", VIEW, "    if order.paid:\n        return None\n", "", [("guard_removed", "medium")]),
        ("a.py", VIEW, "@login_required", "@staff_member_required", []),
    ],
)
def test_guards(repo, path, text, old, new, expected):
    assert found(edited(repo, path, text, old, new)) == expected


def test_a_guard_that_moved_to_another_file_is_no_risk(repo):
    moved = {"gate.ts": f"export function gate(user, res) {{\n{ADMIN}}}\n"}
    assert not found(edited(repo, "admin.ts", HANDLER, ADMIN, "", also=moved))


def test_a_risk_keeps_its_key_when_its_lines_shift(repo):
    first = edited(repo, "admin.ts", HANDLER, ADMIN, "")
    head = repo.commit({"admin.ts": "// one\n// two\n" + HANDLER.replace(ADMIN, "")})
    second = review_of(repo.between("main", head))
    assert first.risks[0].evidence != second.risks[0].evidence
    assert [claim.key for claim in first.claims()] == [claim.key for claim in second.claims()]


DJANGO = (
    "operations = [\n    migrations.AddField(\n        model_name='order',\n        name='tax',\n"
    "        field={},\n    ),\n]\n"
)
ALEMBIC = (
    "def upgrade():\n    op.add_column('orders', sa.Column('tax', sa.Integer(), {}))\n"
    "def downgrade():\n    op.drop_column('orders', 'tax')\n"
)
KNEX = (
    "exports.up = k => k.schema.alterTable('orders', t => {{\n  t.{};\n}})\n"
    "exports.down = k => k.schema.dropTable('orders')\n"
)
CRITICAL, HIGH = [("migration", "critical")], [("migration", "high")]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "1.sql",
            'ALTER TABLE "Order" ADD COLUMN "a" TEXT,\nADD COLUMN "tax" DECIMAL(8,2) NOT NULL;',
            CRITICAL,
        ),
        ("1.sql", "alter table orders add tax int not null default 0;", []),
        ("1.sql", "CREATE TABLE a (id int);\nALTER TABLE a ADD b int NOT NULL;", []),
        ("1.sql", "ALTER TABLE a ADD b int;\nALTER TABLE a ALTER COLUMN b SET NOT NULL;", CRITICAL),
        ("1.sql", "ALTER TABLE a ADD b int;\nUPDATE a SET b = 1;\nALTER TABLE a ALTER b SET NOT NULL;", []),
        ("1.sql", "ALTER TABLE orders DROP COLUMN tax;", HIGH),
        (
            "1.sql",
            "-- ALTER TABLE a DROP COLUMN b;\nALTER TABLE a DROP CONSTRAINT c, ALTER d DROP NOT NULL;",
            [],
        ),
        ("1.sql", "CREATE TABLE b AS SELECT * FROM a;\nDROP TABLE a;\nALTER TABLE b RENAME TO a;", []),
        ("1.down.sql", "ALTER TABLE orders DROP COLUMN tax;", []),
        ("1.py", DJANGO.format("models.IntegerField()"), CRITICAL),
        ("1.py", DJANGO.format("models.IntegerField(default=0)"), []),
        ("1.py", DJANGO.format("models.CharField(blank=True)"), []),
        ("1.py", "x = [migrations.RemoveField(model_name='order', name='tax')]", HIGH),
        ("1.py", "x = [migrations.RunSQL('SELECT 1', reverse_sql='DROP TABLE a')]", []),
        ("1.py", ALEMBIC.format("nullable=False"), CRITICAL),
        ("1.py", ALEMBIC.format("nullable=False, server_default='0'"), []),
        ("1.js", KNEX.format("integer('tax')\n    .notNullable()"), CRITICAL),
        ("1.js", KNEX.format("integer('tax').notNullable().defaultTo(0)"), []),
        ("1.js", KNEX.format("dropColumn('tax')"), HIGH),
        ("1.rb", "def change\n  add_column :orders, :tax, :integer, null: false\nend", CRITICAL),
        ("1.rb", "def change\n  remove_column :orders, :tax\nend", HIGH),
    ],
)
def test_migrations(repo, name, text, expected):
    review = review_of(repo.change({"a.txt": "a"}, {f"db/migrations/{name}": text}))
    assert found(review) == expected
    assert (review.regression_scope.level == "full") == bool(expected)


@pytest.mark.parametrize(
    ("new", "expected"),
    [("  note String\n  tax Int\n", CRITICAL), ("  note String\n  tax Int?\n", []), ("", HIGH)],
)
def test_a_prisma_schema_without_migration_files(repo, new, expected):
    schema = "model Order {\n  id Int @id\n  note String\n}\n"
    assert found(edited(repo, "prisma/schema.prisma", schema, "  note String\n", new)) == expected


@pytest.mark.parametrize(
    ("path", "text", "name"),
    [
        ("src/flags.ts", "export const all = {\n  newCheckout: false,\n}\n", "newCheckout"),
        ("src/a.ts", "const FEATURES = {\n  wallet: {\n    default: false,\n  },\n}\n", "wallet"),
        ("shop/settings.py", "OPEN = envbool('SIGNUP_OPEN', 'false')\n", "SIGNUP_OPEN"),
        ("src/a.ts", "const on = useFlag('new-cart', false)\n", "new-cart"),
        ("src/a.ts", "function f() {\n  query({\n    enabled: false,\n  })\n}\n", None),
        ("src/a.tsx", "const [open] = useState(false)\n", None),
        ("tsconfig.json", '{\n  "experimentalFeatures": false\n}\n', None),
    ],
)
def test_flag_defaults(repo, path, text, name):
    review = edited(repo, path, text, "false", "true")
    assert [risk.title for risk in review.risks] == [f"`{name}` is now on by default"] * bool(name)
    if name:
        assert sum(bool(test.risk_ids) for test in review.what_to_test) == 2
        assert review.release_notes_impact.user_visible


SPEC = "test('adds tax', () => {\n  expect(sum(1)).toBe(2)\n  expect(label()).toBe('Coupon')\n})\n"
PYTEST = "import pytest\n\ndef test_tax():\n    assert total(1) == 2\n"


@pytest.mark.parametrize(
    ("path", "text", "old", "new", "severity"),
    [
        ("a.spec.ts", SPEC, "test(", "test.skip(", "high"),
        ("a.spec.ts", SPEC, "test(", "test.only(", "high"),
        ("a.spec.ts", SPEC, "{\n", "{\n  test.skip(isMobile, 'no hover')\n", None),
        ("a.spec.ts", SPEC, "})\n", "})\ntest.skip('later', () => {})\n", None),
        ("a.spec.ts", SPEC, "toBe(2)", "toBeDefined()", "medium"),
        ("a.spec.ts", SPEC, "toBe(2)", "toBe(3)", None),
        ("a.spec.ts", SPEC, "  expect(sum(1)).toBe(2)\n", "", "medium"),
        ("a.spec.ts", SPEC, "  expect(sum", "  // expect(sum", "medium"),
        ("a.spec.ts", SPEC, "'Coupon'", "'test.skip('", None),
        ("test_a.py", PYTEST, "def ", "@pytest.mark.skip(reason='red if slow')\ndef ", "high"),
        ("test_a.py", PYTEST, "def ", "@pytest.mark.skipif(WINDOWS, reason='paths')\ndef ", None),
        ("test_a.py", PYTEST, " == 2", " is not None", "medium"),
    ],
)
def test_weakened_tests(repo, path, text, old, new, severity):
    assert [level for _, level in found(edited(repo, path, text, old, new))] == [severity] * bool(severity)


def test_an_assertion_may_go_with_the_feature_that_it_checked(repo):
    product = {"a.ts": "show('Total')\nshow('Coupon')\n"}, {"a.ts": "show('Total')\n"}
    assert not found(edited(repo, "a.spec.ts", SPEC, "  expect(label()).toBe('Coupon')\n", "", *product))


NEXT = {"package.json": '{"dependencies": {"next": "15.0.0"}}'}
ROUTE = "export function GET() {\n  return Response.json({ id: 1, total: sum() })\n}\n"
SCREEN = (
    "export default async function Page() {\n  const cart = await fetch('/api/cart')\n"
    "  return <b>{cart.total}</b>\n}\n"
)


@pytest.mark.parametrize("is_updated", [False, True])
def test_a_renamed_response_field(repo, is_updated):
    screen = {"app/cart/page.tsx": SCREEN}
    updated = {"app/cart/page.tsx": SCREEN.replace("total", "totalCents")} if is_updated else {}
    review = edited(repo, "app/api/cart/route.ts", ROUTE, "total", "totalCents", NEXT | screen, updated)
    cited = [list(map(str, risk.evidence)) for risk in review.risks if risk.kind == "response_shape"]
    assert cited == ([] if is_updated else [["app/api/cart/route.ts:2", "app/cart/page.tsx:3"]])


def test_a_removed_route_that_is_still_linked(repo):
    before = NEXT | {"app/api/cart/route.ts": ROUTE, "app/cart/page.tsx": SCREEN}
    review = review_of(repo.change(before, {"app/api/cart/route.ts": None}))
    assert found(review) == [("route", "high")]
    assert list(map(str, review.risks[0].evidence)) == ["app/api/cart/route.ts", "app/cart/page.tsx:2"]
    assert review.release_notes_impact.breaking


def test_a_moved_export_whose_importer_was_forgotten(repo):
    tax, rest = (
        "export function tax(a) {\n  return a * 2\n}\n",
        "export const one = 1\nexport const two = 2\n",
    )
    before = {"cart.ts": rest + tax, "sum.ts": "import { tax } from './cart'\ntax(1)\n"}
    review = review_of(repo.change(before, {"cart.ts": rest, "tax.ts": tax}))
    assert found(review) == [("public_api", "high")]
    assert review.risks[0].evidence[1].file == "sum.ts"
    assert "No behaviour" not in review.summary


def test_a_keyword_gives_a_suggestion_and_no_risk(repo):
    urls = "from django.urls import path\nimport cart\nurlpatterns = [path('cart/', cart.total)]\n"
    view = "def total(request):\n    return render(request, 'cart.html', {'sum': price * 2})\n"
    review = edited(repo, "cart.py", view, "* 2", "* 3", {"urls.py": urls})
    [test] = review.what_to_test
    assert not found(review)
    assert (test.scenario, test.where, test.priority) == ("Check the amounts on /cart/", "/cart/", "should")
    assert all((test.steps, test.expected, test.data, test.files == ["cart.py"]))
    assert "No model read this change" in review.summary


def test_money_words_in_a_log_message_suggest_nothing(repo):
    review = edited(
        repo, "a.ts", "function f() {\n  g()\n}\n", "g()", "console.log('refund price', price) // tax\n  g()"
    )
    assert not review.what_to_test
    assert {s.id for s in review.signals if s.kind == "money"} <= {d.signal for d in review.dropped}


def test_a_harmless_change_gets_one_line(repo):
    test = {"test_cart.py": "from cart import total\ndef test_it():\n    assert total(1)\n"}
    review = edited(repo, "cart.py", "def total(price):\n    return price\n", ":\n", ":  # refund\n", test)
    assert (list(review.claims()), review.signals, review.regression_scope.level) == ([], [], "narrow")
    assert review.summary.startswith("No behaviour changed")


def test_an_existing_test_is_offered_and_untested_code_is_a_gap(repo):
    body = "def f():\n    a()\n    b()\n    c()\n"
    before = {"a.py": "x = 1\n", "b.py": "x = 1\n", "test_a.py": "import a\ndef test_it():\n    assert a.x\n"}
    review = review_of(repo.change(before, {"a.py": "x = 1\n" + body, "b.py": "x = 1\n" + body}))
    assert [test.existing_test for test in review.what_to_test] == ["test_a.py"]
    assert [gap.evidence.file for gap in review.test_gaps] == ["b.py"]


def test_the_test_of_the_changed_function_is_offered_before_its_neighbours(repo):
    tests = {
        f"test_{name}.py": "import shop\ndef test_it():\n    assert shop\n" for name in (*"abcd", "ship")
    }
    review = edited(repo, "shop.py", "def ship():\n    return 1\n", "1", "2", tests)
    assert [test.existing_test for test in review.what_to_test] == ["test_ship.py"]


def test_a_lone_common_word_suggests_nothing(repo):
    assert not edited(repo, "a.ts", "watch({ amount: 1 })\n", "1", "2").what_to_test


def on_windows(text):
    return b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()


@pytest.mark.parametrize("before", [on_windows, str.encode], ids=["all along", "in this change"])
def test_a_file_saved_on_windows_gives_the_same_risk(repo, before):
    after = on_windows(HANDLER.replace(ADMIN, ""))
    [risk] = review_of(repo.change({"admin.ts": before(HANDLER)}, {"admin.ts": after})).risks
    assert (risk.title, risk.evidence[0].line) == ("Access check removed from `remove` in admin.ts", 3)


def test_the_test_of_a_namesake_in_another_folder_is_not_offered(repo):
    files = {
        "a/proxy.js": "export const ask = () => 1\n",
        "b/proxy.js": "import { ask } from '../a/proxy'\nexport const other = () => ask()\n",
        "a/proxy.test.js": "import { ask } from './proxy'\ntest('a', () => ask())\n",
        "b/proxy.test.js": "import { other } from './proxy'\ntest('b', () => other())\n",
    }
    review = review_of(repo.change(files, {"a/proxy.js": "export const ask = () => 2\n"}))
    assert [test.existing_test for test in review.what_to_test] == ["a/proxy.test.js"]


def test_stories_and_their_settings_are_no_gap(repo):
    story = "export const Plain = () => {\n  const a = 1\n  return <p>{a}</p>\n}\n"
    review = review_of(repo.change({}, {"ui/Card.stories.tsx": story, "ui/.storybook/preview.tsx": story}))
    assert (review.test_gaps, review.what_to_test) == ([], [])


def test_a_long_recording_that_is_removed_is_no_large_change(repo):
    review = review_of(repo.change({"demo.cast": "[1]\n" * 2000}, {"demo.cast": None}))
    assert review.regression_scope.level != "broad"


@pytest.mark.parametrize(
    ("following", "expected"),
    [("\n\ndef refund(order):\n    verify(order)\n", [("auth", "critical")]), ("    verify(user)\n", [])],
)
def test_a_new_function_below_does_not_stand_in_for_a_removed_check(repo, following, expected):
    before = "def pay(user):\n    if not user.is_admin:\n        raise Denied\n    charge(user)\n"
    after = "def pay(user):\n    charge(user)\n" + following
    assert found(review_of(repo.change({"pay.py": before}, {"pay.py": after}))) == expected


def test_the_root_route_is_called_the_home_page(repo):
    page = "export default function Page() {\n  return <h1>Shop</h1>\n}\n"
    others = {"package.json": '{"dependencies": {"next": "15"}}'}
    review = edited(repo, "app/page.tsx", page, "Shop", "Sale", others)
    assert [test.scenario for test in review.what_to_test] == ["Read the new wording on the home page"]


def test_a_field_that_left_one_view_while_another_was_edited(repo):
    views = (
        'def cart(r):\n    return JsonResponse({\n        "id": 1,\n        "total": 2,\n    })\n\n\n'
        "def faq(r):\n    return show(1)\n"
    )
    before = {
        "urls.py": 'import views\nurlpatterns = [path("cart/", views.cart), path("help/", views.faq)]\n',
        "views.py": views,
        "cart.js": 'fetch("/cart/").then((r) => r.json()).then((cart) => cart.total)\n',
    }
    after = {"views.py": views.replace('        "total": 2,\n', "").replace("show(1)", "show(2)")}
    assert found(review_of(repo.change(before, after))) == [("response_shape", "high")]
