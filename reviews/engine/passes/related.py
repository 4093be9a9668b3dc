"""Chooses the unchanged code that a reader needs: the other side of changed calls, and the tests."""

import re
from collections.abc import Iterable, Iterator, Set
from functools import cache
from itertools import chain, groupby, islice, zip_longest
from operator import itemgetter
from typing import NamedTuple

from reviews.engine.analysis import Analysis
from reviews.engine.change import split_lines
from reviews.engine.index.routes.match import RouteTable
from reviews.engine.languages.module_names import is_index, module_name
from reviews.engine.passes.definitions import definitions, enclosing
from reviews.engine.passes.mentions import find_mentions, words_in
from reviews.engine.passes.passages import WIDE_CONTEXT, Passage, excerpt, redacted_lines
from reviews.engine.scope.records import FileScope

SHORT_FILE_LINES = 80  # shown whole rather than in pieces
AROUND_A_USE = 8
USES_PER_NAME = 4
MAX_IMPORTERS = 12
MAX_TESTS = 6
MAX_FILES_FOLLOWED = 40
MAX_WANTED = 300
URL = re.compile(r"""["'`](/\w[^"'`\s?#]{0,200})""")


class Wanted(NamedTuple):
    file: str
    lines: range
    why: str


def related_passages(analysis: Analysis, diff: Iterable[Passage], size: int) -> list[Passage]:
    """As many as fit in `size` bytes, the most useful first, without a line that is shown already."""
    head = analysis.change.head
    lines_of = cache(lambda path: redacted_lines("\n".join(head.lines(path))))
    shown: dict[str, set[int]] = {}
    for passage in diff:
        shown.setdefault(passage.file, set()).update(passage.lines)
    wants = list(islice(_wanted(analysis), MAX_WANTED))
    readable = head.texts(want.file for want in wants)
    chosen: dict[str, dict[int, str]] = {}  # by file and line, why it is shown
    for path, wanted, why in wants:
        lines = lines_of(path) if readable.get(path) else []
        numbers = range(1, len(lines) + 1)
        if len(lines) > SHORT_FILE_LINES:
            numbers = range(max(wanted.start, 1), min(wanted.stop, numbers.stop))
        seen = shown.setdefault(path, set())
        fresh = [number for number in numbers if number not in seen]
        cost = sum(excerpt(path, lines, run, why).size for run in _runs(fresh))
        if cost <= size and any(lines[number - 1].strip() for number in fresh):
            size -= cost
            seen.update(fresh)
            chosen.setdefault(path, {}).update(dict.fromkeys(fresh, why))
    return [
        excerpt(path, lines_of(path), run, next(why for number, why in reasons.items() if number in run))
        for path, reasons in chosen.items()
        for run in _runs(sorted(reasons))
    ]


def _runs(numbers: Iterable[int]) -> Iterator[range]:
    for _, pairs in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        run = [number for _, number in pairs]
        yield range(run[0], run[-1] + 1)


def _wanted(analysis: Analysis) -> Iterator[Wanted]:
    files = [file for file in analysis.scope.behavioural_files if file.file_class != "test" and file.hunks]
    files = files[:MAX_FILES_FOLLOWED]
    graph = analysis.impact.graph
    linked = {path for file in files for path in (*graph.importers(file.path), *graph.imports(file.path))}
    linked.update(test.path for test in analysis.impact.affected.tests[:MAX_TESTS])
    mentions = list(find_mentions(analysis, linked))
    yield from _outdated_uses(analysis)
    yield from _round_robin(
        _round_robin(*(_own_definitions(file) for file in files)),
        _callers(analysis),
        _round_robin(*(_callees(analysis, file) for file in files)),
        _requested(analysis, files),
        (_around(path, line, f"mentions {word}") for path, line, word in mentions),
    )
    for test in analysis.impact.affected.tests[:MAX_TESTS]:
        yield Wanted(test.path, range(1, 1), "a test that reaches the change")
    yield from islice(_import_sites(analysis, files), MAX_IMPORTERS)
    # One step further: what the closest users of the change hand its result to, or choose between.
    for path, line, _ in mentions[:USES_PER_NAME]:
        yield from _definitions_for(
            analysis, path, words_in(analysis.change.head.lines(path)[line - 1 : line])
        )


