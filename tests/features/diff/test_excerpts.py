import random

import pytest

from reviews.engine.schema import CodeRef
from reviews.engine.scope.build import build_scope
from reviews.render import excerpts
from tests.support.reviews import review_of


def text(lines):
    return "".join(f"{line}\n" for line in lines).encode()


@pytest.mark.parametrize("seed", range(2))
def test_stored_lines_are_the_files_own_and_hold_every_change(repo, seed):
    chance = random.Random(seed)

    def lines():
        return [f"line {n}" for n in range(chance.choice([0, 1, 5, 40])) if chance.random() < 0.85]

    before, after = ({f"{n}.txt": lines() for n in range(40)} for _ in range(2))
    change = repo.change(*({path: text(rows) for path, rows in side.items()} for side in (before, after)))
    diffs = list(excerpts.file_diffs(change, build_scope(change), review_of(change)))
    assert len(diffs) > 20
    for diff in diffs:
        for line in diff.lines:
            assert line.sign == "+" or before[diff.path][line.old - 1] == line.text
            assert line.sign == "-" or after[diff.path][line.new - 1] == line.text
        assert sum(line.sign != " " for line in diff.lines) == diff.additions + diff.deletions


def test_a_diff_over_the_limit_keeps_its_start_and_its_length(repo):
    change = repo.change({"a.txt": "a\n"}, {"big.txt": text(range(excerpts.MAX_LINES_PER_FILE + 7))})
    [diff] = excerpts.file_diffs(change, build_scope(change), review_of(change))
    assert [line.at for line in diff.lines] == [*range(2000), 2006]


def test_a_long_removal_does_not_hide_the_cited_line():
    lines = [excerpts.Line("-", n, 1, "gone", n - 1) for n in range(1, 200)]
    lines.append(excerpts.Line("+", 0, 1, "cited", 199))
    shown = excerpts.excerpt(lines, CodeRef(file="a", line=1))
    assert (len(shown), shown[-1].text) == (excerpts.MAX_EXCERPT_LINES, "cited")
