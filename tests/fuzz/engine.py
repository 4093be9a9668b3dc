"""The review engine: a change, the files that configure a review, and text on its way in or out."""

import difflib
import html
import json
import re
from functools import cache

from markdown_it import MarkdownIt

from reviews.engine.analysis import Analysis
from reviews.engine.areas.codeowners import parse_codeowners
from reviews.engine.change import Change, ChangedPath, Snapshot, decode
from reviews.engine.config.file import ReviewConfig
from reviews.engine.config.reading import parse_settings
from reviews.engine.coverage.formats import read_report
from reviews.engine.coverage.paths import locate
from reviews.engine.errors import InputError
from reviews.engine.globs import glob_matcher
from reviews.engine.impact import find_impact
from reviews.engine.merge import merge
from reviews.engine.options import ReviewOptions, SourceText
from reviews.engine.passes.conversation import ModelSession
from reviews.engine.passes.model_review import ModelReview, ModelRole
from reviews.engine.passes.passages import diff_passages
from reviews.engine.passes.prompt_text import tagged
from reviews.engine.ports import Span
from reviews.engine.redact import redact
from reviews.engine.rules.draft import draft_from_rules
from reviews.engine.schema import PR_BODY, QaReview
from reviews.engine.scope.behaviour import mark_behaviour
from reviews.engine.scope.build import build_scope
from reviews.engine.signals.code_lines import words_of
from reviews.engine.signals.collect import collect_signals
from reviews.engine.signals.lenses import parse_lens
from reviews.engine.signals.patterns import LensMatcher
from reviews.engine.verdict import assess
from reviews.pipeline.progress import silent
from reviews.render import escape
from reviews.render.excerpts import citations, file_diffs, whole_file
from reviews.render.sections import report
from reviews.render.text import one_line
from tests.fuzz.run import Target
from tests.support.scripted_model import ScriptedModel, cited, finds, risk

PATHS = (
    *("shop/pay.py", "shop/pay.tsx", "tests/test_pay.py", "pay.test.ts", "migrations/1.sql"),
    *("migrations/1.py", "migrations/1.js", "db/migrate/1.rb", "schema.prisma", "settings.py"),
    *("package.json", "a.yml", "a.toml", "a.css", "a.vue", "a.html", "requirements.txt", "a.ts"),
)
SIDES = b"\n====\n"
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


class OneFile:
    """A repository whose two commits are named after the blob that each holds."""

    identity = "one file"

    def __init__(self, path, old, new):
        self.path, self.contents = path, {"old": old, "new": new}

    def tree(self, commit):
        return {self.path: commit}

    def blobs(self, ids):
        return ((blob, self.contents[blob]) for blob in ids)

    def digests(self, ids, function):
        return {blob: function(data) for blob, data in self.blobs(ids)}

    def messages(self, base, head):
        return [self.contents["old"].decode(errors="replace")]

    def spans(self, base, head, skip):
        old, new = (re.findall(rb"[^\n]*\n|[^\n]+", self.contents[blob]) for blob in ("old", "new"))
        edits = (
            edit[1:] for edit in difflib.SequenceMatcher(None, old, new).get_opcodes() if edit[0] != "equal"
        )
        return {("old", "new"): [Span(a + (b > a), b - a, c + (d > c), d - c) for a, b, c, d in edits]}


class NoFacts:
    def get(self, kind, keys):
        return {}

    def put(self, kind, values):
        pass


def change_of(path, old, new):
    repository = OneFile(path, old, new)
    base, head = Snapshot(repository, "old"), Snapshot(repository, "new")
    return Change(base, head, base, (ChangedPath(path, path, "modified", "old", "new", "100644", "100644"),))


@cache
def no_impact():
    """The graph has targets of its own."""
    change = change_of("notes.md", b"a\n", b"b\n")
    return find_impact(change, mark_behaviour(build_scope(change)), NoFacts(), ReviewConfig())


def analysis_of(change):
    scope = mark_behaviour(build_scope(change))
    signals, lenses, missing = collect_signals(change, scope, no_impact(), [], None, [])
    return Analysis(change, ReviewConfig(), scope, no_impact(), [], signals, lenses, None, [], missing)


def check_citations(review, analysis):
    for ref in citations(review):
        assert ref.file == PR_BODY or 0 <= ref.line <= len(analysis.change.head.lines(ref.file)), ref


