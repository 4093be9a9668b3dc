"""Code that still uses a member which a class or an enum has lost.

The type of a variable is unknown, so only uses that name the class, or `self` inside it, count.
Django models are the exception: see instances.py.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import groupby

from reviews.engine.index.classes import classify
from reviews.engine.index.symbols.changed import importers_through_indexes
from reviews.engine.index.symbols.instances import TemplateReads, attributes_in_templates, instance_uses
from reviews.engine.index.symbols.lost_members import LostMember
from reviews.engine.index.symbols.modules import Modules
from reviews.engine.index.symbols.records import RemovedName, Use
from reviews.engine.languages.definitions import Definition
from reviews.engine.languages.registry import grammar_of
from reviews.engine.languages.uses import MemberUse, member_uses, references
from reviews.engine.scope.records import FileScope

# Bases whose members are known. Any other may itself give the member that was removed.
PLAIN_BASES = r"(?:\w+\.)?(?:Model|object|str|int|\w*Enum|\w+Choices|NamedTuple)"
MODEL_MEMBERS = (
    r"_.*|id|pk|objects|Meta|(?:full_)?clean\w*|a?save\w*|a?delete|check|validate_\w+|\w+_db"
    r"|get_\w+_display|\w+_(?:id|set)"
)
SET_INSIDE = (
    r"\.(\w++)(?=[\w., ]{0,200}+(?::.{0,200})?=(?!=))|(?:private|public|protected|readonly) (?=(\w+))"
)
# As in `Order(total=1)` and `Order.objects.filter(total__gt=1)`.
TAKES_FIELDS = r"(?:objects\.(?:create|filter|exclude|get|get_or_create|update_or_create|update))?"


def find_removed_members(lost: list[LostMember], head: Modules) -> Iterator[RemovedName]:
    templates = cache(lambda: attributes_in_templates(head.snapshot))
    certain = (member for member in lost if member.is_certain and not member.may_have_moved)
    for (file, owner), group in groupby(certain, lambda member: (member.file, member.owner_now)):
        lines = {member.name: member.line for member in group}
        if not owner or not (gone := _surely_gone(owner, set(lines))):
            continue
        uses: dict[str, set[Use]] = {name: set() for name in lines}
        for name, use in _uses(file, owner, gone, head, templates):
            uses[name].add(use)
        for name in filter(uses.get, lines):
            yield RemovedName(f"{owner.name}.{name}", file.path, lines[name], tuple(sorted(uses[name])))


def _is_model(owner: Definition) -> bool:
    return any(base.endswith("Model") for base in owner.bases)


def _surely_gone(owner: Definition, names: set[str]) -> set[str]:
    """Those that the class neither inherits nor sets on its instances."""
    if owner.kind not in ("class", "enum") or not all(re.fullmatch(PLAIN_BASES, b) for b in owner.bases):
        return set()
    inherited = MODEL_MEMBERS if _is_model(owner) else "__.*"
    unset = names.difference(map("".join, re.findall(SET_INSIDE, owner.text)))
    return {name for name in unset if not re.fullmatch(inherited, name)}


def _uses(
    file: FileScope, owner: Definition, names: set[str], head: Modules, templates: Callable[[], TemplateReads]
) -> Iterator[tuple[str, Use]]:
    for use in member_uses(file.path, file.new_text, names):
        if use.role == "own" and use.context == owner.name:
            yield use.name, Use(file.path, use.line)
    users = [user for user in importers_through_indexes(head, file.path) if classify(user) != "migration"]
    texts = head.snapshot.texts([file.path, *filter(grammar_of, users)])
    if is_model := _is_model(owner):
        yield from instance_uses(owner.name, names, texts, templates())
    for user, text in texts.items():
        words = set(re.findall(r"[\w$]+", text))
        mentioned = (names & words).difference(re.findall(rf"{re.escape(owner.name)}\.(\w+) *=(?!=)", text))
        spellings = {word for word in words if word.partition("__")[0] in mentioned} | mentioned
        if mentioned and owner.name in words:
            for use, rest in _uses_through_class(head, user, text, spellings, (file.path, owner.name)):
                name = use.name.partition("__")[0] if use.role == "keyword" else use.name
                is_field = use.role == "keyword" and is_model and re.fullmatch(TAKES_FIELDS, rest)
                if name in mentioned and (is_field or (use.role == "attribute" and not rest)):
                    yield name, Use(user, use.line)


def _uses_through_class(
    head: Modules, user: str, text: str, names: set[str], owner: tuple[str, str]
) -> Iterator[tuple[MemberUse, str]]:
    """Those whose context starts with the class (its file and name), each with the rest of the context."""
    # A function may have its own variable of the class's name.
    lines_using = cache(lambda name: {each.line for each in references(user, text, name)})
    for use in member_uses(user, text, names):
        if re.fullmatch(r"[\w$.]+", use.context):
            found = head.locate(user, use.context)
            top, _, rest = found.name.partition(".")
            lines = lines_using(use.context.partition(".")[0]) if (found.file, top) == owner else ()
            if use.line in lines or (lines and use.role == "keyword"):
                yield use, rest
