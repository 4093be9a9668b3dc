"""Changes, settings and reports far past any sane size, each under a cap on memory and time."""

import json
import os
import sys

import pytest

from reviews.engine.limits import MB
from tests.support.oversize import capped, commit

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="The cap on memory needs Linux"),
]
GUARDED = "def pay(user):\n    if not user.is_admin:\n        raise Denied\n    send(user)\n"
UNGUARDED = "def pay(user):\n    send(user)\n"


@pytest.fixture
def review(repo, localdost):
    """Every change also removes an access check, which must still be found."""

    def run(after=(), before=(), *options, command="review"):
        commit(repo, {"pay.py": GUARDED.encode(), **dict(before)})
        commit(repo, {"pay.py": UNGUARDED.encode(), **dict(after)})
        where = ("--repo", repo.path, "--base", "main~1", "--head", "main")
        return localdost(command, *where, "--format", "json", *options, preexec_fn=capped)

    return run


def reviewed(done, status):
    assert done.returncode == status, done.stderr[-2000:]
    found = json.loads(done.stdout)
    assert any(risk["evidence"][0]["file"] == "pay.py" for risk in found["risks"])
    return found


def missing(done):
    return " ".join(reviewed(done, 3)["coverage"]["missing"])


def refusal(done):
    assert (done.returncode, done.stdout) == (2, ""), done.stderr[-2000:]
    last = done.stderr.splitlines()[-1]
    assert len(last) < 400
    return last


def test_a_hundred_thousand_files_are_refused(review):
    assert "100,001 files" in refusal(review({f"d{n // 300}/f{n}.py": b"x = 1\n" for n in range(100_000)}))


def test_five_million_lines_are_read_as_far_as_the_limit(review):
    files = {f"z/f{n}.txt": b"%d\n" % n * 100_000 for n in range(50)}
    said = missing(review(files))
    assert "over 500,000 lines changed: z/" in said
    assert "5,000,000 lines: z/" in said


def test_many_large_files_are_not_all_read(review):
    files = {f"z/f{n}.txt": (b"%04d" % n * 1000 + b"\n", 1000) for n in range(40)}
    assert "hold over 128 MB" in missing(review(files))


def test_ignored_files_leave_the_room_to_the_others(review):
    files = {f"data/f{n}.txt": b"%d\n" % n * 499_999 for n in range(3)}
    reviewed(review(files, {".localdost/review.yml": b"ignore: data/"}), 0)


@pytest.mark.parametrize("content", [(b"x=1;" * 250_000, 50), (bytes(MB), 1024)], ids=["50 MB line", "1 GB"])
def test_a_huge_blob_is_named_as_unread(review, content):
    assert "over 8 MB or absent from this copy: big.js" in missing(review({"big.js": content}))


def test_a_guide_says_what_was_not_read(review):
    done = review({"big.js": (b"x=1;" * 250_000, 9)}, command="guide")
    assert "over 8 MB or absent from this copy: big.js" in json.loads(done.stdout)["notes"][0]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("deep.ts", "x = " + "[" * 200_000 + "1" + "]" * 200_000),
        ("deep.py", "x = " + "(" * 200_000 + "1" + ")" * 200_000),
        ("long.js", "token=" * 1_000_000 + "1"),
    ],
    ids=["deep script", "deep Python", "long line"],
)
def test_a_program_without_a_syntax_tree_says_so(review, path, text):
    found = reviewed(review({path: text.replace("1", "2").encode()}, {path: text.encode()}), 3)
    assert found["coverage"]["missing"][0].endswith(f"levels deep: {path}.")
    assert f"Patterns read only 1,000 characters of 1 changed line: {path}:1." in found["notes"]


def test_the_trees_of_many_large_programs_are_not_all_kept(review):
    body = b"go(a, [b]);\n" * 12_000
    before = {f"z/f{n}.js": body + b"// %d\n" % n for n in range(20)}
    after = {path: text + b"stop();\n" for path, text in before.items()}
    assert reviewed(review(after, before), 0)["stats"]["files"] == 21


def test_comments_that_never_close_count_as_behaviour(review):
    found = reviewed(review({"a.css": b"/* a\n" * 39_000 + b"\n"}, {"a.css": b"/* a\n" * 39_000}), 0)
    assert "a.css" in found["summary"]