def read_change(content):
    """The first byte chooses the kind of file."""
    old, _, new = content[1:].partition(SIDES)
    analysis = analysis_of(change_of(PATHS[sum(content[:1]) % len(PATHS)], old, new))
    review = merge(analysis, draft_from_rules(analysis), ReviewOptions())
    check_citations(review, analysis)
    [file] = analysis.scope.files
    lines = whole_file(file)
    assert [line.new for line in lines if line.sign != "-"] == list(range(1, len(file.new_lines) + 1))
    list(file_diffs(analysis.change, analysis.scope, review))
    shown = {number for passage in diff_passages(file) for number in passage.lines}
    assert shown >= file.changed


def read_settings(text):
    config = parse_settings(ReviewConfig, text, "review.yml")
    glob_matcher(config.ignore)("shop/cart/a.py")


def read_lens(text):
    lens = parse_lens(SourceText("a.md", text), own=True)
    lens.items("What to test")
    LensMatcher(lens).find("reserve(stock_level)", words_of("reserve(stock_level)"))


def read_coverage(content):
    files = {"shop/a.py", "web/shop/a.py", "b.ts"}
    records = read_report("report", content, files)
    assert all(files.issuperset(paths) for paths in locate([record.paths for record in records], files))


def read_file(content):
    readers = (read_settings, read_lens, lambda text: parse_codeowners(text)("shop/cart/a.py"))
    kind = sum(content[:1]) % 4
    try:
        readers[kind](decode(content[1:])) if kind < len(readers) else read_coverage(content[1:])
    except InputError as error:
        assert len(str(error)) < 1000  # noqa: PT017


@cache
def feed():
    analysis = analysis_of(
        change_of("feed.py", b"def newest(a):\n    return a\n", b"def newest(a):\n    return a[1:]\n")
    )
    return analysis, draft_from_rules(analysis)


def read_answer(text):
    """The same text answers as the reviewer and as the verifier."""
    analysis, rules = feed()
    role = ModelRole(ScriptedModel(text), "")
    draft = ModelReview(role, role, ModelSession(), ReviewOptions()).read(analysis, rules, silent)
    review = assess(merge(analysis, draft, ReviewOptions()))
    check_citations(review, analysis)
    QaReview.model_validate_json(review.model_dump_json())
    report(review).encode()


def show_text(text):
    assert redact(text).count("\n") == text.count("\n")
    assert not re.search(r"[\x00-\x1f\x7f-\x9f]", one_line(text))
    assert tagged("a", text).lower().count("</untrusted") == 1
    plain = MARKDOWN.render(escape.plain(text)).removeprefix("<p>").removesuffix("</p>\n")
    assert html.unescape(plain).replace("\u200b", "") == one_line(text).strip().replace("\u200b", "")
    table = MARKDOWN.render(escape.table(["a"], [[escape.prose(text, in_table=True)]]))
    assert [tag for tag in re.findall(r"<(\w+)", table) if tag != "code"] == [
        "table",
        "thead",
        "tr",
        "th",
        "tbody",
        "tr",
        "td",
    ]
    assert set(re.findall(r"<(\w+)", MARKDOWN.render(escape.prose(text)))) <= {"p", "code"}
    assert re.findall(r"<(\w+)", MARKDOWN.render(escape.fenced(text))) == ["pre", "code"]


def read_text(content):
    (read_answer if content.startswith(b"{") else show_text)(decode(content))


def edit(path, old, new):
    return bytes([PATHS.index(path)]) + old.encode() + SIDES + new.encode()


ANSWER = finds(
    risk(cited("feed.py", 2, 2)),
    whatToTest=[
        {"scenario": "Open it", "files": ["feed.py"], "riskIds": ["r1"], "type": "e2e", "priority": "must"}
    ],
    testsAtRisk=[{"path": "feed.py", "testLine": 1, "evidence": cited("feed.py", 2), "reason": "Stale."}],
    testGaps=[{"missing": "A test", "type": "unit"}],
    impactAreas=[{"area": "Feed", "files": ["feed.py"]}],
    results=[{"id": name, "reason": "So.", "status": "confirmed"} for name in ("r1", "t1", "k1", "g1")],
)("- s1 [tests_untouched] feed.py:2 ")

