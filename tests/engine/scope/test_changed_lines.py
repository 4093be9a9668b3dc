import os
import random

import pytest

from reviews.engine.limits import MAX_BLOB_BYTES
from reviews.engine.scope.build import build_scope


def scope_of(repo, before, after):
    return build_scope(repo.change(before, after)).by_path


def removed(file):
    return {number for hunk in file.hunks for number, _ in hunk.removed_lines()}


def numbered(count):
    return [f"line {number}\n" for number in range(1, count + 1)]


@pytest.mark.parametrize(
    "path", ["src/señal.ts", 'say "hi".ts', "ui/order form.tsx", "plan b/steps.md", "a\nb.py", ":(x)*.py"]
)
def test_awkward_paths_come_through_exactly(repo, path):
    files = scope_of(repo, {path: "one\n"}, {path: "one\ntwo\n", f"new/{path}": "x\n"})

    assert {name: (file.status, file.changed) for name, file in files.items()} == {
        path: ("modified", {2}),
        f"new/{path}": ("added", {1}),
    }


def test_content_that_looks_like_a_header_is_content(repo):
    middle = "".join(numbered(18))
    before = f"-- a/legacy rows\n{middle}old\n"
    after = f"++ b/fresh rows\n{middle}@@ -1 +1 @@\n"
    (file,) = scope_of(repo, {"db/seed.sql": before}, {"db/seed.sql": after}).values()

    assert (len(file.hunks), file.changed, removed(file)) == (2, {1, 20}, {1, 20})


def test_missing_final_newline_is_not_a_line(repo):
    file = scope_of(repo, {"a.txt": "alpha\nbeta"}, {"a.txt": "alpha\nbeta\ngamma"})["a.txt"]

    assert (removed(file), file.changed) == ({2}, {2, 3})


def test_hunks_with_a_count_left_out_or_zero(repo):
    lines = numbered(9)
    files = scope_of(
        repo,
        {"edit.py": "".join(lines), "cut.py": "#\n" + "".join(lines[1:])},
        {
            "one.py": "x\n",
            "edit.py": "".join([*lines[:6], "new\n", *lines[7:]]),
            "cut.py": "#\n" + "".join(lines[1:3] + lines[5:]),
        },
    )

    assert files["one.py"].changed == {1}
    assert (removed(files["edit.py"]), files["edit.py"].changed) == ({7}, {7})
    assert (removed(files["cut.py"]), files["cut.py"].changed) == ({4, 5}, set())
    assert files["cut.py"].citable == {3, 4}


def test_deletion_anchors_stay_inside_the_file(repo):
    files = scope_of(
        repo,
        {"top.py": "a\nb\n", "end.py": "c\nd\n", "gone.py": "e\n", "emptied.py": "f\n"},
        {"top.py": "b\n", "end.py": "c\n", "gone.py": None, "emptied.py": "\n"},
    )

    assert {path: file.citable for path, file in files.items()} == {
        "top.py": {1},
        "end.py": {1},
        "gone.py": {0},
        "emptied.py": {0},
    }


def test_files_without_hunks_keep_their_own_status(repo):
    base = repo.commit({"bin/ship.sh": "go\n", "logo.png": b"\0one", "shop/tax.py": "rate = 1\n"})
    os.chmod(repo.path / "bin/ship.sh", 0o755)
    head = repo.commit({"shop/__init__.py": b"", "logo.png": b"\0two", "shop/tax.py": "rate = 2\n"})
    files = build_scope(repo.between(base, head)).by_path

    assert files["shop/__init__.py"].status == "added"
    assert files["bin/ship.sh"].mode_changed
    assert files["logo.png"].file_class == "binary"
    assert [path for path, file in files.items() if file.hunks] == ["shop/tax.py"]


def test_a_pure_rename_has_both_paths_and_no_lines(repo):
    text = "export const cart = 1;\n"
    old, new = "Web App/old/cart.ts", "Web App/new/cart.ts"
    (file,) = scope_of(repo, {old: text}, {old: None, new: text}).values()

    assert (file.status, file.old_path, file.path, file.hunks) == ("renamed", old, new, ())
    assert file.old_lines == file.new_lines == (text.strip(),)


