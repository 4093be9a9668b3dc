import os
import random
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from reviews.engine.index.commit import index_of
from reviews.engine.index.graph import build_graph
from reviews.engine.index.inventory.read import find_tests
from reviews.engine.selection.affected import find_affected
from reviews.repos import facts_cache
from reviews.repos.facts_cache import FactsCache, code_version, open_facts

SCRIPTS = [
    "a.ts",
    "a.js",
    "a/index.ts",
    "b.ts",
    "src/a.ts",
    "src/b.tsx",
    "kit/src/index.ts",
    "a.test.ts",
    "e2e/b.spec.ts",
]
SCRIPT_LINES = [
    *(f"import {{ x }} from '{name}'" for name in ("./a", "./a.js", "../b", "@/a", "@x/kit", "a", "react")),
    *("export * from './b'", "export const x = 1", "import(`./src/${x}`)", "page.goto('/')"),
]
PYTHON = [
    "p/__init__.py",
    "p/m.py",
    "p/m/__init__.py",
    "p/n.py",
    "m.py",
    "src/q/m.py",
    "tests/test_a.py",
    "tests/m.py",
]
PYTHON_LINES = [
    "import m",
    "from p import m",
    "from . import n",
    "import q.m",
    "x = 'p.n.y'",
    "x = 't.html'",
    "x = 'u-%s.html'",
]
CHOICES = {
    **dict.fromkeys(SCRIPTS, SCRIPT_LINES),
    **dict.fromkeys(PYTHON, PYTHON_LINES),
    **{
        f"templates/{name}.html": ["{% include 't.html' %}", "{% include 'u-1.html' %}"]
        for name in ("t", "u-1")
    },
}
CONFIGS = {
    "tsconfig.json": ['{"extends": "./base.json"}', '{"compilerOptions": {"baseUrl": "src"}}', "{broken"],
    "base.json": ['{"compilerOptions": {"paths": {"@/*": ["./*"]}}}', "{}"],
    "kit/package.json": ['{"name": "@x/kit"}', '{"name": "@x/kit", "main": "../b.ts"}'],
}


def random_edit(chance, repo, size):
    edit = {}
    for path in chance.sample([*CHOICES, *CONFIGS], size):
        if (repo.path / path).exists() and chance.random() < 0.6:
            edit[path] = None
        else:
            edit[path] = (
                chance.choice(CONFIGS[path])
                if path in CONFIGS
                else "\n".join(chance.choices(CHOICES[path], k=3))
            )
    return edit


def answer(repo, base, head, store):
    change = repo.between(base, head)
    graph = build_graph(change.head, store)
    links = {path: (graph.clauses(path), graph.marks(path, "")) for path in change.head.files}
    return links, graph.unresolved, graph.users_of("react"), find_affected(change, store)


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 25))])
def test_a_cached_answer_equals_a_fresh_one_over_a_random_history(repo, facts, seed):
    chance = random.Random(seed)
    base = repo.commit(random_edit(chance, repo, 14))
    for _ in range(12):
        head = repo.commit(random_edit(chance, repo, chance.randint(1, 2)))
        with closing(FactsCache(None)) as empty:
            assert answer(repo, base, head, facts) == answer(repo, base, head, empty)
        base = head


def test_the_saved_tests_follow_an_edit_a_move_and_a_removal(repo, facts):
    visit = "import { test } from '@playwright/test'\ntest('a', ({ page }) => page.goto('/%s'))"
    files = {"e2e/a.spec.ts": visit % "old", "e2e/b.spec.ts": visit % "b", "e2e/c.spec.ts": visit % "c"}
    edit = {"e2e/a.spec.ts": visit % "new", "e2e/b.spec.ts": None, "src/b.ts": visit % "b"}
    change = repo.change(files, edit)

    def visited(snapshot):
        return [test.visits[0].target for test in index_of(snapshot, facts).tests.values()]

    assert (visited(change.base), visited(change.head)) == (["/old", "/b", "/c"], ["/new", "/c"])


def test_a_test_that_could_not_be_read_is_read_in_the_next_run(repo, facts, monkeypatch):
    change = repo.change({"a.py": ""}, {"tests/test_a.py": "def test_it(client):\n    client.get('/a/')"})
    with monkeypatch.context() as patch:
        patch.setattr(change.head.repository, "digests", lambda ids, function: {})
        assert [(test.is_spec, test.visits) for test in find_tests(change.head, facts).values()] == [
            (True, ())
        ]
    assert find_tests(change.head, facts)["tests/test_a.py"].visits


def remember(value=b"fact"):
    with open_facts() as store:
        store.put("kind", {"key": value})


def recall():
    with open_facts() as store:
        return store.get("kind", ["key"]).get("key")


def cache_file(home):
    [file] = (home / "facts").iterdir()
    return file


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"junk" * 999, lambda data: data[:20_000], lambda data: data.replace(b"truth", b"error")],
    ids=["overwritten", "cut short", "one value"],
)
def test_a_damaged_cache_is_not_believed_and_is_rebuilt(home, damage):
    remember(b"truth")
    cache_file(home).write_bytes(damage(cache_file(home).read_bytes()))
    assert recall() is None
    remember()
    assert recall() == b"fact"


def test_facts_of_other_code_are_not_used_and_do_not_pile_up(home, monkeypatch):
    for version in range(5):
        monkeypatch.setattr(facts_cache, "CODE_VERSION", version)
        assert recall() is None
        remember()
    assert len(os.listdir(home / "facts")) == facts_cache.KEPT_VERSIONS


def test_the_version_follows_the_code(tmp_path):
    (tmp_path / "deep").mkdir()
    (tmp_path / "deep/scan.py").write_text("1")
    before = code_version(str(tmp_path))
    (tmp_path / "deep/scan.py").write_text("22")
    assert code_version(str(tmp_path)) != before


def test_a_cache_past_its_size_starts_again(monkeypatch):
    remember()
    monkeypatch.setattr(facts_cache, "MAX_CACHE_BYTES", 1)
    assert recall() is None


def test_a_home_that_cannot_be_written_costs_only_time(home):
    home.write_text("a file stands where the folder should")
    with open_facts() as store:
        store.put("kind", {"key": b"fact"})
        assert store.get("kind", ["key"]) == {"key": b"fact"}


def test_a_locked_cache_is_left_alone(home, monkeypatch):
    remember()
    monkeypatch.setattr(facts_cache, "LOCK_WAIT_SECONDS", 0)
    with closing(sqlite3.connect(cache_file(home))) as other:
        other.execute("BEGIN EXCLUSIVE")
        remember(b"lost")
    assert recall() == b"fact"


def test_a_full_disk_keeps_what_is_there():
    remember()
    with open_facts() as store:
        store._connected().execute("PRAGMA max_page_count = 4")
        store.put("kind", {"large": bytes(1_000_000)})
    assert recall() == b"fact"


def test_threads_and_connections_share_one_file(facts):
    def work(number):
        with open_facts() as own:
            store = own if number % 2 else facts
            store.put("kind", {str(number): b"%d" % number})
            return store.get("kind", [str(number)])

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(work, range(24))) == [{str(n): b"%d" % n} for n in range(24)]
