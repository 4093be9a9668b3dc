"""What a change takes from a definition: methods, fields, members of enums, and parameters."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from reviews.engine.index.symbols.anchors import anchor
from reviews.engine.languages.definitions import Definition, read_definitions
from reviews.engine.languages.registry import language_or_plain
from reviews.engine.scope.records import ChangeScope, FileScope

DEFINED = r"^\s*+(?:\w++ (?=\w))*+(?:self\.|this\.)?([\w$]++)\s*(?:[:(<]|=\s)|name=.(\w+)"


class LostMember(NamedTuple):
    member: Definition  # at the base
    owner: Definition  # likewise: a class, an enum, a type or a function
    owner_now: Definition | None
    file: FileScope
    line: int  # citable
    may_have_moved: bool  # the change defines the name somewhere, perhaps in a base class

    @property
    def name(self) -> str:
        return self.member.name

    @property
    def is_certain(self) -> bool:
        """The owner is still there, and takes no names but those that it spells."""
        return self.owner_now is not None and not self.owner_now.is_open


def find_lost_members(scope: ChangeScope) -> list[LostMember]:
    """An edit of a type changes no behaviour, but can fail a test's type check. So every hunk counts."""
    sources = [file for file in scope.files if file.file_class == "source" and not file.ignored]
    lost = [member for file in sources if file.deletions for member in _lost_in(file)]
    added = (text for file in sources if lost for hunk in file.hunks for text in hunk.added)
    defined = {first or second for text in added for first, second in re.findall(DEFINED, text)}
    return [member._replace(may_have_moved=member.name in defined) for member in lost]


def _lost_in(file: FileScope) -> Iterator[LostMember]:
    language = language_or_plain(file.old_path)
    if not language.grammar(file.old_path):
        return
    anchors = {at: anchor(hunk, at) for hunk in file.hunks for at, _ in hunk.removed_lines()}
    now = {each.full_name: each for each in read_definitions(file.path, file.new_text).symbols}
    for owner in read_definitions(file.old_path, file.old_text).symbols:
        new = now.get(owner.full_name)
        kept = {each.name for each in (new.members + new.parameters if new else ())}
        for member in owner.members + (owner.parameters if language.has_keyword_arguments else []):
            if member.line in anchors and member.name not in kept:
                yield LostMember(member, owner, new, file, anchors[member.line], may_have_moved=False)
