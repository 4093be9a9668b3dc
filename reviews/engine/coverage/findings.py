"""What several measurements of one commit add up to, and the test gaps that they show."""

from collections.abc import Callable, Iterable, Iterator

from reviews.engine.keys import make_key
from reviews.engine.schema import CodeRef, FileLineCoverage, LineCoverage, TestGap
from reviews.engine.wording import count


def combined(sources: Iterable[LineCoverage | None]) -> LineCoverage | None:
    """A line ran if any source saw it run. What was measured on the base yields to the head."""
    found = [source for source in sources if source]
    found = [s for s in found if s.measured_at == "head" and (s.hit or s.missed or s.unreached)] or found
    if not found or any(source.measured_at == "base" for source in found):
        return found[0] if found else None
    by_path: dict[str, list[FileLineCoverage]] = {}
    for file in (file for source in found for file in source.files):
        by_path.setdefault(file.file, []).append(file)
    return LineCoverage(
        measured_at="head",
        reports=list(dict.fromkeys(name for source in found for name in source.reports)),
        recorded=any(source.recorded for source in found),
        files=[_of_file(versions) for versions in by_path.values()],
        notes=found[-1].notes,
    )


def _of_file(versions: list[FileLineCoverage]) -> FileLineCoverage:
    hit = {line for file in versions for line in file.hit}
    used = {line for file in versions for line in set(file.hit).difference(file.on_import)}
    missed = {line for file in versions for line in file.missed} - hit
    unknown = {line for file in versions for line in file.unknown} - hit - missed
    return FileLineCoverage(
        file=versions[0].file,
        hit=sorted(hit),
        missed=sorted(missed),
        unknown=sorted(unknown),
        on_import=sorted(hit - used),
        unreached=sorted(unknown.intersection(line for file in versions for line in file.unreached)),
    )


def missed_words(file: FileLineCoverage, coverage: LineCoverage) -> str:
    known = count(len(file.hit) + len(file.missed), "changed line")
    where = " on the base" if coverage.measured_at == "base" else ""
    return f"tests missed {len(file.missed):,} of {known}{where}"


def measured_gaps(coverage: LineCoverage | None, area_of: Callable[[str], str]) -> Iterator[TestGap]:
    """One for each file with a line that nothing executed, those with the most first."""
    for file in sorted(coverage.files if coverage else [], key=lambda file: -len(file.missed)):
        if coverage and file.missed:
            first = last = file.missed[0]
            for line in file.missed[1:]:
                last += line == last + 1
            name = file.file.replace("`", "")
            yield TestGap(
                key=make_key("gap", file.file),
                area_id=area_of(file.file),
                missing=f"A test that runs `{name}:{first}`: {missed_words(file, coverage)} in this file.",
                type="unit",
                proved=coverage.measured_at == "head",
                evidence=CodeRef(file=file.file, line=first, line_end=last if last > first else None),
                basis="ran" if coverage.recorded else "script",
            )


def standing_gaps(gaps: list[TestGap], coverage: LineCoverage | None) -> list[TestGap]:
    """Without a script's guess at a file that has since been measured.

    A model's gap stays: it names a case that no test checks, and the line may well run for other cases.
    """
    files = coverage.files if coverage and coverage.measured_at == "head" else []
    measured = {file.file for file in files if file.hit or file.missed}
    shown = {make_key("gap", file.file) for file in files if file.missed}
    return [
        gap
        for gap in gaps
        if gap.key in shown or gap.basis != "script" or not gap.evidence or gap.evidence.file not in measured
    ]
