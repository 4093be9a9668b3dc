import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviews.engine.index.graph import build_graph
from reviews.engine.languages.javascript.imports import scan_script
from reviews.engine.languages.javascript.outline import outline_script
from reviews.engine.languages.python.imports import scan_python
from reviews.engine.languages.python.outline import outline_python
from reviews.engine.languages.references import read_clauses


def manifest(**fields):
    return json.dumps(fields)


def tsconfig(**options):
    return json.dumps({"compilerOptions": options})


# Each case: the importing file, its text, the files that it must link to, and the other files.
CASES = {
    "built endings": (
        "main.ts",
        "import a from './price.js'\nimport b from './tax.mjs'\nimport C from './Card.js'",
        ["price.ts", "tax.mts", "Card.tsx"],
        {},
    ),
    "folders and dotted names": (
        "boot.js",
        "import './widgets'\nimport u from './user.service'",
        ["widgets/index.ts", "user.service.ts"],
        {"user.ts": ""},
    ),
    "tsconfig with comments": (
        "web/a.ts",
        "import m from '@/money'",
        ["web/money.ts"],
        {
            "tsconfig.json": '\ufeff{ // aliases\r\n"compilerOptions": {"paths": {"@/*": ["./web/*"],},},\r\n'
            '"include": ["**/*.tsx"]}'
        },
    ),
    "paths belong to the config that states them": (
        "apps/shop/a.ts",
        "import i from '@core/ids'",
        ["libs/core/ids.ts"],
        {
            "tsconfig.base.json": tsconfig(paths={"@core/*": ["./libs/core/*"]}),
            "apps/shop/tsconfig.json": manifest(extends="../../tsconfig.base"),
            "apps/shop/libs/core/ids.ts": "",
        },
    ),
    "extends a list, a workspace and itself": (
        "app/a.ts",
        "import i from 'ids'\nimport j from '%/x'",
        ["app/src/ids.ts", "app/lib/x.ts"],
        {
            "app/tsconfig.json": manifest(
                extends=["@demo/config/next.json", "./more.json", "./tsconfig.json"]
            ),
            "app/more.json": tsconfig(baseUrl="src"),
            "config/package.json": manifest(name="@demo/config"),
            "config/next.json": tsconfig(paths={"%/*": ["${configDir}/lib/*"]}),
        },
    ),
    "project references": (
        "src/a.ts",
        "import i from 'ui/b'",
        ["src/parts/b.ts"],
        {
            "tsconfig.json": manifest(references=[{"path": "./config/app.json"}]),
            "config/app.json": tsconfig(paths={"ui/*": ["../src/parts/*"]}),
        },
    ),
    "unbuilt workspace": (
        "apps/site/home.test.ts",
        "import b from '@demo/kit/badge'\nimport k from '@demo/kit'",
        ["packages/kit/src/badge.ts", "packages/kit/src/main.ts"],
        {
            "packages/kit/package.json": manifest(
                name="@demo/kit", exports={"./*": "./dist/*.js", ".": {"import": "./dist/main.mjs"}}
            ),
            "packages/kit/tsconfig.json": tsconfig(rootDir="src", outDir="dist"),
        },
    ),
    "package imports": (
        "a.ts",
        "import d from '#db/client'",
        ["server/db/client.ts"],
        {"package.json": manifest(imports={"#db/*": "./server/db/*.ts"})},
    ),
    "bundler alias": (
        "a.vue",
        "<script setup>\nimport B from '@ui/B.vue'\n</script>\n<style>\n@import './a.css';\n</style>",
        ["parts/B.vue", "a.css"],
        {"vite.config.js": "export default {resolve: {alias: {'@ui': path.resolve(__dirname, 'parts')}}}"},
    ),
    "svelte": ("src/A.svelte", "<script>\n  import b from '$lib/b';\n</script>", ["src/lib/b.js"], {}),
    "every form, and no ghosts": (
        "a.js",
        "// import g from './ghost'\n/*\nimport g from './ghost'\n*/\nimport './polyfill'\n"
        "const r = require('./rates',)\nconst s = \"import g from './ghost'\"\nexport * from './parts'\n"
        "const text = <p>Don't {import('./lazy')}</p>\nimport {\n  a, // it's {fine}\n  b\n} from './long'",
        ["polyfill.js", "rates.js", "parts.js", "lazy.js", "long.js"],
        {"ghost.js": ""},
    ),
    "computed import": (
        "a.ts",
        "import(`./steps/${name}.ts`)\nimport.meta.glob('./icons/*.svg')",
        ["steps/one.ts", "steps/two.ts", "icons/x.svg"],
        {"icons/x.png": ""},
    ),
    "styles": ("a.scss", "@use 'theme';\n@import './b.css';", ["_theme.scss", "b.css"], {}),
    "one dot in a package": (
        "shop/__init__.py",
        "from .redis import pool\nimport redis",
        ["shop/redis.py"],
        {},
    ),
    "relative Python": (
        "shop/api/views.py",
        "from . import forms\nfrom ..billing import charge",
        ["shop/api/forms.py", "shop/billing/__init__.py"],
        {"shop/__init__.py": "", "shop/api/__init__.py": ""},
    ),
    "src layout": (
        "tests/test_a.py",
        "from shop import (\r\n    cart,  # (the) cart\r\n    tax as t,\r\n)\r\n# import shop.ghost\r\n"
        "def f():\r\n    import os, shop.late as late\r\n",
        ["src/shop/cart.py", "src/shop/tax.py", "src/shop/late.py"],
        {"src/shop/__init__.py": "", "src/shop/ghost.py": ""},
    ),
    "strings in Python": (
        "shop/views.py",
        "render(r, 'shop/cart.html')\nload('shop.pay.Card')\n"
        "mail('mail/%s-body.txt' % kind)\ncall_command('tidy')",
        [
            "templates/shop/cart.html",
            "shop/pay.py",
            "templates/mail/a-body.txt",
            "shop/management/commands/tidy.py",
        ],
        {"templates/cart.html": "", "templates/mail/a-subject.txt": ""},
    ),
    "templates": (
        "templates/a.html",
        "{% extends 'base.html' %}{% load static money %}{% include \"p/row.html\" %}{% static 'js/a.js' %}",
        ["templates/base.html", "templates/p/row.html", "shop/templatetags/money.py", "static/js/a.js"],
        {},
    ),
}


