"""A reader that stops at a limit says so, and keeps what it read before."""

import json

import pytest

from reviews.engine import limits
from reviews.engine.index.commit import index_of
from reviews.engine.selection.affected import find_affected

FLASK = "from flask import Flask\napp = Flask('a')\n@app.get('/kept')\ndef kept(): pass\n"
EXPRESS = 'import express from "express";\nconst app = express();\napp.get("/kept", show);\n'
GO = 'package main\nimport "net/http"\nfunc main() {\nhttp.HandleFunc("GET /kept", show)\n%s\n}\n'
LONG_SUM = " + ".join(['"/a"'] * (limits.MAX_ROUTE_PARTS + 2))
CHAIN = "C0 = '/a'\n" + "".join(f"C{n + 1} = C{n}\n" for n in range(limits.MAX_CONSTANT_DEPTH))
HANDLERS = ", ".join(f"h{n}" for n in range(limits.MAX_ROUTE_PARTS + 1))


def flask_route(path):
    return f"@app.get({path})\ndef other(): pass\n"


def read(repo, facts, path, text):
    change = repo.change({path: text, "go.mod": "module shop\n", "a.py": ""}, {"a.py": "A = 1\n"})
    notes = " ".join(find_affected(change, facts).notes)
    return [route.label for route in index_of(change.head, facts).routes], notes


CUT = {
    "parts": ("app.py", FLASK + flask_route(LONG_SUM), "a path has over 100 parts"),
    "constants": ("app.py", FLASK + CHAIN + flask_route("C4"), "constants are over 4 levels deep"),
    "tables": ("app.js", EXPRESS + "app.use(row.path, row.to);\n" * 21, "it has over 20 tables"),
    "Go parts": ("main.go", GO % f"http.Handle({LONG_SUM}, show)", "a path has over 100 parts"),
    "Go handler": ("main.go", GO % f'http.Handle("/b", all({HANDLERS}))', "a handler has over 100 parts"),
    "Rails": ("config/routes.rb", "get 'kept'\nresources " + ":a, " * 600 + ":b\n", "a statement is over"),
}


@pytest.mark.parametrize("kind", CUT)
def test_routes_past_a_limit_are_noted(repo, facts, kind):
    path, text, cause = CUT[kind]
    labels, notes = read(repo, facts, path, text)
    assert "GET /kept" in labels
    assert f"Routes were not all read from {path}: {cause}" in notes


@pytest.mark.parametrize(
    "code",
    [
        f"QUERY = {LONG_SUM}\n" + flask_route("'/b'"),
        "settings = load()\nPREFIX = settings.PREFIX\n" + flask_route("PREFIX + '/b'"),
    ],
    ids=["a long constant that no route uses", "a constant that is named like its setting"],
)
def test_what_loses_no_route_is_not_noted(repo, facts, code):
    assert read(repo, facts, "app.py", FLASK + code) == (["GET /kept", "GET /b"], "")


def test_a_format_within_formats_does_not_multiply(repo, facts):
    path = '"/" + (' + '"%s%s" % (' * 12 + '"a"' + ")" * 13
    labels, _ = read(repo, facts, "app.py", FLASK + flask_route(path))
    assert labels == ["GET /kept", "GET /a" + "%s" * 12]


def test_an_alias_with_too_many_targets_is_noted(repo, facts):
    targets = [f"p{n}/*" for n in range(limits.MAX_ALIAS_TARGETS + 1)]
    before = {
        "tsconfig.json": json.dumps({"compilerOptions": {"paths": {"lib/*": targets}}}),
        "p0/cart.ts": "export const total = 1;\n",
        "pay.test.ts": 'import { total } from "lib/cart";\ntest("pays", () => total);\n',
    }
    affected = find_affected(repo.change(before, {"p0/cart.ts": "export const total = 2;\n"}), facts)
    assert [test.path for test in affected.tests] == ["pay.test.ts"]
    assert "tsconfig.json could not be read as JSON, or passed a limit" in affected.notes[0]
