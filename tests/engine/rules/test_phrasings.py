"""The many ways in which people write the same risky edit, and their harmless neighbours."""

import pytest

from tests.support.reviews import review_of

STAFF = "    if not request.user.is_staff:\n        raise PermissionDenied\n"
VIEW = "def refund(request, pk):\n    order = load(pk)\n{}    order.refund()\n    return done()\n"
OPEN_VIEW = VIEW.format("")
NEW_VIEW = {"more.py": "@login_required\ndef other(request):\n    return 1\n"}
ROUTE = 'router.delete("/u/:id", {}async (req, res) => {{\n  await erase(req.params.id);\n}});\n'


def titles(repo, path, before, after, also=None):
    review = review_of(repo.change({path: before}, {path: after, **(also or {})}))
    return [risk.title for risk in review.risks]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (STAFF, '    logger.info("refund")\n'),
        (
            STAFF.replace("if not", "if order.paid or not"),
            STAFF.replace("not request.user.is_staff", "order.paid"),
        ),
        (STAFF, STAFF.replace("not request.user.is_staff", "False")),
        (STAFF, STAFF.replace("raise PermissionDenied", 'logger.warning("not staff")')),
        (
            "    if pk < 0:\n        raise Bad\n" + STAFF.replace("if", "elif"),
            "    if pk < 0:\n        raise Bad\n",
        ),
        ("    assert request.user.is_staff\n", ""),
    ],
)
def test_an_access_check_that_no_longer_refuses(repo, before, after):
    found = titles(repo, "v.py", VIEW.format(before), VIEW.format(after))
    assert found == ["Access check removed from `refund` in v.py"]


@pytest.mark.parametrize(
    "after",
    [
        STAFF.replace("if not", "if order.paid or not"),
        STAFF.replace("is_staff", "is_superuser"),
        STAFF.replace("raise PermissionDenied", "return to_sign_in()"),
        STAFF.replace("raise PermissionDenied", "refuse(request)"),
        STAFF.replace("        raise", '        logger.warning("no")\n        raise'),
    ],
)
def test_an_access_check_that_still_refuses(repo, after):
    assert not titles(repo, "v.py", VIEW.format(STAFF), VIEW.format(after))


@pytest.mark.parametrize(
    ("path", "template", "gate"),
    [
        ("v.py", "{}" + OPEN_VIEW, "from auth import login_required\n\n\n@login_required\n"),
        ("v.py", "{}" + OPEN_VIEW, '@permission_required(\n    "a.b", raise_exception=True\n)\n'),
        ("v.py", "def erase(pk{}):\n    db.delete(pk)\n", ", user=Depends(get_current_user)"),
        ("v.py", "def f(request):\n    return get_object_or_404(Order, pk=1{})\n", ", user=request.user"),
        ("r.js", ROUTE, "isAdmin, "),
        ("r.js", ROUTE, 'passport.authenticate("jwt"), '),
        ("r.js", "start();\n{}app.use(admin);\n", 'app.use("/admin", requireAuth);\n'),
    ],
)
def test_a_gate_that_left_although_a_new_view_has_its_own(repo, path, template, gate):
    [title] = titles(repo, path, template.format(gate), template.format(""), NEW_VIEW)
    assert "no longer protects" in title


def test_a_gate_that_became_a_middleware(repo):
    settings = {"settings.py": 'MIDDLEWARE = ["django.contrib.auth.middleware.LoginRequiredMiddleware"]\n'}
    assert not titles(repo, "v.py", "@login_required\n" + OPEN_VIEW, OPEN_VIEW, settings)


def test_a_prop_with_a_gates_name_is_no_gate(repo):
    card = "export function Card({{ {}name }}) {{\n  return name;\n}}\n"
    assert not titles(repo, "c.js", card.format("isAdmin, "), card.format(""))


@pytest.mark.parametrize(
    ("validation", "also", "risks"),
    [
        ("", {}, 1),
        ("  validate(req);\n", {}, 0),
        (
            "",
            {"schema.js": "export const query = yup.object({\n  zone: yup.string().oneOf(ZONES),\n});\n"},
            0,
        ),
    ],
)
def test_a_guard_is_not_missed_when_a_validator_has_it(repo, validation, also, risks):
    guard = "  if (!known(zone)) throw new Error('zone');\n"
    code = f"export function chart(req, zone) {{{{\n{validation}{{}}  return draw(zone);\n}}}}\n"
    assert len(titles(repo, "c.js", code.format(guard), code.format(""), also)) == risks


LIMIT = "    if amount <= 0:\n        raise Bad\n"
PAYOUT = "{}def pay(order, amount):\n{}    order.open()\n    order.send(amount)\n    order.save()\n{}"


