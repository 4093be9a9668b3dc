from reviews.engine import limits
from reviews.engine.limits import KB, MB
from tests.support.manual import ROOT, rows, source_files

LIMITS = {name: value for name, value in vars(limits).items() if name.isupper() and name not in ("KB", "MB")}


def as_written(name, value):
    if name.endswith("BYTES"):
        return f"{value // MB:,} MB" if value >= MB else f"{value // KB} KB"
    return f"{value:,g} s" if "SECONDS" in name else f"{value:,}"


def test_the_table_holds_every_limit_with_its_value():
    listed = {row[0].strip("`"): row[1] for row in rows(ROOT / "docs/limits.md") if row[0].startswith("`")}
    assert listed == {name: as_written(name, value) for name, value in LIMITS.items()}


def test_every_limit_is_used():
    code = "".join(path.read_text() for path in source_files() if path.name != "limits.py")
    assert [name for name in LIMITS if name not in code] == []
