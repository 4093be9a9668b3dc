"""Repositories, source files and routes far past any sane size, each under a cap on memory and time."""

import json
import os
import subprocess
import sys

import pytest

from reviews.engine.limits import MB
from reviews.repos.objects import PATHS_PER_CALL
from tests.support.oversize import capped, commit

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="The cap on memory needs Linux"),
]
FLASK = "from flask import Flask, Blueprint\napp = Flask('a')\n"
EXPRESS = 'import express from "express";\nconst app = express();\n'


def lines(template, count):
    return "".join(template.replace("#", str(number)) for number in range(count))


def encoded(files):
    return {path: text.encode() if isinstance(text, str) else text for path, text in dict(files).items()}


@pytest.fixture
def affected(repo, localdost):
    """Every change also edits a module, whose test must still be found."""

    def run(after=(), before=()):
        commit(repo, encoded({"tax.py": "RATE = 1", "tests/test_pay.py": "import tax", **dict(before)}))
        commit(repo, encoded({"tax.py": "RATE = 2", **dict(after)}))
        where = ("--repo", repo.path, "--base", "main~1", "--head", "main")
        return localdost("affected", *where, "--format", "json", preexec_fn=capped)

    return run


def answer(done):
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)
    tests = {test["path"] for test in found["tests"]}
    assert "tests/test_pay.py" in tests
    return tests, " ".join(found["notes"])


def refusal(done):
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1), done.stderr
    return done.stderr


def git_with_input(repo, text, *args):
    return subprocess.check_output(["git", "-C", repo.path, *args], input=text, text=True).strip()


@pytest.mark.parametrize("leaf", ["file", "empty folder"])
def test_a_tree_that_multiplies_itself_is_refused(repo, localdost, leaf):
    base = repo.commit({"a.py": ""})
    tree = f"{base}^{{tree}}" if leaf == "file" else git_with_input(repo, "", "mktree")
    for _ in range(12):
        folders = lines(f"040000 tree {repo.git('rev-parse', tree)}\tfolder#\n", 10)
        tree = git_with_input(repo, folders, "mktree")
    head = repo.git("commit-tree", "-p", base, "-m", "A trillion", tree)
    done = localdost("affected", "--repo", repo.path, "--base", base, "--head", head, preexec_fn=capped)
    assert "about 500,000 files" in refusal(done)


def test_a_path_that_no_disk_could_hold_is_refused(affected):
    assert "over the limit of 4,096 characters" in refusal(affected({"a" * 60_000 + ".py": ""}))


def test_files_that_all_name_each_other_are_refused(affected):
    files = {f"src/{number}.ts": 'import.meta.glob("./*.ts")' for number in range(5_000)}
    assert "over 2,000,000 times" in refusal(affected(files))


def test_a_huge_uncommitted_file_is_refused(repo, localdost):
    repo.commit({"a.py": ""})
    repo.write({"dump.sql": ""})
    os.truncate(repo.path / "dump.sql", 100_000 * MB)
    assert "the largest is dump.sql" in refusal(localdost("affected", cwd=repo.path, preexec_fn=capped))


def test_a_huge_source_file_is_unread_and_its_tests_are_selected(affected):
    before = {"data.py": (b"A = 1\n" * MB, 30), "tests/test_data.py": "import data"}
    tests, notes = answer(affected(before=before))
    assert "tests/test_data.py" in tests
    assert "1 source file could not be read: data.py" in notes


def test_hunks_are_found_beside_more_skipped_files_than_a_command_line_holds(repo):
    def files(text):
        return encoded({f"{number}.txt": f"{number}\n{text}\n" for number in range(PATHS_PER_CALL + 1)})

    commit(repo, files("old"))
    commit(repo, files("new"))
    change = repo.between("main~1", "main")
    skip = {"0.txt", *(f"{'images/' * 30}{number}.png" for number in range(20_000))}
    spans = change.head.repository.spans(change.base.commit, change.head.commit, skip)
    assert list(spans.values()) == [[(2, 1, 2, 1)]] * PATHS_PER_CALL


REPETITIVE = {
    "one import": {"a.ts": lines("import { a# } from './b';\n", 50_000), "b.ts": ""},
    "unclosed imports": {"a.ts": "//import {\n" * 100_000},
    "type blocks": {"a.py": "if TYPE_CHECKING:\n    import tax\n" * 30_000},
    "a long dotted name": {"a.py": f'"tax{".a" * 500_000}"'},
    "generic views": {"a.py": "class A(" + "ListView " * 100_000},
    "a runner's config": {
        "jest.config.js": "setupFiles" * 50_000 + '\npreset: "' + "." * MB + '\n"^~/(.*)$":' + "\n" * MB,
        "vite.config.ts": "alias: { a: resolve(b," + "\n" * MB,
    },
    "aliases": {
        "tsconfig.json": json.dumps(
            {"compilerOptions": {"paths": {f"a{n}/*": ["*"] for n in range(50_000)}}}
        ),
        "a.ts": lines('import "b#";\n', 20_000),
    },
    "nested configs": {"package.json": '{"exports":' * 100_000, "pyproject.toml": "a." * 100_000 + "a = 1"},
    "a catalogue": {"locales/en.json": " " * MB + "\n" + "a" * MB + "\n\n"},
    "an address": {
        "app/[...a]/[...b]/[...c]/page.tsx": "",
        "e2e/a.spec.ts": f'page.goto("{"/a" * 20_000}")',
    },
    "parameters": {
        "app.py": FLASK + f"@app.get('/{'<a>x' * 100}y')\ndef a(): pass",
        "tests/test_a.py": f"client.get('/{'x' * 500}')",
    },
    "handed routers": {"routes.js": lines('a#Router.get("/a", b);\n', 10_000)},
    "compact OpenAPI": {"openapi.json": "\n" * MB + '{"paths": {' + lines('"/a#": {},', 30_000)},
}


