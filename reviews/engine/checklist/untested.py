"""What changed lines that no test executed do to the checklist. It needs only a stored review."""

from collections.abc import Sequence

from reviews.engine.schema import LineCoverage, TestToRun

MAX_ADDED = 2
UNTESTED = "No test executed some of these lines."


def with_untested(
    items: Sequence[TestToRun], reserve: Sequence[TestToRun], coverage: LineCoverage | None
) -> list[TestToRun]:
    """Raises the items that try such lines, and adds from the reserve. Doing it twice changes nothing."""
    if not coverage or not coverage.missed:
        return list(items)
    missed = {file.file: file.missed for file in coverage.files}

    def is_untested(item: TestToRun) -> bool:
        return any(
            ref.line <= line <= (ref.line_end or ref.line)
            for ref in item.lines or ()
            for line in missed.get(ref.file, ())
        )

    def raised(item: TestToRun) -> TestToRun:
        why = f"{(item.why or '').removesuffix(UNTESTED).strip()} {UNTESTED}".strip()
        return item.model_copy(
            update={"why": why, "priority": "must" if item.priority == "must" else "should"}
        )

    keys = {item.key for item in items}
    added = [item for item in list(filter(is_untested, reserve))[:MAX_ADDED] if item.key not in keys]
    numbered = (
        item.model_copy(update={"id": f"t{number}"}) for number, item in enumerate(added, len(items) + 1)
    )
    return [raised(item) if is_untested(item) else item for item in (*items, *numbered)]
