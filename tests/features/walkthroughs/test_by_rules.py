import json
import random
import re

import pytest

from reviews.engine.walkthrough.layers import dependencies_first
from tests.support.walkthroughs import numbered, written


def function(name, *imports):
    body = "".join(f"    step_{n} = {n}\n" for n in range(14))
    return "".join(f"from {each} import *\n" for each in imports) + f"def {name}():\n{body}"


def test_chapters_go_from_the_schema_along_imports_to_tests_and_lockfiles(repo):
    files = {
        "uv.lock": "new\n",
        "tests/test_pay.py": function("test_pay", "src.checkout.pay"),
        "src/checkout/pay.py": function("pay", "src.tax.rates") + function("refund"),
        "src/checkout/pay.html": "<p>Pay</p>\n",
        "src/tax/rates.py": function("rate"),
        "db/migrations/002.sql": "ALTER TABLE orders ADD tax int;\n",
        "README.md": "Taxes\n",
    }
    guide = written(repo.change({"uv.lock": "old\n"}, files))
    assert [path for chapter in guide.chapters for path in chapter.files] == [
        *("db/migrations/002.sql", "src/tax/rates.py", "src/checkout/pay.py", "src/checkout/pay.html"),
        *("tests/test_pay.py", "README.md", "uv.lock"),
    ]
    assert [chapter.generated for chapter in guide.chapters] == [False] * 5 + [True]
    assert "New: `pay` and `refund`" in guide.chapters[2].explanation
    assert f"builds on “{guide.chapters[1].title}”" in guide.chapters[2].explanation


def test_many_areas_still_make_ten_chapters(repo):
    files = {f"src/feature{n}/logic.py": function(f"do_{n}") for n in range(20)}
    others = ["a.lock", "README.md", "tests/test_a.py", "setup.cfg", "locales/de.json", "migrations/1.sql"]
    guide = written(repo.change({"x": "x\n"}, files | dict.fromkeys(others, "a = 1\n")))
    assert len(guide.chapters) == 10
    assert sorted(path for chapter in guide.chapters for path in chapter.files) == sorted([*files, *others])


def test_every_line_that_git_calls_changed_is_under_exactly_one_anchor(repo):
    chance = random.Random(9)

    def edited():
        edits = {
            f"line_{chance.randint(1, 60)}": chance.choice([None, "a = 1", "a = 1\nb = 2"]) for _ in range(9)
        }
        return numbered(60, **edits)

    before = {f"m{n}.py": numbered(60) for n in range(25)}
    odd = {"gone.py": None, "old.txt": None, "new.txt": "moved\n", "logo.png": b"\0\1", "empty.py": ""}
    change = repo.change(
        before | {"gone.py": "x = 1\n", "old.txt": "moved\n"}, {p: edited() for p in before} | odd
    )
    anchors = [anchor for chapter in written(change).chapters for anchor in chapter.anchors]
    assert {a.file for a in anchors if not a.line} == {"gone.py", "new.txt", "logo.png", "empty.py"}
    for path in before:
        hunks = re.findall(r"^@@ \S+ \+(\d+)(?:,(\d+))?", repo.git("diff", "-U0", "main", "--", path), re.M)
        assert hunks
        for start, size in ((max(int(start), 1), int(size or 1)) for start, size in hunks):
            for line in range(start, start + max(size, 1)):
                assert sum(a.file == path and a.line <= line <= a.line_end for a in anchors) == 1


def test_a_tour_stops_at_the_risk(change):
    tour = written(change, "tour")
    anchors = [anchor for stop in tour.stops for anchor in stop.anchors]
    assert {anchor.file for anchor in anchors} == {"cart.py", "rates.py"}
    assert any("Guard removed" in anchor.label for anchor in anchors)
    assert "Guard removed" in tour.key_takeaways[0]


def test_a_tour_of_removals_names_only_what_changed(repo):
    before = {"a.py": "FIRST = 1\nKEPT = 2\nALSO = 3\nLAST = 4\n", "b.py": "x = 1\n"}
    tour = written(repo.change(before, {"a.py": "KEPT = 2\nALSO = 3\n", "b.py": None}), "tour")
    assert (tour.title, tour.after) == ("Edits a.py; removes b.py", "No line is new.")


def test_a_tour_counts_only_the_files_that_gain_lines(repo):
    tour = written(repo.change({"a.py": "x = 1\n"}, {"b.txt": "y\n", "logo.png": b"\0\1"}), "tour")
    assert (tour.before, tour.after) == ("No old line is gone or rewritten.", "1 line in 1 file is new.")


def test_a_caption_admits_edits_in_a_moved_file_and_keeps_a_name_in_its_quotes(repo):
    after = {"old.py": None, "new.py": numbered(60, line_5="a = 1"), "a`b.py": "x = 1\n"}
    told = " ".join(c.explanation for c in written(repo.change({"old.py": numbered(60)}, after)).chapters)
    assert "oves and edits `new.py`" in told
    assert "Adds `a'b.py`" in told


def test_a_cycle_of_imports_is_cut():
    assert dependencies_first("abcd", {"a": "b", "b": "ca", "c": "a", "d": "z"}) == list("cbad")


def test_the_command_writes_json_with_anchors(change, repo, localdost):
    done = localdost("guide", "--format", "json", cwd=repo.path)
    anchors = [anchor for chapter in json.loads(done.stdout)["chapters"] for anchor in chapter["anchors"]]
    assert [(a["line"], a["lineEnd"]) for a in anchors if a["file"] == "rates.py"] == [(5, 5), (60, 60)]


@pytest.mark.slow
@pytest.mark.parametrize("kind", [(), ("--tour",)])
def test_the_commands_documents_keep_text_as_text(repo, localdost, kind):
    token = "ghp_" + "a1B2" * 9
    repo.change({"a.py": "x = 1\n"}, {"<img>.py": f"x = '''\n```\n<img src=x> {token}\n'''\n"})
    page, markdown = (
        localdost("guide", *kind, "--format", name, cwd=repo.path).stdout for name in ("html", "markdown")
    )
    assert "&lt;img" in page
    assert not re.search(r"<img|<script|<link|url\(|https?:", page)
    assert "````diff\n@@ line 1 @@\n+x = '''\n+```" in markdown
    assert token not in page + markdown


@pytest.mark.slow
def test_no_change_is_an_empty_guide(repo, localdost):
    repo.commit({"a.py": "x = 1\n"})
    assert (
        json.loads(localdost("guide", "--base=main", "--format=json", cwd=repo.path).stdout)["chapters"] == []
    )
    assert "Nothing changed" in localdost("guide", "--base=main", "--tour", cwd=repo.path).stdout
