import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviews.engine.index.classes import classify
from reviews.engine.languages import registry
from reviews.engine.languages.language import Language
from reviews.engine.languages.python import Python
from reviews.engine.scope.behaviour import mark_behaviour
from reviews.engine.scope.build import build_scope
from reviews.engine.scope.edits import read_edit
from reviews.engine.scope.records import FileScope
from tests.support.repos import Repo

SAME = {
    "comment.ts": ("// a\nf(1); /* b */\n", "// c\nf(1);\n"),
    "quotes.js": ("f('it\\'s', {'a': 1})\n", 'f("it\'s", { a: 1 });\n'),
    "wrap.ts": ("f(a, [b], x => x)\n", "f(\n  a,\n  [b,],\n  (x) => x,\n);\n"),
    "parens.ts": ("if ((a && b) || (c)) go()\n", "if (a && b || c) go()\n"),
    "jsx.tsx": (
        "<p>Pay <b>now</b> please</p>\n",
        '<p>\n  Pay{" "}\n  <b>now</b> please\n  {/* x */}\n</p>\n',
    ),
    "types.ts": (
        "interface A { a: 1 }\nexport function f(a, b) { return a }\n",
        "import type { B } from './b'\nexport type A = B\n"
        "export function f<T>(a: T, b?: B): T { return a! as T }\n",
    ),
    "imports.ts": (
        "import { b, unused } from 'b'\nimport a from 'a'\nimport { c } from 'b'\na(b, c)\n",
        "import a from 'a'\nimport { c, b } from 'b'\na(b, c)\n",
    ),
    "rename.ts": (
        "function f(x) {\n const a = x\n return a.a\n}\n",
        "function f(y) {\n const b = y\n return b.a\n}\n",
    ),
    "order.ts": (
        "function a() { b() }\nfunction b() { c() }\n",
        "function b() { c() }\nfunction a() { b() }\n",
    ),
    "endings.ts": (b"a()\nb()\n", b"\xef\xbb\xbfa()\r\nb()\r\n"),
    "docstring.py": ('def f():\n    """A."""\n    return 1\n', "def f():\n    # B\n    return (1)\n"),
    "quotes.py": ("x = ['a' 'b', f'{y}']\n", 'x = [\n    "ab",\n    f"{y}",\n]\n'),
    "hints.py": (
        "def f(a, b=1):\n    c = a\n    return c\n",
        "from x import A\ndef f(a: A, b: int = 1) -> A:\n    c: A = a\n    return c\n",
    ),
    "method_hints.py": (
        "class A:\n    @cache\n    def f(a): ...\n    def g(a): ...\n",
        "class A:\n    @cache\n    def f(a: A): ...\n    def g(a: A): ...\n",
    ),
    "sorted.py": (
        "import os, re\nfrom a import c, b\nos.f(b, c)\n",
        "from a import b, c\nimport os\nos.f(b, c)\n",
    ),
    "local.py": ("def f():\n    a = 1\n    return a\n", "def f():\n    b = 1\n    return b\n"),
    "width.py": ("if a:\n  b()\n  c()\n", "if a:\n    b()\n    c()\n"),
    "methods.py": (
        "class A:\n    def a(s):\n        x()\n    def b(s):\n        y()\n",
        "class A:\n    def b(s):\n        y()\n    def a(s):\n        x()\n",
    ),
    "style.css": ("a{color:red;}\n", "/* links */\na {\n  color: red;\n}\n"),
    "data.json": ('{"a": [1]}\n', '{\n  "a": [\n    1\n  ]\n}\n'),
    "ci.yml": ("a: 'b'\n", "# why\na: b\n"),
    "schema.prisma": ("model A {\n  id Int\n}\n", "model A {\n  id    Int // key\n}\n"),
    "page.html": ("<p>\n<b>a</b>\n</p>\n", "{# why #}\n<p>\n  <b>a</b>\n</p>\n"),
    "README.md": ("a\n", "b\n"),
}
DIFFERENT = {
    "indent.py": ("if a:\n    b()\n    c()\n", "if a:\n    b()\nc()\n"),
    "bad_indent.py": ("a()\nb()\n", "a()\n  b()\n"),
    "space.py": ("x = 'a b'\n", "x = 'a  b'\n"),
    "block.py": ('x = """\n# a\n"""\n', 'x = """\n# b\n"""\n'),
    "tuple.py": ("x = (1,)\n", "x = (1)\n"),
    "index.py": ("x[1,]\n", "x[1]\n"),
    "raw.py": ("x = r'\\n'\n", "x = '\\n'\n"),
    "fstring.py": ("x = f'{a}'\n", "x = '{a}'\n"),
    "field.py": ("class A(Base):\n    a: int\n", "class A(Base):\n    a: str\n"),
    "endpoint.py": ("@app.get('/')\ndef f(a: int): ...\n", "@app.get('/')\ndef f(a: str): ...\n"),
    "keyword.py": ("def f(a):\n    return a\n", "def f(b):\n    return b\n"),
    "merged.py": (
        "def f():\n    a = 1\n    b = 2\n    return a\n",
        "def f():\n    c = 1\n    c = 2\n    return c\n",
    ),
    "half.py": ("def f():\n    a = 1\n    return a\n", "def f():\n    b = 1\n    return a\n"),
    "kwarg.py": ("def f():\n    a = 1\n    g(a=a)\n", "def f():\n    b = 1\n    g(b=b)\n"),
    "effect.py": ("from . import signals\nx = 1\n", "x = 1\n"),
    "needed.py": ("import os\nos.f()\n", "os.f()\n"),
    "late.py": ("setup()\nimport a\na.f()\n", "import a\nsetup()\na.f()\n"),
    "early.py": ("def a():\n    x()\nb = a()\n", "b = a()\ndef a():\n    x()\n"),
    "shebang.py": ("#!/bin/python2\nx = 1\n", "#!/bin/python3\nx = 1\n"),
    "out.ts": ("a()\nb()\nc()\n", "a()\n/*\nb()\n*/\nc()\n"),
    "swap.ts": ("a()\nb()\n", "b()\na()\n"),
    "guard.ts": (
        "function f() {\n if (!ok) return\n pay()\n}\n",
        "function f() {\n pay()\n if (!ok) return\n}\n",
    ),
    "precedence.ts": ("x = (a + b) * c\n", "x = a + b * c\n"),
    "chain.ts": ("x = a?.b.c\n", "x = (a?.b).c\n"),
    "cast_chain.ts": ("x = (a?.b as B).c\n", "x = a?.b.c\n"),
    "unpack.py": ("a, = b\n", "(a) = b\n"),
    "evaluated.py": ("rf'{a()}'\n", "rf'{b()}'\n"),
    "return.js": ("function f() { return a }\n", "function f() { return\n a }\n"),
    "hole.js": ("[, a] = b\n", "[a] = b\n"),
    "template.ts": ("x = `a ${b}`\n", "x = `a  ${b}`\n"),
    "client.tsx": ("f()\n", "'use client'\nf()\n"),
    "pragma.ts": ("f()\n", "// @vitest-environment jsdom\nf()\n"),
    "gap.tsx": ("<p><b>a</b> <b>b</b></p>\n", "<p><b>a</b>\n<b>b</b></p>\n"),
    "source.ts": ("import { a } from './x'\na()\n", "import { a } from './y'\na()\n"),
    "polyfill.ts": ("import './p'\nimport a from 'a'\na()\n", "import a from 'a'\nimport './p'\na()\n"),
    "shorthand.ts": (
        "function f() { const a = 1; return { a } }\n",
        "function f() { const b = 1; return { b } }\n",
    ),
    "enum.ts": ("enum A { B = 1 }\n", "enum A { B = 2 }\n"),
    "inject.ts": (
        "@Injectable()\nclass A { constructor(b: B) {} }\n",
        "@Injectable()\nclass A { constructor(b: C) {} }\n",
    ),
    "unexported.ts": ("export function a() {}\n", "function a() {}\n"),
    "broken.ts": ("f(a)\n", "f(a\n"),
    "selector.css": (".a .b { top: 0 }\n", ".a.b { top: 0 }\n"),
    "colour.css": ("a { color: #fff }\n", "a { color: #000 }\n"),
    "nest.yml": ("a:\n  b: 1\n", "a:\nb: 1\n"),
    "type.yml": ("a: '1'\n", "a: 1\n"),
    "run.sh": (b"ls\n", b"ls\r\n"),
    "noted.sh": (b"# a\nls\n", b"# b\r\nls\r\n"),
    "latin.py": (b"name = '\xe9'\n", b"name = '\xe8'\n"),
    "logo.png": (b"\0a", b"\0b"),
    "app/terms/page.mdx": ("a\n", "b\n"),
}


