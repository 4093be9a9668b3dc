"""Notes as Markdown, for the author, a coding agent or a GitHub review."""

from collections.abc import Sequence
from typing import NamedTuple

from reviews.engine.wording import count
from reviews.render.escape import code, fenced, for_export, plain, prose


class Remark(NamedTuple):
    path: str
    lines: str  # "12" or "12-14"
    removed: bool
    commit: str
    code: str
    text: str
    author: str


def notes_markdown(title: str, head: str, remarks: Sequence[Remark]) -> str:
    """Keeps each note's text as it was typed, since an agent reads the source and not the rendered page."""
    lead = f"{count(len(remarks), 'note')}. Lines are as at commit {head[:12]}, unless a note says otherwise."
    sections = (
        f"## {place(remark, head)}\n\n{fenced(remark.code, remark.path)}\n\n"
        f"{plain(remark.author)} wrote:\n\n{fenced(remark.text)}"
        for remark in remarks
    )
    return for_export("\n\n".join([f"# Notes on {plain(title)}", lead, *sections]) + "\n")


def place(remark: Remark, head: str) -> str:
    removed = ", removed lines (numbered as before the change)" if remark.removed else ""
    commit = f", at commit {remark.commit[:12]}" if remark.commit != head else ""
    return code(f"{remark.path}:{remark.lines}") + removed + commit


def comment_text(text: str) -> str:
    """For GitHub, where the App's name stands over it: no mention, link or image."""
    return "  \n".join(prose(line) for line in text.split("\n"))
