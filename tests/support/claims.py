"""Reviews and their parts, built by hand with only the fields that a test cares about."""

from reviews.engine import schema


def risk(line=1, file="shop/cart.py", **fields):
    defaults = {
        "id": "r1",
        "key": "risk",
        "title": "The total rounds twice",
        "kind": "money",
        "severity": "high",
        "likelihood": "likely",
        "why": "Each line is rounded, and then the sum.",
        "user_impact": "A buyer pays a cent too much.",
        "evidence": [schema.CodeRef(file=file, line=line)],
        "confidence": 0.9,
    }
    return schema.Risk(**defaults | fields)


def item(**fields):
    defaults = {"id": "t1", "key": "item", "scenario": "Buy two", "type": "e2e", "priority": "must"}
    return schema.TestToRun(**{"area_id": "a1"} | defaults | fields)


def at_risk(**fields):
    defaults = {"id": "k1", "key": "at-risk", "path": "test_cart.py", "reason": "It expects the old text."}
    return schema.TestAtRisk(**defaults | fields)


def case(result, cause=None, path="test_cart.py", title="test_total"):
    return schema.TestCase(path=path, title=title, result=result, cause=cause)


def run(*cases, **fields):
    status = "incomplete" if fields.get("missing") else "complete"
    return schema.TestRun(status=status, sandbox="bubblewrap", cases=list(cases), **fields)


def findings(**fields):
    return {
        "summary": "The cart changed.",
        "regression_scope": schema.RegressionScope(level="narrow", reason="One file."),
        "release_notes_impact": schema.ReleaseNotesImpact(),
    } | fields


def review(missing=(), **fields):
    coverage = schema.ReviewCoverage(
        status="incomplete" if missing else "complete",
        hunks=1,
        hunks_delivered=1,
        signals_shown=0,
        signals_disposed=0,
        signals_not_shown=0,
        missing=list(missing),
    )
    stats = schema.Stats(files=1, additions=1, deletions=1, changed_lines=1)
    defaults = {"base": "b" * 40, "head": "c" * 40, "stats": stats, "behaviour_changed": True}
    return schema.QaReview(**findings(coverage=coverage) | defaults | fields)