def bomb(last):
    lines = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 30)]
    return "\n".join(["a0: &a0 [x]", *lines, last]).encode()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (bomb("ignore: *a29"), "aliases expand too far"),
        (bomb("? *a29\n: 1"), "a key must be text"),
        (b"ignore: [&a " + b"x" * 15_000 + b", *a" * 50_000 + b"]", "aliases expand too far"),
        (b"ignore: " + b"[" * 100_000, "cannot be read as YAML"),
        (b"ignore: '" + b"{a,b}" * 50 + b"'", "line 1: ignore: The pattern"),
        ((b"# padding\n" * 100_000, 1), "over 256 KB"),
        ((b"# padding\n" * 100_000, 20), "too large"),
    ],
    ids=["bomb", "bomb in a key", "long alias", "deep", "braces", "1 MB", "20 MB"],
)
def test_hostile_settings_are_refused(review, text, cause):
    assert cause in refusal(review({}, {".localdost/review.yml": text}))


def test_a_yaml_bomb_in_the_change_is_never_expanded(review):
    reviewed(review({"a.yml": bomb("# a comment")}, {"a.yml": bomb("")}), 0)


def test_no_path_makes_a_pattern_backtrack(review):
    glob = b"**/a*a*a*a*a*a*a*a*b/**/a*/**/a*/**/a*/**/b"
    before = {".localdost/review.yml": b"ignore: '%s'" % glob, "CODEOWNERS": glob + b" @org/team"}
    reviewed(review({"/".join(["a" * 60] * 60) + ".yml": b"a: 1\n"}, before), 0)


def test_a_huge_lens_and_a_huge_codeowners_file_are_named(review):
    before = {".localdost/lenses/big.md": (b"- a step\n", 500_000), "CODEOWNERS": (b"/a/ @org/a\n", 500_000)}
    found = reviewed(review({"a.yml": b"a: 1\n"}, before), 3)
    assert "big.md is over 256 KB" in found["coverage"]["missing"][0]
    assert any("CODEOWNERS is over 3 MB" in note for note in found["notes"])


def lcov(path, lines):
    return f"SF:{path}\n" + "".join(f"DA:{n},1\n" for n in lines) + "end_of_record\n"


def istanbul(path, lines):
    statements = {n: {"start": {"line": n, "column": 0}, "end": {"line": n, "column": 9}} for n in lines}
    return f'"{path}":' + json.dumps({"path": path, "statementMap": statements, "s": dict.fromkeys(lines, 1)})


def cobertura(path, lines):
    hits = "".join(f'<line number="{n}" hits="1"/>' for n in lines)
    return f'<class filename="{path}"><lines>{hits}</lines></class>'


@pytest.mark.parametrize(
    ("entry", "start", "between", "end"),
    [(lcov, "", "", ""), (istanbul, "{", ",", "}"), (cobertura, "<coverage>", "", "</coverage>")],
    ids=["lcov", "Istanbul", "Cobertura"],
)
def test_a_large_report_is_read(review, tmp_path, entry, start, between, end):
    other = entry("PATH", range(1, 500))
    entries = [other.replace("PATH", f"src/f{n}.py") for n in range(20 * MB // len(other))]
    report = tmp_path / "report"
    report.write_text(start + between.join([*entries, entry("cart.py", [1])]) + end)
    found = reviewed(review({"cart.py": b"go()\n"}, {}, "--coverage", report), 0)
    files = found["lineCoverage"]["files"]
    assert [(file["file"], file["hit"]) for file in files if not file["unknown"]] == [("cart.py", [1])]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "over the limit"),
        (b"SF:a\n" * 5_000_000, "over 500,000 entries"),
        (b"SF:" + b"a/" * 10_000_000, "a path of over 1,000 characters"),
        (b'{"a":' * 1_000_000, "not valid Istanbul JSON"),
        (b"<a>" * 10_000_000, "not valid Cobertura XML"),
    ],
    ids=["10 GB", "entries", "path", "deep JSON", "deep XML"],
)
def test_a_hostile_report_is_refused(review, tmp_path, content, cause):
    report = tmp_path / "report"
    report.write_bytes(content or b"")
    if not content:
        os.truncate(report, 10 * 1024 * MB)
    assert cause in refusal(review({}, {}, "--coverage", report))
