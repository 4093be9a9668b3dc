"""The diff component: the one way in which a page shows a run's lines."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from urllib.parse import urlencode

from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.safestring import SafeString

from localdost.accounts.access import Request
from reviews.engine.schema import CodeRef
from reviews.engine.wording import count
from reviews.features.diff.notes import is_on, notes_of
from reviews.features.runs.evidence import missed_lines
from reviews.features.runs.file_lines import FileLines
from reviews.models import Note, Run, StoredFile
from reviews.render.diff import DiffHtml, caption_html, first_lines, layout_class
from reviews.render.excerpts import Line, excerpt, near_changes

LINES_PER_PAGE = 32  # about a screenful comes with the page; the rest follows as it nears the screen
LINES_PER_LOAD = 400  # a file with more left than this waits for a tap
LINES_PER_EXPANSION = 20
LINES_AROUND_NOTE = 8


class Figure:
    """One file's lines on a page, with the buttons that bring more of them."""

    def __init__(self, request: Request, run: Run, file: StoredFile, cited: CodeRef | None = None) -> None:
        self.request, self.run, self.file = request, run, file
        self.lines = FileLines(run, file)
        self.url = reverse("run-lines", args=[run.pk, file.pk])
        self.cited = cited
        self.body = ""
        self.room_left = 0
        self._notes = [note for note in notes_of(run) if note.path == file.path]
        self._missed = missed_lines(run).get(file.path, frozenset())

    @property
    def caption(self) -> SafeString:
        file = self.file
        return SafeString(
            caption_html(
                file.path, file.old_path, file.status, file.additions, file.deletions, len(self._missed)
            )
        )

    @property
    def layout(self) -> str:
        return layout_class(self.file.additions, self.file.deletions)

    @cached_property
    def total(self) -> int:
        """How many lines the whole diff has. Reading the repository may correct it."""
        return self.lines.total

    def show_citation(self) -> "Figure":
        assert self.cited
        lines = excerpt(self.lines.stored, self.cited)
        if self.lines.has_every_change or any(line.new == self.cited.line for line in lines[:-1]):
            self.body = self._html(lines, range(self.total))
        else:
            self.body = self._more(
                "Show these lines", False, line=self.cited.line, end=self.cited.line_end or 0
            )
        return self

    def show_note(self, note: Note) -> "Figure":
        """The note under its last line, with the lines around that."""
        line = next(filter(partial(is_on, note), self.lines.stored), None)
        lines = self.lines.stored if line else self.lines.whole
        if line := line or next(filter(partial(is_on, note), lines), None):
            self.total = lines[-1].at + 1
            near = [each for each in lines if abs(each.at - line.at) <= LINES_AROUND_NOTE]
            self.body = self._html(near, range(self.total))
        return self

    def show_start(self, span: CodeRef | None, room: int, folded: bool) -> "Figure":
        """From the database alone, so that a page never waits for git."""
        self.room_left = room
        is_large = self.file.additions + self.file.deletions > LINES_PER_LOAD
        if self.file.note:
            return self
        if room and not folded and self.lines.has_every_change:
            self.body = self._changes(self.lines.stored, span, 0, room)
        else:
            label = "Show this large diff" if is_large else "Show the diff"
            self.body = self._more(label, not (folded or is_large), **_span_query(span))
        return self

    def changes_from(self, span: CodeRef | None, start: int) -> SafeString:
        return self._changes(self.lines.with_every_change(), span, start, LINES_PER_LOAD)

    def citation_from_repository(self) -> SafeString:
        assert self.cited
        self.total = len(self.lines.whole)
        return self._html(excerpt(self.lines.whole, self.cited), range(self.total))

    def expansion(self, hidden: range, upwards: bool) -> SafeString:
        self.total = self.total or len(self.lines.whole)
        hidden = hidden[: max(0, self.total - hidden.start)]
        places = hidden[-LINES_PER_EXPANSION:] if upwards else hidden[:LINES_PER_EXPANSION]
        return self._html(self.lines.at(places), hidden)

    def _changes(self, lines: Sequence[Line], span: CodeRef | None, start: int, most: int) -> SafeString:
        self.total = lines[-1].at + 1 if lines else 0
        wanted = [line for line in near_changes(lines, span) if line.at >= start]
        shown = first_lines(wanted, most)
        left = len(wanted) - len(shown)
        self.room_left = 0 if left else most - len(shown)
        if not left:
            return self._html(shown, range(start, self.total))
        stop = shown[-1].at + 1 if shown else start
        label = f"Show {count(min(left, LINES_PER_LOAD), 'more line')}" + f" of {left:,}" * (
            left > LINES_PER_LOAD
        )
        more = self._more(label, left <= LINES_PER_LOAD, start=stop, **_span_query(span))
        return self._html(shown, range(start, stop)) + more

    def _html(self, lines: Sequence[Line], places: range) -> SafeString:
        cited = range(self.cited.line, (self.cited.line_end or self.cited.line) + 1) if self.cited else ()
        return SafeString(
            DiffHtml(self.file.path, cited, self._gap, self._below, self._missed).of(lines, places)
        )

    def _gap(self, hidden: range) -> str:
        is_short = len(hidden) <= LINES_PER_EXPANSION
        context = {
            "url": f"{self.url}?{urlencode({'start': hidden.start, 'stop': hidden.stop})}",
            "lines": len(hidden),
            "down": hidden.start > 0,
            "up": hidden.start == 0 or (hidden.stop < self.total and not is_short),
        }
        return render_to_string("diff/gap.html", context)

    def _more(self, label: str, by_itself: bool, **query: int) -> SafeString:
        context = {"url": f"{self.url}?{urlencode(query)}", "label": label, "by_itself": by_itself}
        return render_to_string("diff/more.html", context)

    def _below(self, line: Line) -> str:
        notes = (note for note in self._notes if is_on(note, line))
        return "".join(render_to_string("diff/note.html", {"note": note}, self.request) for note in notes)


def _span_query(span: CodeRef | None) -> dict[str, int]:
    return {"first": span.line, "last": span.line_end or span.line} if span else {}


def figures(
    request: Request,
    run: Run,
    spans: Sequence[tuple[StoredFile, CodeRef | None]],
    is_folded: Callable[[str], bool],
) -> list[Figure]:
    made, room = [], LINES_PER_PAGE
    for file, span in spans:
        made.append(Figure(request, run, file).show_start(span, room, is_folded(file.path)))
        room = made[-1].room_left
    return made