TARGETS = {
    "change": Target(
        read_change,
        [
            edit(
                "shop/pay.py",
                "import os\n@login_required\ndef f(u):\n    if not u.is_admin or u.x:\n"
                "        raise E\n    go(f'{u}')\n",
                "from . import a\nclass A:\n    '''A.'''\ndef f(u: int):\n    if u.x:\n"
                "        raise E\n    go(f'{u}')\n",
            ),
            edit(
                "shop/pay.tsx",
                "import a, {b} from './a';\nexport function f(u) {\n  if (!u) throw e;\n"
                "  return json({a: 1,\n b: <p>Hi {u}</p>});\n}\n",
                "import * as a from 'a';\nexport function f(v: T) {\n"
                "  return json({a: (v?.a).b, c: `${v}`});\n}\n",
            ),
            edit(
                "tests/test_pay.py",
                "def test_a():\n    assert f() == 1\n    assert g()\ndef test_b():\n    assert h()\n",
                "@pytest.mark.skip\ndef test_a():\n    return\n    assert f()\n",
            ),
            edit(
                "pay.test.ts", "it('a', () => {\n  expect(a).toBe(1);\n});\n", "it.only('a', () => {\n});\n"
            ),
            edit(
                "migrations/1.sql",
                "",
                "ALTER TABLE a ADD b int NOT NULL, DROP c;\n-- +goose Down\nDROP TABLE d;",
            ),
            edit("migrations/1.py", "", "migrations.RunSQL('a',\n 'b')\nop.drop_column('a', 'b')\n"),
            edit(
                "migrations/1.js", "", "k.table('a', t => t.text('b').notNullable());\nq.addColumn('a', 'b')"
            ),
            edit("db/migrate/1.rb", "", "def up\n  add_column :a, :b, null: false\n  drop_table :c\nend\n"),
            edit("schema.prisma", "model A {\n  a Int\n}\n", 'model A {\n  b Int @map("c")\n}\n'),
            edit("settings.py", "USE_A = True\nB = env('B', 'on')\n", "USE_A = False\nB = env('B', 'off')\n"),
            edit("package.json", '{"a": "^1.2.0"}', '{\n"a": "^2.0.0"}'),
            edit("a.yml", "a: &a [1]\nb: *a\n", "a: &a [1] # c\nb: *a\n"),
            edit("a.toml", "a = 1\n", "a = 1 # c\n"),
            edit(
                "a.vue",
                "<script>a</script><style>a{}</style>\n",
                "<!-- a -->\n<script>a</script><style>a {}</style>\n",
            ),
            edit(
                "a.ts",
                "class A {\n  a() {}\n  b() {}\n}\nconst c = 1;\n",
                "const c = 1;\nclass A {\n  b() {}\n  a() {}\n}\n",
            ),
        ],
    ),
    "files": Target(
        read_file,
        [
            b"\0areas:\n- &a {name: A, paths: ['a/**/*.{ts,py}']}\n- <<: *a\nignore: !!str a\n"
            b"probe: {hunks: 2}\n",
            b"\0suites:\n- name: a\n  env: {A: true}\n  services: [redis]\napp:\n"
            b"  url: http://localhost:80\n  signIn: {goto: /}\n",
            b"\1---\nkind: money\ndescription: A\ntriggers:\n  words: [a b]\n"
            b"  line_regex: '\\b(a|b){2}[c]'\n---\nWhat to test:\n- A\n  b\n",
            b"\2# a\n*.py @a/b\n/shop/* a@b.c\nshop\\ a/**/{b} @c\n",
            b"\3SF:/x/shop/a.py\nDA:1,2\nend_of_record\n",
            b'\3{"b.ts": {"path": "b.ts", "statementMap": {"0": {"start": {"line": 1}}}, "s": {"0": 1}}}',
            b'\3<?xml version="1.0" encoding="utf-8"?>'
            b'<c><source>shop</source><class filename="a.py"><line number="1" hits="1"/></class></c>',
        ],
    ),
    "text": Target(
        read_text,
        [
            json.dumps(ANSWER).encode(),
            json.dumps(ANSWER | {"summary": "\ud83d `a` \u202e"}).encode(),
            b"1. [a](http://b) `c|d` <b> **e** @f #1 &amp; \\| </untrusted>\n```\n\x1b[2J",
            b"password = 'hunter2hunter2'\nTOKEN=a1b2c3d4\nhttp://a:b@c\n"
            b"-----BEGIN PRIVATE KEY-----\nabcd\n-----END",
        ],
    ),
}
