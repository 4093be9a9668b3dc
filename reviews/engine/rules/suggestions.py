"""What is worth trying although no script has shown a fault. None of it is a must."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from reviews.engine.analysis import Analysis
from reviews.engine.index.classes import is_fixture
from reviews.engine.rules.quoting import quote
from reviews.engine.rules.records import ManualCheck
from reviews.engine.rules.subjects import Subjects, definition_at, short_path
from reviews.engine.schema import Priority, Signal
from reviews.engine.scope.records import FileScope
from reviews.engine.signals.code_lines import words_of
from reviews.engine.signals.collect import lens_names
from reviews.engine.signals.contracts import is_screen
from reviews.engine.signals.hits import WEAK
from reviews.engine.signals.lenses import Lens
from reviews.engine.signals.settings import bumps_in, first_anchor, variables_read_in
from reviews.engine.signals.whole_change import behavioural_lines
from reviews.engine.wording import listing

MAX_LENS_SUGGESTIONS = 3
MAX_STEPS = 3
MAX_PAGES = 2
DEVELOPMENT_ONLY = re.compile(
    r"(?:dev|test|docs?|lint)[^/]*\.(?:txt|in) | @types/| types-|-stubs$|eslint|prettier|biome"
    r"| (?:mypy|ruff)$"
)


class Suggestion(NamedTuple):
    identity: tuple[str, ...]
    check: ManualCheck
    priority: Priority
    files: list[str]
    signals: tuple[str, ...] = ()


def suggest(analysis: Analysis, subjects: Subjects, explained: set[str]) -> list[Suggestion]:
    """`explained` holds the signals that a risk already answers."""
    signals = [s for s in analysis.signals if s.id not in explained and s.weight > WEAK]
    settled = {(s.kind, s.file) for s in analysis.signals if s.id in explained}
    signals = [signal for signal in signals if (signal.kind, signal.file) not in settled]
    from_lenses = list(_from_lenses(analysis, subjects, signals))[:MAX_LENS_SUGGESTIONS]
    found = [*_routes(analysis), *from_lenses, *_dependencies(analysis), *_variables(analysis)]
    taken = {file for suggestion in found for file in suggestion.files} | {file for _, file in settled}
    return [*found, *_pages(analysis, subjects, taken)]


def _from_lenses(analysis: Analysis, subjects: Subjects, signals: list[Signal]) -> Iterator[Suggestion]:
    for lens in analysis.lenses:
        by_file: dict[str, list[Signal]] = {}
        for signal in signals:
            # Nothing can be tried in a file that is gone.
            if lens.name in lens_names(signal) and signal.line:
                by_file.setdefault(signal.file, []).append(signal)
        if not by_file or not lens.items("What to test"):
            continue
        best = max(by_file.values(), key=lambda group: (group[0].weight, len(group)))
        file = analysis.scope.by_path[best[0].file]
        subject = _migration_name(file) or subjects.at(file.path, best[0].line)
        check = ManualCheck(
            (lens.scenario or f"Check {{subject}}: {lens.description}").replace("{subject}", subject),
            _steps(lens, file, best),
            " ".join(lens.items("Expected"))
            or "It behaves as the change describes, and as before elsewhere.",
            " ".join(lens.items("Data")),
        )
        is_weighty = lens.own or lens.severity_hint in ("critical", "high")
        ids = tuple(signal.id for signal in best)
        yield Suggestion(("lens", lens.name), check, "should" if is_weighty else "could", [file.path], ids)


def _migration_name(file: FileScope) -> str:
    if file.file_class != "migration":
        return ""
    *_, folder, name = ["", *file.path.split("/")]
    stem = name.partition(".")[0]
    return "migration " + quote(folder if stem in ("migration", "up") else stem)


def _steps(lens: Lens, file: FileScope, signals: list[Signal]) -> list[str]:
    """The lens's first step, and those that share the most words with the matching lines."""
    lines = (text for s in signals for text in file.new_lines[s.line - 1 : s.line_end or s.line])
    words = {word for text in lines for word in words_of(text[:300]) if len(word) > 2} - {"the", "and", "for"}
    first, *rest = lens.items("What to test")
    ranked = sorted(rest, key=lambda step: -len(words.intersection(words_of(step))))
    chosen = ranked if lens.own else ranked[: MAX_STEPS - 1]
    return [first, *(step for step in rest if step in chosen)]