@pytest.mark.parametrize(
    ("above", "in_its_place", "below", "risks"),
    [
        ("", "    amount = round(amount, 2)\n", "", 1),
        ("", "", "    notify(order, amount)\n", 1),
        ("", "", "    if order.is_gift:\n        order.wrap()\n", 1),
        ("", "    positive(amount)\n", "", 0),
        ("", "", "    ensure_balanced(order)\n", 0),
        ("", "", "    assert amount > 0\n", 0),
        ("@positive\n", "", "", 0),
    ],
)
def test_new_logic_stands_for_a_guard_only_if_it_could_do_its_job(repo, above, in_its_place, below, risks):
    after = PAYOUT.format(above, in_its_place, below)
    assert len(titles(repo, "p.py", PAYOUT.format("", LIMIT, ""), after)) == risks


SCRIPT_TEST = 'it("adds", () => {\n  const t = total();\n  expect(t).toBe(1);\n});\n'
PYTHON_TEST = (
    "def test_total():\n    t = total()\n    assert t == 1\n\n\ndef test_more():\n    assert more()\n"
)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("it(", "it.failing(", "switched off"),
        ('"adds", ', '"adds", { skip: true }, ', "switched off"),
        ("  const t", "  return;\n  const t", "switched off"),
        ("expect(t).toBe(1)", "expect(true).toBe(true)", "assertion removed"),
        ("  const t", "  if (offline)\n    return;\n  const t", ""),
        ("def test_total", "def _test_total", "switched off"),
        ("assert t == 1", "pass", "assertion removed"),
        ("t == 1", "t in (1, 2)", "exact value"),
        ("def test_total", "def test_sum", ""),
        ("    assert t == 1\n\n\ndef test_more():\n", "\n\ndef test_more():\n    assert t == 1\n", ""),
    ],
)
def test_a_test_that_can_no_longer_fail(repo, old, new, words):
    path, text = ("a.test.js", SCRIPT_TEST) if old in SCRIPT_TEST else ("test_a.py", PYTHON_TEST)
    assert old in text
    assert [words in title for title in titles(repo, path, text, text.replace(old, new))] == [True] * bool(
        words
    )


JAVA_TEST = (
    "class CartTest {\n  @Test\n  void testTotal() {\n    pay();\n    assertEquals(1, total());\n  }\n}\n"
)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("  @Test\n", "  @Test\n  @Disabled\n", ["1 test switched off in CartTest.java"]),
        ("    assertEquals(1, total());\n", "", ["1 assertion removed from CartTest.java"]),
        ("(1, ", "(2, ", []),
    ],
)
def test_a_test_in_a_language_that_is_not_parsed(repo, old, new, expected):
    assert titles(repo, "src/test/CartTest.java", JAVA_TEST, JAVA_TEST.replace(old, new)) == expected


REQUIRED, DROPPED = ["NOT NULL without a default: `u.plan`"], ["The migration drops `u.plan`"]


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("sql/V2__plan.sql", "ALTER TABLE u ADD plan text NOT NULL;", REQUIRED),
        ("drizzle/0002.sql", "ALTER TABLE u DROP plan;", DROPPED),
        ("migrations/2.js", 'await qi.addColumn("u", "plan", { allowNull: false });', REQUIRED),
        ("migrations/2.js", 'await qi.addColumn("u", "plan", { allowNull: false, defaultValue: 1 });', []),
        ("migrations/2.js", 'await qi.removeColumn("u", "plan");', DROPPED),
        (
            "migrations/2.ts",
            'db.schema.alterTable("u").addColumn("plan", "text", c => c.notNull());',
            REQUIRED,
        ),
        ("migrations/2.ts", 'db.schema.createTable("u").addColumn("plan", "text", c => c.notNull());', []),
        ("migrations/2.py", 'migrations.RunSQL("ALTER TABLE u ADD plan int", "ALTER TABLE u DROP plan")', []),
        ("migrations/2.py", 'migrations.RunSQL("ALTER TABLE u DROP plan")', DROPPED),
        ("migrations/2.sql", "DROP TABLE totals_mv;", []),
    ],
)
def test_migrations(repo, path, text, expected):
    assert titles(repo, "a.txt", "a", "a", {path: text + "\n"}) == expected


@pytest.mark.parametrize(
    ("path", "template", "off", "on", "name"),
    [
        ("a.py", 'NEW = os.environ.get("NEW_UI", "%s") == "1"\n', "0", "1", "NEW_UI"),
        ("config/features.yml", "checkout: %s\n", "off", "on", "checkout"),
        (
            "config.py",
            "class Settings(Base):\n    enable_signup: bool = %s\n",
            "False",
            "True",
            "enable_signup",
        ),
        ("a.py", 'COUNT = int(os.environ.get("WORKERS", "%s"))\n', "0", "1", ""),
    ],
)
def test_flags(repo, path, template, off, on, name):
    assert titles(repo, path, template % off, template % on) == [f"`{name}` is now on by default"] * bool(
        name
    )