def marked(repo, before, after, ignore=()):
    return mark_behaviour(build_scope(repo.change(before, after), ignore))


@pytest.fixture(scope="module")
def edits(tmp_path_factory):
    cases = SAME | DIFFERENT
    before, after = ({name: sides[side] for name, sides in cases.items()} for side in (0, 1))
    return marked(Repo(tmp_path_factory.mktemp("edits")), before, after).by_path


@pytest.mark.parametrize("name", SAME)
def test_an_edit_that_the_program_cannot_notice_is_no_behaviour(edits, name):
    assert not edits[name].behavioural
    assert not edits[name].behavioural_hunks


@pytest.mark.parametrize("name", DIFFERENT)
def test_an_edit_that_only_looks_harmless_is_behaviour(edits, name):
    assert edits[name].behavioural
    assert edits[name].behavioural_hunks or not edits[name].hunks


def test_each_hunk_is_judged_by_itself(repo):
    source = "def f():\n    # {}\n    a()\n    b()\n    return {}\n"
    scope = marked(repo, {"a.py": source.format("old", 1)}, {"a.py": source.format("new", 2)})
    assert [hunk.behavioural for hunk in scope.files[0].hunks] == [False, True]


class WithoutQueries(Language):
    """It has a grammar, and nothing else."""

    name, endings = "go", (".go",)
    grammar, load_grammar = Python.grammar, Python.load_grammar