def _routes(analysis: Analysis) -> Iterator[Suggestion]:
    changes = analysis.impact.route_changes
    if gone := [c for c in changes if c.old and c.kind != "renamed" and not c.redirected]:
        labels = listing([change.old.label for change in gone if change.old], 2)
        check = ManualCheck(
            f"Open the old address {labels}",
            ["Request it as a bookmark, an old email or an API client would."],
            "It leads to the new place, or its loss is intended and announced.",
            type="e2e",
        )
        yield Suggestion(("old routes",), check, "should", [change.file for change in gone])
    if new := [change for change in changes if change.new and change.kind == "added"]:
        labels = listing(list(dict.fromkeys(change.new.label for change in new if change.new)), 2)
        check = ManualCheck(
            f"Try the new {labels}",
            ["Use it as intended.", "Request it signed out.", "Send it a missing or unknown value."],
            "It works, refuses those who have no right to it, and never gives a server error.",
            "A signed-in account and a private window.",
            "e2e",
        )
        yield Suggestion(("new routes",), check, "should", [change.file for change in new])


def _dependencies(analysis: Analysis) -> Iterator[Suggestion]:
    bumps = [(bump, file.path) for file in analysis.scope.behavioural_files for bump in bumps_in(file)]
    upgrades = [
        (bump, path)
        for bump, path in bumps
        if bump.old and not DEVELOPMENT_ONLY.search(f"{path} {bump.name}")
    ]
    if not upgrades:
        return
    upgrades.sort(key=lambda upgrade: not upgrade[0].is_major)
    first = upgrades[0][0]
    check = ManualCheck(
        f"Smoke-test after updating {listing(list(dict.fromkeys(str(bump) for bump, _ in upgrades)), 2)}",
        ["Install afresh, build and start the application.", f"Use a feature that relies on {first.name}."],
        "It builds, starts and behaves as before.",
    )
    yield Suggestion(
        ("dependencies",), check, "should" if first.is_major else "could", [p for _, p in upgrades]
    )


def _variables(analysis: Analysis) -> Iterator[Suggestion]:
    new = {
        name: file.path
        for file in analysis.scope.behavioural_files
        for name in variables_read_in(file)
        if name not in file.old_text and name not in ("NODE_ENV", "CI")
    }
    if new:
        names = listing([quote(name) for name in sorted(new)], 2)
        check = ManualCheck(
            f"Start the application with and without {names}",
            [
                "Start it as an existing deployment would, with nothing new set.",
                "Set a value, and start it again.",
            ],
            "It works both ways, or says plainly what is missing.",
        )
        yield Suggestion(("variables",), check, "could", list(new.values()))


def _pages(analysis: Analysis, subjects: Subjects, taken: set[str]) -> Iterator[Suggestion]:
    """The largest edits that a person can see on a known page, and that nothing above covers."""
    files = [
        file
        for file in analysis.scope.behavioural_files
        if file.file_class == "source"
        and file.behavioural_hunks
        and file.new_lines
        and file.path not in taken
        and not is_fixture(file.path)
    ]
    seen: set[str] = set()
    for file in sorted(files, key=behavioural_lines, reverse=True)[: MAX_PAGES * 5]:
        hunk = max(file.behavioural_hunks, key=lambda hunk: len(hunk.added) + len(hunk.removed))
        line = hunk.anchors[len(hunk.anchors) // 2] or first_anchor(file)
        route = subjects.route(file.path, definition_at(file, line))
        has_markup = any(re.search(r"</|/>|=[{\"]", text) for text in hunk.added + hunk.removed)
        is_visible = is_screen(file.path) and (has_markup or not file.path.endswith("sx"))
        if route and not is_visible and file.path not in route.handlers[:1] and not route.method:
            route = None  # a page says little of how to try the logic far below it
        place = route.path if route else ""
        if place in seen or not (route or (is_visible and not seen)) or len(seen) == MAX_PAGES:
            continue
        seen.add(place)
        subject = subjects.at(file.path, line)
        way_in = f"Open {route.label}." if route else f"Open a screen that uses {short_path(file.path)}."
        if is_visible:
            steps = [way_in, "Use the part that changed, at desktop and at phone width."]
            expected = "It looks and works as the change describes, with no error in the console."
        else:
            steps = [way_in.replace("Open", "Use", 1), "Repeat it with missing or wrong input."]
            expected = "It works as the change describes, and never ends in an error page."
        check = ManualCheck(f"{'Look over' if is_visible else 'Try'} {subject}", steps, expected)
        yield Suggestion(("page", file.path), check, "could", [file.path])