def test_a_moved_file_whose_old_path_is_still_imported(repo):
    tray = "export default function Tray() {}\n"
    before = {"Tray.ts": tray, "App.ts": 'import Tray from "./Tray";\nTray();\n'}
    [risk] = review_of(repo.change(before, {"Tray.ts": None, "ui/Tray.ts": tray})).risks
    assert risk.title == "Tray.ts moved, and App.ts still imports the old path"


def test_conflict_markers(repo):
    conflict = "<<<<<<< HEAD\nx = 2\n=======\nx = 3\n>>>>>>> main\n"
    assert titles(repo, "a.py", "x = 1\n", conflict) == ["A merge conflict is unresolved in a.py"]


def test_the_summary_tells_files_of_one_name_apart(repo):
    paths = ("lang/mn.json", "public/mn.json")
    review = review_of(repo.change(dict.fromkeys(paths, "[1]"), dict.fromkeys(paths, "[2]")))
    assert "lang/mn.json and public/mn.json" in review.summary


COMPONENT = '<script>\n// one\nlet a = "// x"\n</script>\n<!-- first -->\n<p>See #top</p>\n'


@pytest.mark.parametrize(
    ("path", "text", "old", "new", "is_behaviour"),
    [
        ("A.vue", COMPONENT, "// one", "// two", False),
        ("A.svelte", COMPONENT, "first", "second", False),
        ("A.vue", COMPONENT, "// x", "// y", True),
        ("A.vue", COMPONENT, "#top", "#end", True),
        ("requirements.txt", "# web\nflask==3.0\n", "web", "server", False),
        ("requirements.txt", "# web\nflask==3.0\n", "flask", "# flask", True),
        ("tsconfig.json", '{\n  // one\n  "strict": true\n}\n', "one", "two", False),
    ],
)
def test_comments_outside_program_files(repo, path, text, old, new, is_behaviour):
    review = review_of(repo.change({path: text}, {path: text.replace(old, new)}))
    assert review.summary.startswith("No behaviour changed") != is_behaviour


def test_a_branch_that_only_words_an_error_is_no_guard(repo):
    code = "function save(a) {\n  try {\n    put(a);\n  } catch (e) {\n%s    return crash(e);\n  }\n}\n"
    assert not titles(repo, "s.js", code % "    if (e.code === 11) return badRequest();\n", code % "")


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("v.py", "def f(user):\n    if user.is_staff:\n        erase(1)\n", "def f(user):\n    erase(1)\n"),
        (
            "v.ts",
            "function f(u) {\n  if (u.isAdmin) {\n    erase(1);\n  }\n}\n",
            "function f(u) {\n  erase(1);\n}\n",
        ),
    ],
)
def test_code_taken_out_of_its_access_check(repo, path, before, after):
    assert titles(repo, path, before, after) == [f"Access check removed from `f` in {path}"]


def test_code_taken_out_of_an_ordinary_condition_is_no_risk(repo):
    assert not titles(repo, "v.py", "def f(a):\n    if a.ready:\n        go(1)\n", "def f(a):\n    go(1)\n")


KEPT_TEST = "def test_sum():\n    assert total(1) == 1\n"
OTHER_TEST = "\n\ndef test_refund():\n    assert refund(5) == -5\n"


def test_a_deleted_test_of_code_that_stays(repo):
    found = titles(repo, "tests/test_a.py", KEPT_TEST + OTHER_TEST, KEPT_TEST)
    assert found == ["1 test deleted from test_a.py"]


@pytest.mark.parametrize("also", [{"a.py": "x = 1\n"}, {"tests/test_b.py": OTHER_TEST}])
def test_a_test_that_moved_or_went_with_its_code(repo, also):
    repo.commit({"a.py": "x = 1\n\n\ndef refund(amount):\n    return -amount\n"})
    assert not titles(repo, "tests/test_a.py", KEPT_TEST + OTHER_TEST, KEPT_TEST, also)


MODEL = "from django.db import models\n\n\nclass Order(models.Model):\n    code = models.TextField()\n"
NOTE_FIELD = "    note = models.TextField()\n"
READER = (
    "from shop.models import Order\n\n\n"
    "def show(pk):\n    order = Order.objects{}.get(pk=pk)\n    return order.note\n"
)


@pytest.mark.parametrize(
    ("files", "user"),
    [
        ({"shop/views.py": READER.format("")}, "shop/views.py"),
        ({"shop/templates/order.html": "<p>{{ order.note|upper }}</p>\n"}, "order.html"),
        ({"shop/views.py": READER.format(".annotate(note=F('code'))")}, None),
        ({"shop/templates/order.html": "<p>{{ product.note }} order.note</p>\n"}, None),
    ],
)
def test_a_model_field_that_an_instance_still_reads(repo, files, user):
    repo.commit({"shop/__init__.py": "", **files})
    found = titles(repo, "shop/models.py", MODEL + NOTE_FIELD, MODEL)
    assert found == ([f"`Order.note` is gone, but is still used in {user}"] if user else [])
