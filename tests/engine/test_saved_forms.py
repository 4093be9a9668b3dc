"""The owner's files, however a system spells their names or encodes their text."""

import json

import pytest

from reviews.engine.areas.codeowners import read_codeowners
from reviews.engine.config.file import load_config
from reviews.engine.config.instructions import instructions, notes_on_instructions
from reviews.engine.coverage.changed_lines import measure_changed_lines
from reviews.engine.errors import InputError
from reviews.engine.options import CoverageReport
from reviews.engine.scope.build import build_scope
from reviews.engine.signals.lenses import load_lenses

LENS = "---\nkind: money\ndescription: Fees\ntriggers: {words: fee}\n---\n"
TEXTS = ("ignore: größe/\n", "Count in cents.\n", LENS, "* @demo/all\n")
PATHS = (".localdost/review.yml", ".localdost/review.md", ".localdost/lenses/fees.md", "CODEOWNERS")
REPORTS = {
    "coverage/lcov.info": "SF:fee.py\nDA:1,1\nend_of_record\n",
    "coverage/coverage-final.json": json.dumps(
        {"fee.py": {"statementMap": {"0": {"start": {"line": 1}}}, "s": {"0": 1}}}
    ),
    "coverage.xml": '<?xml version="1.0" encoding="UTF-16"?>\n'
    '<coverage><class filename="fee.py"><line number="1" hits="1"/></class></coverage>',
}


@pytest.mark.parametrize(
    ("paths", "encoding"),
    [
        (
            (".localdost/Review.yml", ".localdost/REVIEW.md", ".localdost/Lenses/fees.MD", "CODEOWNERS"),
            "utf-8",
        ),
        ([path.replace("localdost", "LocalDost") for path in PATHS], "utf-8"),
        (PATHS, "utf-16-le"),
        (PATHS, "utf-16-be"),
    ],
)
def test_settings_are_read(repo, paths, encoding):
    change = repo.change({p: f"\ufeff{t}".encode(encoding) for p, t in zip(paths, TEXTS, strict=True)}, {})
    assert load_config(change).ignore == ["größe/"]
    assert instructions(change.base_tip) == "Count in cents."
    assert [lens.name for lens in load_lenses([], change.base_tip).lenses] == ["fees"]
    assert read_codeowners(change.base_tip, set())("a.py") == ["@demo/all"]


def test_of_two_spellings_the_documented_one_counts(repo):
    change = repo.change({".LocalDost/review.yml": "ignore: a", ".localdost/review.yml": "ignore: b"}, {})
    assert load_config(change).ignore == ["b"]


def test_init_does_not_hide_settings_under_another_spelling(repo, localdost):
    repo.commit({".localdost/Review.yml": "ignore: a"})
    assert ".localdost/Review.yml exists already" in localdost("init", cwd=repo.path).stderr


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-32"])
def test_an_encoding_that_is_not_read_is_named(repo, encoding):
    files = {path: text.encode(encoding) for path, text in zip(PATHS, TEXTS, strict=True)}
    change = repo.change(
        files, {"fee.py": "fee()\n", "coverage.xml": REPORTS["coverage.xml"].encode(encoding)}
    )
    with pytest.raises(InputError, match="Save it as UTF-8"):
        load_config(change)
    notes = {*notes_on_instructions(change.base_tip), *load_lenses([], change.base_tip).problems}
    notes.update(measure_changed_lines(change, build_scope(change), [])[1])
    read_codeowners(change.base_tip, notes)
    assert ["Save it as UTF-8" in note for note in notes] == [True] * 4


@pytest.mark.parametrize("name", REPORTS)
def test_a_utf16_coverage_report_is_read_whether_named_or_committed(repo, name):
    data = REPORTS[name].encode("utf-16")
    change = repo.change({}, {"fee.py": "fee()\n", name: data})
    for given in ([], [CoverageReport(name, data, "head")]):
        coverage, notes = measure_changed_lines(change, build_scope(change), given)
        assert ([file.hit for file in coverage.files], notes) == ([[1]], [])
