"""The summary, the regression scope and the release note."""

from collections.abc import Sequence

from reviews.engine.analysis import Analysis
from reviews.engine.checklist.declared import declared_controls
from reviews.engine.checklist.reading import Reading
from reviews.engine.index.classes import classify
from reviews.engine.rules.quoting import quote
from reviews.engine.rules.records import RuleFinding
from reviews.engine.rules.subjects import short_path, short_paths
from reviews.engine.schema import RegressionScope, ReleaseNotesImpact, ScopeLevel
from reviews.engine.scope.records import ChangeScope
from reviews.engine.signals.contracts import is_screen
from reviews.engine.signals.hits import WEAK
from reviews.engine.signals.settings import bumps_in
from reviews.engine.signals.whole_change import behavioural_lines, why_large
from reviews.engine.wording import count, listing

NO_MODEL = "No model read this change"
NO_CHECKS = "They found nothing concrete to try by hand."
MAX_AREAS_BEFORE_BROAD = 5
VERBS = {"added": "adds", "removed": "removes", "modified": "changes", "renamed": "changes"}
CLASS_NAMES = {
    "migration": "the database schema",
    "config": "configuration",
    "lockfile": "locked dependencies",
    "test": "tests",
    "binary": "binary files",
    "generated": "generated files",
}


def summary(analysis: Analysis, findings: Sequence[RuleFinding], has_checks: bool) -> str:
    scope = analysis.scope
    if not scope.behavioural_files:
        what = "Code moved, and not everything that uses it was updated" if findings else _harmless(scope)
        return f"{what}. {NO_MODEL}."
    classes = {file.file_class for file in scope.behavioural_files}
    others = listing([name for file_class, name in CLASS_NAMES.items() if file_class in classes], 6)
    if "source" in classes:
        touches = _source_changes(analysis) + (f" It also changes {others}." if others else "")
    else:
        touches = f"Changes only {others}: {listing(short_paths([f.path for f in scope.behavioural_files]))}."
    read = f"{touches} {NO_MODEL}: scripts checked it, and they cannot tell whether its logic is right."
    return read if has_checks or classes == {"test"} else f"{read} {NO_CHECKS}"


def _source_changes(analysis: Analysis) -> str:
    sources = [file for file in analysis.scope.behavioural_files if file.file_class == "source"]
    symbols: dict[str, list[str]] = {}
    for symbol in sorted(analysis.impact.changed_symbols, key=lambda symbol: symbol.name.isupper()):
        symbols.setdefault(symbol.file, []).append(quote(symbol.name))
    by_verb: dict[str, list[str]] = {}
    sources.sort(key=behavioural_lines, reverse=True)
    for file, name in zip(sources, short_paths([file.path for file in sources]), strict=True):
        verb = VERBS[file.status] if file.hunks or file.status != "renamed" else "moves"
        if verb == "changes" and file.path in symbols and len(sources) <= 2:
            name = f"{listing(symbols[file.path], 4 - len(sources))} in {name}"
        by_verb.setdefault(verb, []).append(name)
    most = 3 if len(by_verb) == 1 else 2
    sentence = "; ".join(f"{verb} {listing(names, most)}" for verb, names in by_verb.items())
    areas = [area.area for area in analysis.impact.areas]
    return f"{sentence[0].upper()}{sentence[1:]}." + (f" That touches {listing(areas)}." if areas else "")


def _harmless(scope: ChangeScope) -> str:
    files = [file for file in scope.files if not file.ignored]
    if not files:
        return "Only ignored files changed" if scope.files else "Nothing changed"
    if all(classify(file.path) == "docs" for file in files):
        return "Only documentation changed"
    return "No behaviour changed: a refactor, or an edit to comments, formatting, imports or types"


def regression_scope(analysis: Analysis, findings: Sequence[RuleFinding]) -> RegressionScope:
    level, reason = _reach(analysis, findings)
    area_ids = [area.id for area in analysis.impact.areas] if analysis.scope.behavioural_files else []
    return RegressionScope(level=level, area_ids=area_ids, reason=reason)


def _reach(analysis: Analysis, findings: Sequence[RuleFinding]) -> tuple[ScopeLevel, str]:
    files = [file for file in analysis.scope.behavioural_files if file.file_class != "test"]
    areas = [area.area for area in analysis.impact.areas]
    if not files and all(finding.kind == "other" for finding in findings):
        return "narrow", "The product's behaviour is unchanged."
    if any(finding.kind == "migration" and finding.severity != "medium" for finding in findings):
        return "full", "The migration can fail or lose data, and every feature stands on the database."
    if large := why_large(analysis.scope, analysis.impact):
        return "broad", f"{large[1]}."
    if major := next((bump for file in files for bump in bumps_in(file) if bump.is_major), None):
        return "broad", f"A dependency moves to a new major version: {major}."
    if any(file.file_class == "lockfile" for file in files):
        return "broad", "Dependencies changed, so run the smoke tests."
    if len(areas) > MAX_AREAS_BEFORE_BROAD:
        return "broad", f"It reaches {count(len(areas), 'area')}: {listing(areas)}."
    changed = analysis.scope.by_path
    users = [p for p in analysis.impact.affected.files if p not in changed and classify(p) != "test"]
    pages = {reached.route.path for reached in analysis.impact.affected.routes}
    if len(files) != 1 or users or len(pages) > 1 or findings or files[0].file_class != "source":
        names = areas or short_paths([file.path for file in files or changed.values()])
        return "area", f"It stays within {listing(names)}."
    return "narrow", f"Only {short_path(files[0].path)} changes, and no other code was found to use it."


def release_notes(reading: Reading, findings: Sequence[RuleFinding]) -> ReleaseNotesImpact:
    """A note only where a script knows what to say."""
    analysis = reading.analysis
    changes = [change for change in analysis.impact.route_changes if change.kind != "renamed"]
    added = [change.new.label for change in changes if change.new and not change.old]
    gone = [change.old.label for change in changes if change.old and not change.new]
    moved = [f"{change.old.label} to {change.new.path}" for change in changes if change.old and change.new]
    notes = [f"{finding.title}." for finding in findings if finding.kind == "feature_flag"]
    notes += [
        f"{verb} {listing(labels)}."
        for verb, labels in (("Adds", added), ("Moves", moved), ("Removes", gone))
        if labels
    ]
    breaking = any(finding.is_breaking for finding in findings) or any(
        c.old and not c.redirected for c in changes
    )
    kinds = {signal.kind for signal in analysis.signals}
    sources = [file.path for file in analysis.scope.behavioural_files if file.file_class == "source"]
    places = reading.change_places
    # Logic far below a page shows there only if the author says that something is different.
    is_on_a_page = any(not place.method for place in places) and (
        bool(reading.intent)
        or any(route.handlers[0] in sources for route in analysis.impact.routes if route.handlers)
    )
    has_words = "i18n_text" in kinds or any(map(is_screen, sources)) or any(declared_controls(reading))
    has_screen = is_on_a_page or has_words
    has_screen = has_screen or any(s.kind == "money" and s.weight > WEAK for s in analysis.signals)
    is_api = "public_api" in kinds or any("/api/" in label for label in (*added, *gone, *moved))
    is_api = is_api or any(place.method for place in places)
    is_announced = is_api and bool(reading.intent)
    if not (notes or is_announced or has_screen or breaking):
        return ReleaseNotesImpact(audience="api_consumers" if is_api else "internal" if sources else "none")
    return ReleaseNotesImpact(
        user_visible=True,
        note=" ".join(notes[:3]) or None,
        audience="api_consumers" if is_api and not has_screen else "end_users",
        breaking=breaking,
    )
