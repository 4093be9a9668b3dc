"""Code that still uses a member which a class or an enum has lost.

The type of a variable is unknown, so only uses that name the class, or `self` inside it, count.
Django models are the exception: by its convention, a variable that is named after a model holds one.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby

from reviews.engine.change import Snapshot
from reviews.engine.index.classes import classify
from reviews.engine.index.symbols.changed import importers_through_indexes
from reviews.engine.index.symbols.lost_members import LostMember
from reviews.engine.index.symbols.modules import Modules
from reviews.engine.index.symbols.records import RemovedName, Use
from reviews.engine.languages.definitions import Definition
from reviews.engine.languages.registry import grammar_of
from reviews.engine.languages.uses import MemberUse, member_uses, references
from reviews.engine.line_numbers import line_finder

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
QUERY = r"\.objects\.(?:create|filter|exclude|get|get_or_create|update_or_create|update)$"
# An assignment or an annotation can give an instance the same name again.
GIVEN_AGAIN = r"\.(\w++) *=(?!=)|annotate\((?=([\s\S]{0,300}))"
TEMPLATE_TAG = r"\{[{%](?:(?![}%]\}).)*+"


def find_removed_members(lost: list[LostMember], head: Modules) -> Iterator[RemovedName]:
    certain = (member for member in lost if member.is_certain and not member.may_have_moved)
    for (file, owner), group in groupby(certain, lambda member: (member.file, member.owner_now)):
        lines = {member.name: member.line for member in group}
        if not owner or not (gone := _surely_gone(owner, set(lines))):
            continue
        uses: dict[str, set[Use]] = {name: set() for name in lines}
        for name, use in _uses(file.path, owner, gone, head):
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


def _uses(path: str, owner: Definition, names: set[str], head: Modules) -> Iterator[tuple[str, Use]]:
    users = [user for user in importers_through_indexes(head, path) if classify(user) != "migration"]
    texts = head.snapshot.texts([path, *filter(grammar_of, users)])
    variable = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", owner.name).lower()
    is_model = _is_model(owner)
    on_instances = names.difference(*map(_given_again, texts.values())) if is_model else set()
    lines_using = cache(lambda user, name: {each.line for each in references(user, texts[user], name)})

    def is_of_owner(user: str, name: str, use: MemberUse) -> bool:
        if use.role == "own":
            return user == path and use.context == owner.name
        if use.role == "attribute" and name in on_instances and use.context.rpartition(".")[2] == variable:
            return True
        holder = re.sub(QUERY, "", use.context) if use.role == "keyword" else use.context
        if use.role != "attribute" and not (use.role == "keyword" and is_model):
            return False
        found = head.locate(user, holder) if re.fullmatch(r"[\w$.]+", holder) else None
        if found is None or (found.file, found.name) != (path, owner.name):
            return False
        # A function may have its own variable of the class's name.
        lines = lines_using(user, holder.partition(".")[0])
        return use.line in lines or (bool(lines) and use.role == "keyword")

    for user, text in texts.items():
        words = set(re.findall(r"[\w$]+", text)) if owner.name in text else set()
        wanted = names.difference(re.findall(rf"{re.escape(owner.name)}\.(\w+) *=(?!=)", text))
        spellings = {word: name for word in words if (name := word.partition("__")[0]) in wanted}
        for use in member_uses(user, text, spellings.keys()) if spellings else ():
            if is_of_owner(user, spellings[use.name], use):
                yield spellings[use.name], Use(user, use.line)
    for name in on_instances:
        reads = head.snapshot.once("template reads", lambda: _template_reads(head.snapshot))
        yield from ((name, use) for use in reads.get((variable, name), ()))


def _given_again(text: str) -> list[str]:
    found = re.findall(GIVEN_AGAIN, text)
    return [name for assigned, after in found for name in (assigned, *re.findall(r"\b(\w++) *=", after))]


def _template_reads(head: Snapshot) -> dict[tuple[str, str], list[Use]]:
    """By variable and attribute."""
    reads: dict[tuple[str, str], list[Use]] = {}
    for path, text in head.texts(path for path in head.files if "templates/" in path).items():
        line_at = line_finder(text)
        for tag in re.finditer(TEMPLATE_TAG, text):
            for read in re.findall(r"\b(\w++)\.(?=(\w+))", tag[0]):
                reads.setdefault(read, []).append(Use(path, line_at(tag.start())))
    return reads
