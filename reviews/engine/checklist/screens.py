"""The controls of the changed files: which are new, which are gone, and which the change edits."""

import re
from functools import cache, cached_property
from typing import NamedTuple

from reviews.engine.analysis import Analysis
from reviews.engine.checklist.control import Control
from reviews.engine.checklist.markup import MAX_CHARS, Markup
from reviews.engine.checklist.phrases import stems
from reviews.engine.index.classes import is_fixture, is_template, is_translation
from reviews.engine.index.per_text import AnswerCache
from reviews.engine.paths import name_of
from reviews.engine.schema import CodeRef
from reviews.engine.scope.records import FileScope
from reviews.engine.signals.code_lines import words_of
from reviews.engine.signals.whole_change import behavioural_lines

MAX_FILES = 30
MAX_TEMPLATES_SEARCHED = 400
KEEPS = re.compile(r"(?i)(?:save|update|apply)\b")
SAVES = re.compile(rf"{KEEPS.pattern}|(?:submit|create)\b")


class Shown(NamedTuple):
    """A control, and the changed file that brings it."""

    control: Control
    path: str

    @property
    def ref(self) -> CodeRef:
        return CodeRef(file=self.path, line=self.control.line)


class Screens:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self.cache = AnswerCache(analysis.impact.store, "checklist")
        self.markup = Markup(analysis.change.head, analysis.impact.store, self.cache)
        self.words = self.markup.words
        base = Markup(analysis.change.base, analysis.impact.store, self.cache)
        self.of = cache(lambda path: self._read(path, self.markup))
        self._before = cache(lambda file: self._read(file.old_path, base) if file.old_text else [])

    @cached_property
    def files(self) -> list[FileScope]:
        """The product's own changed code, the largest edits first."""
        files = (
            file
            for file in self._analysis.scope.behavioural_files
            if file.file_class == "source" and file.behavioural_hunks
            if not (file.ignored or is_fixture(file.path) or is_translation(file.path))
            if max(len(file.old_text), len(file.new_text)) < MAX_CHARS
        )
        return sorted(files, key=behavioural_lines, reverse=True)[:MAX_FILES]

    def _read(self, path: str, markup: Markup) -> list[Control]:
        tree = markup.of(path)
        return [
            each
            if each.label or each.icon or each.kind != "button"
            else self._as_component(each, path, markup)
            for each in tree.controls()
        ]

    def _as_component(self, control: Control, path: str, markup: Markup) -> Control:
        """`<ExportButton />` has the label that its own file gives it."""
        tree = markup.of(path)
        names = [words_of(tree.all[at].name) for at in tree.opening_on(control.line)]
        for source in self._analysis.impact.graph.imports(path):
            wanted = words_of(name_of(source).partition(".")[0])
            if wanted in names and wanted[1:][-1:] == ["button"] and source != path:
                inner = (
                    each for each in self.markup.of(source).controls() if each.kind in ("button", "link")
                )
                if own := next(inner, None):
                    return control._replace(
                        label=own.label, icon=own.icon, confirms=own.confirms, is_unseen=own.is_unseen
                    )
        return control

    @cached_property
    def edited(self) -> list[Shown]:
        """Those on whose lines something changed."""
        found = []
        for file in self.files:
            lines = {line for hunk in file.behavioural_hunks for line in hunk.anchors}
            found += [
                Shown(each, file.path)
                for each in self.of(file.path)
                if not lines.isdisjoint(range(each.line, min(each.last_line, each.line + 15) + 1))
            ]
        return found

    @cached_property
    def new(self) -> list[Shown]:
        """Neither in its file before, nor moved there from another."""
        had = {file.path: {_what(each) for each in self._before(file)} for file in self.files}
        moved = {_what(each.control) for each in self._left}
        scope = self._analysis.scope.by_path
        found = (
            each
            for each in self.edited
            if (each.control.label or each.control.icon) and _what(each.control) not in had[each.path]
            if _what(each.control) not in moved
            if each.control.label or each.control.line in scope[each.path].changed
        )
        first: dict[tuple[bool, str, str], Shown] = {}
        for each in found:
            # An icon is met where it is used, and a button before the dialog that repeats its label.
            if _what(each.control) not in first or each.control.in_row:
                first[_what(each.control)] = each
        return list(first.values())

    @cached_property
    def gone(self) -> list[Shown]:
        """Each at the line that stands in its place."""
        kept = {each.label.casefold() for file in self.files for each in self.of(file.path)}
        return [
            each for each in self._left if each.control.label and each.control.label.casefold() not in kept
        ]

    @cached_property
    def _left(self) -> list[Shown]:
        found = []
        for file in self.files:
            now = {_what(each) for each in self.of(file.path)}
            for each in self._before(file):
                if _what(each) not in now and not file.removed.isdisjoint(
                    range(each.line, each.last_line + 1)
                ):
                    hunk = max(
                        file.hunks, key=lambda hunk: (hunk.old_start <= each.last_line) * hunk.old_start
                    )
                    found.append(Shown(each._replace(line=hunk.anchors[0]), file.path))
        return found

    def saving(self, shown: Shown) -> str:
        """The label of the button that sends a control's form."""
        control = shown.control
        buttons = [
            each
            for each in self.of(shown.path)
            if each.kind == "button" and each.label and each.line >= control.line and not each.in_row
            if each.form in (control.form, 0) and each.in_dialog == control.in_dialog
            if SAVES.match(each.label) or (each.submits and each.form == control.form)
        ]
        buttons.sort(key=lambda each: (each.form != control.form, not KEEPS.match(each.label)))
        return buttons[0].label if buttons else ""

    def revealed_by(self, shown: Shown) -> list[Control]:
        """What a button's dialog or menu holds, in its own file or in a new one that it imports."""
        label = shown.control.label
        if own := [each for each in self.of(shown.path) if label and each.opener == label]:
            return own
        added = {file.path for file in self.files if file.status == "added"}
        for path in self._analysis.impact.graph.imports(shown.path) if added else ():
            if path in added and stems(label) and stems(label) <= stems(name_of(path)):
                return [each for each in self.of(path) if each.label != label or each.in_dialog]
        return []

    def field_named(self, name: str) -> Shown | None:
        """The control of a template that edits a stored field."""
        for path, text in self._templates.items():
            if f'name="{name}"' in text or f"form.{name}" in text:
                fields = (each for each in self.of(path) if each.name == name and each.label)
                if control := next(
                    (each for each in fields if each.kind in ("field", "list", "toggle", "label")), None
                ):
                    return Shown(control, path)
        return None

    @cached_property
    def _templates(self) -> dict[str, str]:
        head = self._analysis.change.head
        return head.texts(list(filter(is_template, head.files))[:MAX_TEMPLATES_SEARCHED])


def _what(control: Control) -> tuple[bool, str, str]:
    """Two lists may each offer a choice of the same name."""
    field = control.name if control.kind == "option" else ""
    return control.kind in ("text", "heading", "label"), control.label.casefold() or control.icon, field