@pytest.mark.parametrize(("new", "behavioural"), [("// b\nvar x = 1\n", False), ("// a\nvar x = 2\n", True)])
def test_a_language_without_queries_is_compared_as_text(repo, monkeypatch, new, behavioural):
    monkeypatch.setitem(registry._BY_ENDING, ".go", WithoutQueries())
    [file] = marked(repo, {"a.go": "// a\nvar x = 1\n"}, {"a.go": new}).files
    assert (file.behavioural, file.unparsed) == (behavioural, False)


TAX = "export function tax(a) {\n  return round(a * RATE)\n}\n"
REST = "export const RATE = 2\nexport function total(a) {\n  return a + tax(a)\n}\n"
CART = {
    "lib/cart.ts": "import { round } from './math'\n" + TAX + REST,
    "ui/sum.ts": "import { tax } from '@/lib/cart'\ntax(1)\n",
}
SPLIT = {
    "lib/cart.ts": "import { tax } from './money/tax'\n" + REST,
    "lib/money/tax.ts": "import { round } from '../math'\nimport { RATE } from '../cart'\n" + TAX,
    "ui/sum.ts": "import { tax } from '@/lib/money/tax'\ntax(1)\n",
}


def test_a_function_moved_to_another_file_is_no_behaviour(repo):
    assert not marked(repo, CART, SPLIT).behavioural_files


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("lib/money/tax.ts", "../math", "./math"),
        ("lib/money/tax.ts", "a * RATE", "a / RATE"),
        ("lib/cart.ts", "import { tax } from './money/tax'\n", ""),
    ],
)
def test_a_move_that_changes_what_a_name_means_is_behaviour(repo, path, old, new):
    assert marked(repo, CART, SPLIT | {path: SPLIT[path].replace(old, new)}).by_path[path].behavioural


@pytest.mark.parametrize(
    ("old", "new", "behavioural"),
    [
        ("lib/a.ts", "lib/b.ts", False),
        ("lib/a.ts", "other/a.ts", True),  # its relative import now leads elsewhere
        ("app/cart/page.tsx", "app/cart/layout.tsx", True),
        ("templates/a.html", "templates/b.html", True),
        ("lib/a.ts", "lib/a.md", True),
    ],
)
def test_a_pure_rename(repo, old, new, behavioural):
    text = "import { x } from './x'\nexport const a = () => x\n"
    assert marked(repo, {old: text}, {old: None, new: text}).by_path[new].behavioural is behavioural


def test_modes_and_links_are_behaviour_and_ignored_files_are_not(repo):
    base = repo.commit({"run.py": "x = 1\n", "old/a.py": "x = 1\n"})
    (repo.path / "run.py").chmod(0o755)
    (repo.path / "link.py").symlink_to("run.py")
    change = repo.between(base, repo.commit({"old/a.py": "x = 2\n"}))
    scope = mark_behaviour(build_scope(change, ["old/"]))
    assert {file.path for file in scope.behavioural_files} == {"run.py", "link.py"}


@given(st.sampled_from(["a.py", "a.tsx"]), *[st.text("af(){}<>/'\"`$,:=#\n ", max_size=30)] * 2)
def test_any_text_can_be_compared(path, old, new):
    def edit(before, after):
        sides = {"old_lines": tuple(before.split("\n")), "new_lines": tuple(after.split("\n"))}
        return read_edit(FileScope(path, path, "modified", "source", **sides))

    edit(old, new)
    unchanged = edit(old, old)
    assert unchanged is None or not unchanged.differences


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("app/test/page.tsx", "source"),
        ("apps/docs/content/intro.mdx", "docs"),
        ("templates/emails/alert.md", "source"),
        ("src/app/README.md", "docs"),
        ("shop/migrations/0002_tax.py", "migration"),
        ("shop/tests/test_cart.py", "test"),
        ("pnpm-lock.yaml", "lockfile"),
    ],
)
def test_file_classes(path, expected):
    assert classify(path) == expected
