"""A lens's triggers, made ready to match lines."""

import math
import re
import time
from collections.abc import Callable, Iterable

from reviews.engine.errors import InputError
from reviews.engine.globs import glob_matcher
from reviews.engine.limits import MAX_PATTERN_CHARS, MAX_PATTERN_REPEATS, SECONDS_PER_PATTERN
from reviews.engine.signals.code_lines import words_of
from reviews.engine.signals.lenses import Lens

SECONDS_EARNED_PER_LINE = 0.0002  # on top of SECONDS_PER_PATTERN
WORD_EDGE = r"(?:\b|(?<=_)|(?=_)|(?-i:(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])))"


class Phrases:
    def __init__(self, written: Iterable[str]) -> None:
        phrases = [" ".join(words_of(text)) for text in written]
        self._forms = {form: phrase for phrase in phrases for form in (phrase, phrase + "s")}
        self._lengths = sorted({phrase.count(" ") + 1 for phrase in phrases})
        self._starts = {form.partition(" ")[0] for form in self._forms}

    def among(self, words: list[str]) -> list[str]:
        if self._starts.isdisjoint(words):
            return []
        runs = (" ".join(words[at : at + length]) for at in range(len(words)) for length in self._lengths)
        return list(dict.fromkeys(self._forms[run] for run in runs if run in self._forms))


class LensMatcher:
    """Raises InputError when a repository's own pattern is wrong or too slow."""

    def __init__(self, lens: Lens) -> None:
        self.lens, triggers = lens, lens.triggers
        self.covers = glob_matcher(triggers.files or ["*"])
        self._is_for_any_line = not (triggers.words or triggers.weak_words or triggers.line_regex)
        self._words, self._weak_words = Phrases(triggers.words), Phrases(triggers.weak_words)
        self._search = _search_of(lens)

    def find(self, text: str, words: list[str]) -> tuple[str, bool]:
        """What matched, and whether the match is strong. A weak word is so only beside another."""
        if self._is_for_any_line:
            return "Any change", True
        if found := "".join(self._words.among(words)[:1]) or self._search(text):
            return found, True
        weak = self._weak_words.among(words)
        return ", ".join(weak), len(weak) > 1


def _search_of(lens: Lens) -> Callable[[str], str]:
    if not lens.triggers.line_regex:
        return lambda text: ""
    if lens.own:
        return _timed_search(lens.triggers.line_regex)
    pattern = re.compile(lens.triggers.line_regex)
    return lambda text: found[0].strip() if (found := pattern.search(text)) else ""


def _timed_search(source: str) -> Callable[[str], str]:
    import regex

    repeats = math.prod(int(number[:9]) or 1 for number in re.findall(r"\)\{(\d+)", source))
    longest = max((int(number[:9]) for number in re.findall(r"\{(\d+)", source)), default=1)
    if len(source) > MAX_PATTERN_CHARS or repeats * longest > MAX_PATTERN_REPEATS:
        raise InputError("its line_regex is too large. Shorten it, and lower its repeat counts.")
    widened = re.sub(r"\[(?:\\.|[^\]\\])*\]|\\.", lambda m: WORD_EDGE if m[0] == r"\b" else m[0], source)
    try:
        pattern = regex.compile(widened, regex.IGNORECASE)
    except (regex.error, RecursionError, ValueError) as error:
        cause = getattr(error, "msg", error)
        raise InputError(f"its line_regex is not a regular expression ({cause}). Correct it.") from None
    allowance = SECONDS_PER_PATTERN

    def search(text: str) -> str:
        nonlocal allowance
        started = time.thread_time()
        try:
            found = pattern.search(text, timeout=SECONDS_PER_PATTERN)
            allowance += SECONDS_EARNED_PER_LINE - (time.thread_time() - started)
        except (TimeoutError, MemoryError):
            allowance = -1
        if allowance < 0:
            raise InputError("its line_regex is too slow. Remove repeats inside repeats, such as (a+)+.")
        allowance = min(allowance, SECONDS_PER_PATTERN)
        return (found[0].strip() or text.strip()) if found else ""

    return search