@pytest.mark.parametrize("kind", REPETITIVE)
def test_repetitive_input_is_read_in_time(affected, kind):
    files = REPETITIVE[kind]
    emptied = dict.fromkeys(files, "{}")
    answer(affected(emptied, before=files) if kind == "a catalogue" else affected(files, before=emptied))


def test_a_file_of_definitions_that_all_use_each_other_is_followed_whole(affected):
    text = "".join(f"def f{number}():\n    return f{number + 1}()\n" for number in range(30_000))
    users = {f"tests/test_{number}.py": "from chain import f0\nf0()" for number in range(10)}
    tests, _ = answer(affected({"chain.py": text.replace("f30000()", "1")}, {"chain.py": text, **users}))
    assert tests >= users.keys()


def multiplying_mounts():
    routers = lines("const r# = express.Router();\n", 30)
    mounts = "".join(f'r{n}.use("/{part}", r{n + 1});\n' for n in range(29) for part in "abcd")
    return EXPRESS + routers + mounts + 'r29.get("/a", b);'


CUT = {
    "mounts": ({"server.js": multiplying_mounts()}, "Reading routes stopped at 50,000."),
    "paths": ({"openapi.yaml": "paths:\n" + lines("  /a#:\n", 200_000)}, "Reading routes stopped at 50,000."),
    "scopes": ({"config/routes.rb": "namespace :a do\nget 'b'\n" * 5_000}, "over 1,000 characters"),
    "constants": (
        {
            "app.py": FLASK
            + 'C0 = "aaaa"\n'
            + "".join(f'C{n + 1} = f"{f"{{C{n}}}" * 1000}"\n' for n in range(3))
            + '@app.get(f"/{C3}")\ndef a(): pass'
        },
        "over 1,000 characters",
    ),
    "a URLconf": ({"urls.py": lines("urlpatterns += [path('#', a)]\n", 100_000)}, "not read from urls.py"),
}


@pytest.mark.parametrize("kind", CUT)
def test_routes_that_are_left_out_are_noted(affected, kind):
    files, note = CUT[kind]
    assert note in answer(affected(before=files))[1]


def each(count, files):
    return {
        path.replace("#", str(number)): text.replace("#", str(number))
        for number in range(count)
        for path, text in files.items()
    }


ALIASES = {"compilerOptions": {"paths": {f"@shop/p{n}/*": [f"p{n}/*"] for n in range(3_000)}}}
# What stays as it is, and what changes, in each of thousands of parts.
WIDE = {
    "packages": (
        {"p#/tsconfig.json": '{"extends": "../tsconfig.json"}', "p#/a.test.ts": 'import "@shop/p#/a", "b"'},
        {"p#/package.json": '{"main": "a"}', "p#/a.ts": 'import "react"'},
    ),
    "Python projects": (
        {
            "p#/pyproject.toml": "",
            "p#/src/m#/a.py": "import os",
            "p#/test_a.py": "import m#.a\ndef test(): pass",
        },
        {"p#/src/m#/__init__.py": "A = 1", "p#/conftest.py": "A = 1"},
    ),
    "Go packages": ({"p#/a_test.go": "Thing#()\n" * 100}, {"p#/thing#.go": "package p"}),
    "Dart packages": ({"p#/a_test.dart": "Thing#()\n" * 100}, {"p#/thing#.dart": "library p;"}),
    "fixtures": ({"tests/test_#.py": "open('#.json')\n" * 20}, {"tests/fixtures/#.json": "{}"}),
    "catalogues": ({"p#/a.ts": 't("key#")'}, {"p#/locales/en.json": '{\n"key#": "A"\n}\n'}),
}


@pytest.mark.parametrize("kind", WIDE)
def test_thousands_of_parts_change_at_once(affected, kind):
    kept, edited = (each(3_000, files) for files in WIDE[kind])
    before = {"tsconfig.json": json.dumps(ALIASES), **kept, **edited}
    tests, _ = answer(
        affected({path: text.replace("A", "B") + "\n" for path, text in edited.items()}, before)
    )
    assert tests >= {path for path in kept if "test" in path}