def test_an_edited_rename_has_only_the_edited_lines(repo):
    text = "".join(numbered(20))
    (file,) = scope_of(repo, {"a.py": text}, {"a.py": None, "b.py": text + "more\n"}).values()

    assert (file.status, file.changed, file.deletions) == ("renamed", {21}, 0)


def test_bytes_that_are_not_utf8_become_replacement_characters(repo):
    files = scope_of(
        repo,
        {"data/towns.csv": b"Lyon\n", "app/main.py": "a\n"},
        {"data/towns.csv": b"Lyon\nOrl\xe9ans\n", "app/main.py": "b\n"},
    )

    assert files["data/towns.csv"].hunks[0].added == ("Orl\ufffdans",)
    assert files["app/main.py"].changed == {1}


def test_only_a_line_feed_ends_a_line(repo):
    start = "\ufeffa\fb\u2028c\rd\r\n".encode()
    file = scope_of(repo, {"a.py": start + b"old\r\n"}, {"a.py": start + b"new\r\n"})["a.py"]

    assert list(file.hunks[0].added_lines()) == [(2, "new")]
    assert file.new_lines[0].startswith("a\f")


@pytest.mark.parametrize(
    "setting",
    [
        "diff.noprefix=true",
        "diff.mnemonicPrefix=true",
        "color.ui=always",
        "diff.external=false",
        "diff.context=9",
        "diff.interHunkContext=9",
        "diff.algorithm=patience",
        "core.abbrev=5",
    ],
)
def test_git_settings_make_no_difference(repo, setting, monkeypatch):
    repo.git("config", *setting.split("="))
    monkeypatch.setenv("GIT_DIFF_OPTS", "-u5")
    (file,) = scope_of(repo, {"b/util.py": "a\nb\nc\nd\n"}, {"b/util.py": "A\nb\nC\nd\n"}).values()

    assert (file.path, file.changed, len(file.hunks)) == ("b/util.py", {1, 3}, 2)


def test_attributes_cannot_hide_a_file_as_binary(repo):
    files = scope_of(repo, {"a.py": "a\nb\n"}, {"a.py": "a\nB\n", ".gitattributes": "*.py binary\n"})

    assert (files["a.py"].file_class, files["a.py"].changed) == ("source", {2})


def test_symlinks_and_submodules_are_named_and_never_followed(repo, tmp_path):
    (tmp_path / "outside").write_text("private")
    base = repo.commit({"link.py": "x = 1\n"})
    (repo.path / "link.py").unlink()
    (repo.path / "link.py").symlink_to(tmp_path / "outside")
    repo.git("add", "-A")
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},lib")
    repo.git("commit", "-qm", "Link")
    change = repo.between(base, "HEAD")
    files = build_scope(change).by_path

    assert (files["link.py"].kind, files["link.py"].new_lines) == ("symlink", (str(tmp_path / "outside"),))
    assert (files["lib"].kind, files["lib"].unread) == ("submodule", "")
    assert change.head.text("link.py") is None


def test_a_file_over_the_limit_is_uncovered_and_the_rest_is_read(repo):
    big = b"x\n" * (MAX_BLOB_BYTES // 2 + 1)
    files = scope_of(repo, {"big.py": b"x\n", "a.py": "a\nb\n"}, {"big.py": big, "a.py": "a\nc\n"})

    assert ("over 8 MB" in files["big.py"].unread, files["big.py"].hunks) == (True, ())
    assert files["a.py"].changed == {2}


def test_hunks_turn_each_old_file_into_the_new_one(repo):
    chance = random.Random(7)
    pieces = [
        "@@ -1 +1 @@",
        "+++ b/x",
        "--- a/x",
        "index 1..2",
        "\\ No newline",
        "",
        " ",
        "é",
        "a\fb",
        "code",
    ]

    def text():
        return (
            "\n".join(chance.choices(pieces, k=chance.randrange(12))) + chance.choice(["", "\n"])
        ).encode()

    names = [f"f{number}" for number in range(150)]
    files = scope_of(repo, {name: text() for name in names}, {name: text() for name in names})

    assert len(files) > 100
    for file in files.values():
        lines = list(file.old_lines)
        for hunk in reversed(file.hunks):
            start = hunk.old_start - 1 if hunk.removed else hunk.old_start
            lines[start : start + len(hunk.removed)] = hunk.added
        assert tuple(lines) == file.new_lines