@pytest.fixture
def graph_of(repo, facts):
    def build(files):
        commit = repo.commit(files)
        return build_graph(repo.between(commit, commit).head, facts)

    return build


@pytest.mark.parametrize("name", CASES)
def test_links(graph_of, name):
    path, text, targets, others = CASES[name]
    graph = graph_of({path: text.encode(), **dict.fromkeys(targets, ""), **others})
    assert graph.imports(path) == sorted(targets)
    assert graph.importers(targets[0]) == [path]
    assert graph.unresolved == {}


def test_type_only_imports_are_edges_and_marked(graph_of):
    clauses = {"a.ts": "type { Row }", "b.ts": "{ type Row }", "c.ts": "{ type Row, load }"}
    graph = graph_of({"model.ts": ""} | {path: f"import {c} from './model'" for path, c in clauses.items()})
    assert [
        not any(read_clauses(graph.clauses("model.ts")[path])) for path in graph.importers("model.ts")
    ] == [
        True,
        True,
        False,
    ]


@pytest.mark.parametrize(("text", "is_read"), [("", True), ("// nothing", True), ("{}, {}", False)])
def test_a_config_may_be_empty(graph_of, text, is_read):
    assert (graph_of({"tsconfig.json": text}).unreadable_configs == []) is is_read


def test_what_is_not_understood_is_reported(graph_of):
    graph = graph_of({"tsconfig.json": "{nope", "a.ts": "import './gone'\nimport 'react-dom/client'"})
    assert graph.unreadable_configs == ["tsconfig.json"]
    assert graph.unresolved == {"a.ts": ["./gone"]}
    assert graph.users_of("react-dom") == ["a.ts"]


PIECES = [
    "import",
    "export",
    "from",
    " ",
    "\n",
    "    ",
    "'",
    '"',
    "`",
    "{",
    "}",
    "(",
    ")",
    "*",
    "/*",
    "*/",
    "#",
]
PIECES += ["a", ".", ",", "as", "def ", "class ", "@", ":", "=", "\\", '"""', "require("]


@given(st.lists(st.sampled_from(PIECES), max_size=60).map("".join))
def test_scanners_take_any_text(text):
    for scan in (scan_script, scan_python):
        assert all(specifier for _, specifier, _ in scan(text)[0])
    for outline in (outline_python, outline_script):
        assert all(len(block) == 4 for block in outline(text))
