"""What a lens says to test, at the place of the lines that it matched."""

from collections.abc import Iterator

from reviews.engine.checklist.phrases import in_words, name_of, stems, steps_to
from reviews.engine.checklist.reading import Reading
from reviews.engine.checklist.records import ManualCheck, Suggestion
from reviews.engine.languages.definitions import read_definitions
from reviews.engine.schema import CodeRef, Signal
from reviews.engine.scope.records import FileScope
from reviews.engine.signals.code_lines import words_of
from reviews.engine.signals.collect import lens_names
from reviews.engine.signals.hits import WEAK
from reviews.engine.signals.lenses import Lens

MAX_OWN = 3
MAX_BUNDLED = 1
MAX_STEPS = 3


def lens_checks(reading: Reading, explained: set[str]) -> list[Suggestion]:
    """`explained` holds the signals that a risk already answers."""
    every = reading.analysis.signals
    settled = {(each.kind, each.file) for each in every if each.id in explained}
    # Nothing can be tried in a file that is gone.
    signals = [
        each for each in every if each.weight > WEAK and each.line and (each.kind, each.file) not in settled
    ]
    found: list[Suggestion] = []
    for is_own, most in ((True, MAX_OWN), (False, MAX_BUNDLED)):
        # A bundled lens with no scenario only advises a model: the change's own words make a better item.
        lenses = (
            each for each in reading.analysis.lenses if each.own == is_own and (is_own or each.scenario)
        )
        checks = (check for lens in lenses for check in _check(reading, lens, signals))
        found += [check for _, check in zip(range(most), checks, strict=False)]
    return found


def _check(reading: Reading, lens: Lens, signals: list[Signal]) -> Iterator[Suggestion]:
    by_file: dict[str, list[Signal]] = {}
    for signal in signals:
        if lens.name in lens_names(signal):
            by_file.setdefault(signal.file, []).append(signal)
    if not by_file or not lens.items("What to test"):
        return
    best = max(by_file.values(), key=lambda group: (group[0].weight, len(group)))
    file = reading.analysis.scope.by_path[best[0].file]
    refs = [CodeRef(file=file.path, line=each.line, line_end=each.line_end) for each in best]
    place = reading.place_at(refs[0])
    if not (place or lens.own):
        return
    subject = (
        name_of(place)
        if place
        else in_words(read_definitions(file.path, file.new_text).symbol_at(refs[0].line))
    )
    check = ManualCheck(
        (lens.scenario or f"Check {{subject}}: {lens.description}").replace(
            "{subject}", subject or "the changed feature"
        ),
        [*steps_to(place), *_steps(lens, file, best)],
        " ".join(lens.items("Expected")) or "It behaves as the change describes, and as before elsewhere.",
        " ".join(lens.items("Data")),
        place=place,
        why=f"{lens.description.rstrip('.')}, at {refs[0]}.",
    )
    is_named = bool(reading.topic & stems(lens.scenario) - {"check", "submi"})
    is_weighty = lens.own or is_named or lens.severity_hint == "critical"
    ids = tuple(signal.id for signal in best)
    yield Suggestion(("lens", lens.name), check, "should" if is_weighty else "could", refs, signals=ids)


def _steps(lens: Lens, file: FileScope, signals: list[Signal]) -> list[str]:
    """A team's own, all. Of a bundled lens the first, and those that share a word with the matching lines."""
    first, *rest = lens.items("What to test")
    lines = (text for s in signals for text in file.new_lines[s.line - 1 : s.line_end or s.line])
    words = {word for text in lines for word in words_of(text[:300]) if len(word) > 2} - {"the", "and", "for"}
    fitting = [step for step in rest if words.intersection(words_of(step))][: MAX_STEPS - 1]
    return [first, *(rest if lens.own else fitting)]
