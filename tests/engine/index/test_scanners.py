"""The graph's scanners do not parse. On generated files, they must find what the parser finds.

They also take an import on a line of its own inside a string, which only selects more. None is generated.
"""

from hypothesis import given
from hypothesis import strategies as st
from tree_sitter import Query, QueryCursor

from reviews.engine.languages.javascript.imports import scan_script
from reviews.engine.languages.python.imports import scan_python
from reviews.engine.languages.references import IMPORT
from reviews.engine.languages.registry import language_of
from reviews.engine.languages.syntax import load_grammar, root_of


def query_for(path, source):
    language = language_of(path)
    return Query(load_grammar(language, language.grammar(path)), source)


def parsed(path, query, text):
    """Each match, as its texts by capture name."""
    root = root_of(path, text)
    assert not root.has_error
    matches = QueryCursor(query).matches(root)
    return [{name: nodes[0].text.decode() for name, nodes in match.items()} for _, match in matches]


def scanned(scan, text):
    return {specifier for kind, specifier, _ in scan(text)[0] if kind == IMPORT}


def files(templates, **parts):
    statement = st.builds(str.format, st.sampled_from(templates), **parts)
    return st.builds(str.join, st.sampled_from(["\n", "\n\n", "\r\n"]), st.lists(statement, max_size=8))


NAMES = st.sampled_from(["cart", "Total", "_tax", "importer", "from_date", "reimport"])
PYTHON = files(
    [
        "import {module}",
        "import {module} as {name}, os.path",
        "import {module}, \\\n    {name}",
        "from {dots}{module} import {name}",
        "from .{dots} import {name} as other, more  # import nothing",
        "from {dots}{module} import (\n    {name},  # and (more)\n    last as first,\n)",
        "from {dots}{module} \\\n    import {name}",
        "from {dots}{module} import *",
        "x = 1; import {module}",
        "try: from {module} import {name}\nexcept ImportError: pass",
        "def load():\n\timport {module}",
        "if TYPE_CHECKING:\n    from {module} import {name}",
        "# import {module}",
        "text = 'from {module} import {name}'",
        "{name}.import_all(important)",
    ],
    module=st.lists(NAMES, min_size=1, max_size=3).map(".".join),
    name=NAMES,
    dots=st.sampled_from(["", ".", ".."]),
)
PYTHON_QUERY = query_for(
    "a.py",
    """
    (import_statement name: [(dotted_name) @module (aliased_import name: (_) @module)])
    (import_from_statement module_name: (_) @module
      name: [(dotted_name) @name (aliased_import name: (_) @name)])
    (import_from_statement module_name: (_) @module (wildcard_import))
    """,
)
SCRIPTS = files(
    [
        "import {source};",
        "import {name} from {source}",
        "import * as {name} from {source};",
        "import {name}, {{ a as b, type C }} from {source};",
        "import {{\n  {name}, // first\n  /* second */ b,\n}} from {source};",
        "import type {{ {name} }} from {source};",
        "import{{{name}}}from{source};",
        "import {name} from {source} with {{ type: 'json' }};",
        "export * from {source};",
        "export * as {name} from {source};",
        "export {{ {name} as default }} from {source};",
        "export const {name} = () => import({source});",
        "const {name} = await import(/* chunk */ {source});",
        "const {{ {name} }} = require({source});",
        "const url = 'http://x'; require({source});",
        "// import {name} from {source}",
        "/*\n import {name} from {source}\n*/",
        "const text = `import {name} from {source}`;",
        "loader.require({source});",
        "export default {source};",
    ],
    source=st.builds(
        "{1}{0}{1}".format,
        st.sampled_from(["./cart", "../tax.js", "@shop/ui/button", "react", "#db", "./import", "~/a-b"]),
        st.sampled_from("'\""),
    ),
    name=NAMES,
)
SCRIPT_QUERY = query_for(
    "a.ts",
    """
    (_ source: (string (string_fragment) @source))
    (call_expression function: (_) @call arguments: (arguments (string (string_fragment) @source))
      (#any-of? @call "import" "require"))
    """,
)


@given(PYTHON)
def test_the_python_scanner_agrees_with_the_parser(text):
    matches = parsed("a.py", PYTHON_QUERY, text)
    expected = {":".join(match[part] for part in ("module", "name") if part in match) for match in matches}
    assert scanned(scan_python, text) == expected


@given(SCRIPTS)
def test_the_script_scanner_agrees_with_the_parser(text):
    assert scanned(scan_script, text) == {match["source"] for match in parsed("a.ts", SCRIPT_QUERY, text)}
