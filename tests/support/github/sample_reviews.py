"""Reviews of any size and wording, for the renderers."""

import subprocess

from reviews.engine import schema
from reviews.engine.evidence import TestResults
from reviews.engine.verdict import assess

EXTENSIONS = ("table", "autolink", "strikethrough", "tasklist", "footnotes")
HEAD = "7c6d5e4f3a2b" + "0" * 28


def sample_review(size=1, text="Plain words", path="src/cart.ts", evidence=(), block_on=None, **fields):
    """`size` of each kind of claim, with `text` in every string that a change or a model could write."""
    numbers = range(1, size + 1)
    ref = schema.CodeRef(file=path, line=3)
    parts = {
        "risks": [sample_risk(n, text, path) for n in numbers],
        "what_to_test": [
            schema.TestToRun(
                id=f"t{n}",
                key=f"test-{n}",
                scenario=text,
                type="manual",
                priority="must",
                area_id="a1",
                risk_ids=[f"r{n}"],
                steps=[text] * size,
                expected=text,
                data=text,
            )
            for n in numbers
        ],
        "tests_at_risk": [
            schema.TestAtRisk(key=f"k{n}", path=path, reason=text, evidence=ref) for n in numbers
        ],
        "test_gaps": [
            schema.TestGap(key=f"g{n}", area_id="a1", missing=text, type="unit", proved=True, evidence=ref)
            for n in numbers
        ],
        "impact_areas": [
            schema.ImpactArea(
                id=f"a{n}", area=text, files=[path] * size, user_flows=[text] * size, confidence=1, via=[]
            )
            for n in numbers
        ],
        "dropped_by_verifier": [schema.DroppedClaim(id="r0", title=text, reason=text) for _ in numbers],
        "notes": [text] * size,
        "summary": text,
        "behaviour_changed": size > 0,
        "regression_scope": schema.RegressionScope(level="area", area_ids=["a1"], reason=text),
        "release_notes_impact": schema.ReleaseNotesImpact(user_visible=True, note=text),
        "stats": schema.Stats(files=size, additions=size, deletions=0, changed_lines=size),
        "coverage": schema.ReviewCoverage(
            status="complete",
            hunks=1,
            hunks_delivered=1,
            signals_shown=0,
            signals_disposed=0,
            signals_not_shown=0,
        ),
    }
    return assess(schema.QaReview(base="1" * 40, head=HEAD, **parts | fields), evidence, block_on)


def sample_risk(number=1, text="Plain words", path="src/cart.ts", **fields):
    usual = {"severity": "high", "basis": "script", "evidence": [schema.CodeRef(file=path, line=number)]}
    said = dict.fromkeys(("title", "why", "user_impact"), text)
    return schema.Risk(
        id=f"r{number}",
        key=f"risk-{number}",
        kind="money",
        likelihood="likely",
        confidence=1,
        **said,
        **usual | fields,
    )


def failing(title, path="tests/cart.spec.ts", size=1):
    case = schema.TestCase(
        path=path, title=title, result="failed", cause="change", message="PRIVATE", output="PRIVATE"
    )
    suite = schema.SuiteRun(name="unit", framework="vitest", outcome="ran", log="PRIVATE")
    return TestResults(
        run=schema.TestRun(status="complete", sandbox="bubblewrap", cases=[case] * size, suites=[suite])
    )


def as_html(cmark, markdown):
    """With raw HTML let through, so that nothing but our own escaping stops it."""
    extensions = [part for name in EXTENSIONS for part in ("-e", name)]
    return subprocess.run(
        [cmark, "--unsafe", *extensions], input=markdown.encode(), capture_output=True, check=True
    ).stdout.decode()
