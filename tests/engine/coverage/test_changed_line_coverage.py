import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviews.engine.coverage.changed_lines import measure_changed_lines
from reviews.engine.coverage.formats import read_report
from reviews.engine.coverage.paths import locate
from reviews.engine.errors import InputError
from reviews.engine.options import CoverageReport
from reviews.engine.scope.build import build_scope
from reviews.render.words import line_coverage_words

CODE = "".join(f"step({number})\n" for number in range(1, 16))


def measure(change, *texts, at="head"):
    reports = [CoverageReport(f"report{n}", text.encode(), at) for n, text in enumerate(texts)]
    return measure_changed_lines(change, build_scope(change), reports)


def lines(coverage):
    return {file.file: (file.hit, file.missed) for file in coverage.files}


@pytest.fixture
def fee(repo):
    return repo.change({}, {"src/fee.ts": CODE})


@pytest.mark.parametrize(
    "saved", [str, lambda text: "\ufeff\n" + text.replace("\n", "\r\n\r\n").replace("src/", "C:\\ci\\src\\")]
)
def test_lcov_extras_are_ignored(fee, saved):
    report = "VER:2\nSF:src/fee.ts\nFN:3,9,total\nDA:4,2,Zm9v\nDA:5,0\nBRDA:5,0,0,-\nend_of_record\n"
    coverage, notes = measure(fee, saved(report))

    assert (lines(coverage), notes) == ({"src/fee.ts": ([4], [5])}, [])


@pytest.mark.parametrize("order", [1, -1])
def test_records_for_one_file_are_merged(fee, order):
    records = ["SF:src/fee.ts\nDA:1,3\nDA:2,0\n", "SF:src/fee.ts\nDA:1,0\nDA:2,1\nDA:3,0\n"][::order]

    for reports in (records, ["end_of_record\n".join(records)]):
        assert lines(measure(fee, *reports)[0]) == {"src/fee.ts": ([1, 2], [3])}


def test_a_cobertura_name_under_two_sources_counts_for_neither(repo):
    names = ["stock/rules.py", "stock/models.py", "orders/models.py"]
    change = repo.change({}, {name: f"# {name}\n{CODE}" for name in names})
    classes = "".join(
        f'<class filename="{name}"><lines><line number="2" hits="1"/></lines></class>'
        for name in ("rules.py", "models.py")
    )
    sources = "<sources><source>/ci/repo/orders</source><source>/ci/repo/stock</source></sources>"
    coverage, notes = measure(change, f"<coverage>{sources}{classes}</coverage>")

    assert lines(coverage) == {
        "stock/rules.py": ([2], []),
        "stock/models.py": ([], []),
        "orders/models.py": ([], []),
    }
    assert "ambiguous" in notes[0]


def test_an_outer_istanbul_statement_does_not_cover_inner_ones(fee):
    def span(first, last):
        return {"start": {"line": first, "column": 0}, "end": {"line": last, "column": -1}}

    entry = {
        "statementMap": {"0": span(10, 14), "1": span(12, 12)},
        "branchMap": {"0": {"loc": span(12, 12)}},
        "s": {"0": 1, "1": 0, "7": None},
    }

    assert lines(measure(fee, json.dumps({"/ci/src/fee.ts": entry}))[0]) == {"src/fee.ts": ([10], [12])}


def test_base_coverage_follows_modified_lines_and_leaves_added_ones_unknown(repo):
    change = repo.change({"a.py": CODE}, {"a.py": "new()\n" + CODE.replace("step(5)", "other(5)")})
    coverage, notes = measure(change, "SF:a.py\nDA:1,1\nDA:5,0\nDA:6,1\n", at="base")

    assert (coverage.measured_at, lines(coverage)) == ("base", {"a.py": ([], [6])})
    assert coverage.files[0].unknown == [1]
    assert "on the base" in notes[0]


def test_a_committed_report_that_the_change_did_not_write_is_base_coverage(repo):
    change = repo.change({"a.py": "a()\n", "coverage/lcov.info": "SF:a.py\nDA:1,1\n"}, {"a.py": "b()\n"})

    assert measure(change)[0].measured_at == "base"


def test_no_data_is_not_zero(repo):
    change = repo.change({"other.py": "x\n"}, {"a.py": CODE})
    coverage, _ = measure(change, "SF:other.py\nDA:1,1\n")

    assert measure(change) == (None, [])
    assert lines(coverage) == {"a.py": ([], [])}
    assert line_coverage_words(coverage) == "No data on which changed lines ran"


def test_a_report_of_a_longer_file_is_stale(fee):
    coverage, notes = measure(fee, "SF:src/fee.ts\nDA:1,1\nDA:90,1\n")

    assert lines(coverage) == {"src/fee.ts": ([], [])}
    assert "stale" in notes[0]


def test_paths_are_placed_by_the_root_that_fits_most_of_them():
    files = {"index.ts", "web/src/index.ts", "web/src/cart.ts", "api/src/index.ts"}

    assert locate([("src/index.ts",), ("src/cart.ts",)], files) == [["web/src/index.ts"], ["web/src/cart.ts"]]
    assert locate([("src/index.ts",)], files, "api/lcov.info") == [["api/src/index.ts"]]
    absolute = [("/ci/web/src/cart.ts",), ("/ci/web/src/index.ts",), ("/ci/built/index.ts",)]
    assert locate(absolute, files) == [["web/src/cart.ts"], ["web/src/index.ts"], []]


@pytest.mark.parametrize(
    "text", ["", "hello", "SF:a\nDA:x", '{"total": {}}', "<coverage>", '<!DOCTYPE a [<!ENTITY b "c">]><a/>']
)
def test_an_unusable_report_is_an_error_that_names_it(text):
    with pytest.raises(InputError, match=r"^cov\.out "):
        read_report("cov.out", text.encode(), ["a"])


@given(st.lists(st.sampled_from(["SF:a\n", "DA:", "1", ",", "\n", "{", "}", '"s":', "<class", ">", "nan"])))
def test_any_text_gives_records_or_a_clear_error(pieces):
    try:
        records = read_report("r", "".join(pieces).encode(), ["a"])
    except InputError:
        return
    assert all(record.paths for record in records)


def test_a_path_written_with_separate_accents_is_found(repo):
    change = repo.change({}, {"caf\u00e9.ts": CODE})
    coverage, _ = measure(change, "SF:/ci/cafe\u0301.ts\nDA:4,2\n")
    assert lines(coverage) == {"caf\u00e9.ts": ([4], [])}
