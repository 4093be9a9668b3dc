"""Tests that use a method, a field or a parameter which the change took away.

The type of an object in a test is unknown. So a use counts where it names the owner, or else once the name
is nowhere in the source.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from reviews.engine.change import Change
from reviews.engine.deadline import UndecidedError, check_deadline
from reviews.engine.impact import Impact
from reviews.engine.index.symbols.lost_members import LostMember
from reviews.engine.languages.definitions import Definition, read_definitions
from reviews.engine.languages.expectations.reader import names_in
from reviews.engine.languages.registry import language_or_plain
from reviews.engine.languages.testing.reader import title_at
from reviews.engine.languages.uses import MemberUse, member_uses
from reviews.engine.scope.records import ChangeScope
from reviews.engine.stale_tests.reach import Reach
from reviews.engine.stale_tests.records import NAME, Stale, was_updated
from reviews.engine.stale_tests.sources import Sources
from reviews.engine.stale_tests.unchecked import Unchecked

MIN_NAME_CHARS = 4
# A name that the test defines is its own: a mock's, a helper's or a variable's.
OWN_NAME = r"def (\w+)\(self|\.(\w+) = |\b(\w+):"
MODEL_FIELD = r"Field|Key\b|Column|relationship"


def stale_members(
    change: Change, scope: ChangeScope, impact: Impact, reach: Reach, sources: Sources, unchecked: Unchecked
) -> Iterator[Stale]:
    lost: dict[str, list[LostMember]] = {}
    for member in filter(_is_worth_seeking, impact.lost_members):
        lost.setdefault(member.name, []).append(member)
    if not lost:
        return
    named = {(use.file, use.line) for removed in impact.removed_names for use in removed.uses}
    users = reach.users({member.file.path for members in lost.values() for member in members})
    # Selection follows no types, and a dotted name in a string can lead to a class unseen by the graph.
    specs = (
        path
        for path in impact.inventory
        if path in users or (path in reach.selected and language_or_plain(path).has_dotted_modules)
    )
    for path, text in change.head.texts(reach.with_helpers(sorted(specs))).items():
        with unchecked.noting(path):
            lower = text.lower().replace("_", "")
            names = {name for name in names_in(text, lost) if _may_concern(lower, lost[name], sources)}
            if not names:
                continue
            if read_definitions(path, text).has_error is None:
                raise UndecidedError("the file is too long or too deep to parse")
            own = set(map("".join, re.findall(OWN_NAME, text)))
            for use in member_uses(path, text, names):
                if (path, use.line) in named or was_updated(scope.by_path.get(path), use.line):
                    continue
                stale = (
                    m for m in lost[use.name] if _is_stale(path, use, m, use.name in own, reach, sources)
                )
                for member in islice(stale, 1):
                    title = title_at(path, text, use.line)
                    yield Stale(
                        path, use.line, title, member.name, _reason(member), member.file.path, member.line
                    )


def _is_worth_seeking(lost: LostMember) -> bool:
    """Not an override, which the base class still has, nor a setting of a framework."""
    member, now = lost.member, lost.owner_now
    if len(lost.name) < MIN_NAME_CHARS or lost.owner.kind == "enum":
        return False
    if member.kind == "parameter":
        return lost.is_certain
    if now and lost.name in _names_of(now):
        return False
    if member.kind == "assignment":
        return bool(member.stated_type or re.search(MODEL_FIELD, member.value))
    return lost.owner.kind == "type" or not re.search(r"\bsuper\b|\boverride\b", member.text)


@lru_cache(maxsize=1)
def _names_of(owner: Definition) -> set[str]:
    """Read once for all the members that it lost."""
    return set(re.findall(NAME, owner.text))


def _may_concern(lower_text: str, alike: list[LostMember], sources: Sources) -> bool:
    """Spares the parse of a test that names no owner, while the source still has the name."""
    check_deadline()
    owners = (
        each.owner.full_name.partition(".")[0].removesuffix("Props").removeprefix("I") for each in alike
    )
    if any(owner.lower().replace("_", "") in lower_text for owner in owners):
        return True
    return any(each.member.kind != "parameter" for each in alike) and not sources.has(alike[0].name)


def _is_stale(
    test: str, use: MemberUse, lost: LostMember, is_own: bool, reach: Reach, sources: Sources
) -> bool:
    check_deadline()
    owner, path = lost.owner.full_name, lost.file.path
    if lost.member.kind == "parameter":
        return _is_keyword_of(use, owner) and path in reach.parts(test)
    if lost.owner.kind == "type" and use.role != "attribute":
        is_checked = lost.is_certain and test.endswith(language_or_plain(test).type_checked_endings)
        return is_checked and _has_type(use, owner) and reach.leads_to(test, path)
    if is_own or use.role not in ("attribute", "keyword", "patched") or not reach.leads_to(test, path):
        return False
    return _names_owner(use, lost, sources) or not sources.has(lost.name)


def _names_owner(use: MemberUse, lost: LostMember, sources: Sources) -> bool:
    if not lost.is_certain or lost.owner.kind == "type" or lost.may_have_moved:
        return False
    is_tied = use.role == "attribute" and _is_instance(use.context, lost.owner.name)
    if lost.member.kind == "assignment":
        return is_tied or _is_keyword_of(use, lost.owner.name)
    # Where another class has the method too, both may inherit it.
    keyword = language_or_plain(lost.file.path).method_keyword
    return is_tied and bool(keyword) and not sources.has(f"{keyword} {lost.name}")


def _is_keyword_of(use: MemberUse, owner: str) -> bool:
    """As in `Order(total=1)`, `OrderFactory(total=1)`, `Order.objects.get(total=1)` or `order.pay(fee=1)`."""
    if use.role != "keyword":
        return False
    holder, _, method = owner.removesuffix(".__init__").partition(".")
    if method:
        receiver, _, called = use.context.rpartition(".")
        return called == method and _is_instance(receiver, holder)
    maker = rf"(?:\w+\.)*{re.escape(holder)}(?:Factory(?:\.\w+)?|\.objects\.\w+)?"
    return re.fullmatch(maker, use.context) is not None


def _is_instance(receiver: str, holder: str) -> bool:
    """By its name, as `self.order` is, or because it is made on the spot."""
    last = re.sub(r"[_\d]", "", receiver.rpartition(".")[2]).lower()
    made = rf"(?:\w+\.)*{re.escape(holder)}(?:Factory|\.(?:objects|query)\.(?:get|first|create))?\([^()]*\)"
    return last == holder.lower() or re.fullmatch(made, receiver) is not None


def _has_type(use: MemberUse, name: str) -> bool:
    """Whether it is a key of an object of that type, or a property of the component that takes it."""
    if use.role == "prop":
        return name.removeprefix("I") == use.context.removeprefix("I") + "Props"
    return use.role == "key" and use.context == name


def _reason(lost: LostMember) -> str:
    owner = lost.owner.full_name
    if lost.member.kind == "parameter":
        return f"The test passes {lost.name}, but {owner.removesuffix('.__init__')} no longer takes it."
    owner = f"the type {owner}" if lost.owner.kind == "type" else owner
    return f"The test uses {lost.name}, but {owner} no longer has it."