def _round_robin(*sources: Iterable[Wanted]) -> Iterator[Wanted]:
    """One from each in turn, so that no source uses up the room."""
    return filter(None, chain.from_iterable(zip_longest(*sources)))


def _around(path: str, line: int, why: str, reach: int = AROUND_A_USE) -> Wanted:
    return Wanted(path, range(line - reach, line + reach + 1), why)


def _outdated_uses(analysis: Analysis) -> Iterator[Wanted]:
    for removed in analysis.impact.removed_names[:MAX_FILES_FOLLOWED]:
        for use in removed.uses[:USES_PER_NAME]:
            yield _around(use.file, use.line, f"uses {removed.name}")
    for test in analysis.tests_at_risk[:MAX_TESTS]:
        yield _around(test.path, test.test_line or 1, "a test at risk", reach=4)


def _callers(analysis: Analysis) -> Iterator[Wanted]:
    return _round_robin(
        *(
            [_around(use.file, use.line, f"uses {symbol.name}") for use in direct[:USES_PER_NAME]]
            for symbol in analysis.impact.changed_symbols
            if (direct := [use for use in symbol.callers if use.hops == 1])
        )
    )


def _own_definitions(file: FileScope) -> Iterator[Wanted]:
    """In a long file, the start of the function that a hunk stands in, and the imports."""
    for hunk in file.behavioural_hunks:
        line = hunk.anchors[0]
        if line and (start := enclosing(file.new_lines, line)) and line - start > WIDE_CONTEXT:
            yield Wanted(file.path, range(start, min(line, start + 3 * WIDE_CONTEXT)), "around a change")
    yield Wanted(file.path, range(1, WIDE_CONTEXT), "the top of a changed file")


def _callees(analysis: Analysis, file: FileScope) -> Iterator[Wanted]:
    changed = words_in(line for hunk in file.behavioural_hunks for line in (*hunk.added, *hunk.removed))
    yield from _definitions_for(analysis, file.path, changed, words_in(_near_the_change(file)))


def _near_the_change(file: FileScope) -> list[str]:
    near = {n + step for hunk in file.behavioural_hunks for n in hunk.anchors for step in range(-5, 6)}
    return [line for number, line in enumerate(file.new_lines, 1) if number in near]


def _definitions_for(
    analysis: Analysis, user: str, first: Set[str], then: Set[str] = frozenset()
) -> list[Wanted]:
    """Where a file, or one that it imports, defines these names."""
    graph, head = analysis.impact.graph, analysis.change.head
    imported = list(graph.imports(user))
    imported += [inner for path in imported if is_index(path) for inner in graph.imports(path)]
    names = first | then
    found = [
        (name not in first, Wanted(path, lines, f"defines {name}"))
        for path, text in head.texts([user, *imported[: 5 * MAX_FILES_FOLLOWED]]).items()
        for name, lines in definitions(split_lines(text), names)
    ]
    return [wanted for _, wanted in sorted(found, key=itemgetter(0))]


def _requested(analysis: Analysis, files: Iterable[FileScope]) -> Iterator[Wanted]:
    """The server's side of a URL that the changed code requests."""
    table = RouteTable(analysis.impact.routes)
    for file in files:
        for url in URL.findall("\n".join(_near_the_change(file)))[:USES_PER_NAME]:
            for route in table.visited(re.sub(r"\$?\{[^}]*\}", "*", url))[:2]:
                path = route.handlers[0] if route.handlers else route.file
                view = definitions(analysis.change.head.lines(path), {route.symbol})
                start = route.line if path == route.file else 1
                _, lines = next(view, ("", range(start, start + 2 * WIDE_CONTEXT)))
                yield Wanted(path, lines, f"serves {route.label}")


def _import_sites(analysis: Analysis, files: Iterable[FileScope]) -> Iterator[Wanted]:
    for file in files:
        stem = module_name(file.path).partition(".")[0]
        for importer in analysis.impact.graph.importers(file.path):
            lines = enumerate(analysis.change.head.lines(importer), 1)
            site = next((number for number, line in lines if stem in line), 1)
            yield _around(importer, site, f"imports {file.path}", reach=3)
