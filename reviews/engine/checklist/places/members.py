"""The uses of a method, a field, a key or a setting. No import names these, so they go by their names."""

import re

from reviews.engine.checklist.places.source import Source, Span, Spot, is_markup_file, is_shipped
from reviews.engine.index.classes import runs_in_browser
from reviews.engine.index.symbols.changed import importers_through_indexes
from reviews.engine.languages.references import SETTINGS
from reviews.engine.languages.registry import language_of, language_or_plain
from reviews.engine.selection.narrow import HOOK

KEY = r"""\s+(?:async\s+)?["']?([A-Za-z_$][\w$]*)["']?\s*(?::|,$|\(.*\{$)"""
OBJECT = r"=\s*(?:\w+\()?\{$"
LARGE_OBJECT = 100  # lines; such a table of labels or settings is also handed on by hooks


def member_users(source: Source, path: str, member: Span) -> list[Spot]:
    """Empty for one that a framework calls, for whoever uses the class."""
    name = member.name
    if re.fullmatch(rf"{HOOK}|constructor|Meta|Media|model|fields|queryset|\w+_class(?:es)?", name):
        return []
    if member.kind != "function" and re.search(r"(?:Form|Serializer|Schema|Admin|View)\w*$", member.owner):
        return []  # whatever shows the class shows its fields
    word = re.escape(name)
    if language_or_plain(path).has_dotted_modules:
        among = [
            each for each in source.code if language_of(each) is language_of(path) or is_markup_file(each)
        ]
    else:
        among = [path, *filter(is_shipped, importers_through_indexes(source.modules, path))]
    quoted = "" if member.kind == "function" else rf"""|["']{word}["']"""
    pattern = rf"""\.{word}(?![\w$]|\.[A-Z]\w*["']){quoted}"""
    spots = source.search(name, pattern, among, path)
    is_telling = "_" in name.strip("_") or len(name) > 8 or name != name.lower()
    if is_telling and not spots and member.kind == "function" and runs_in_browser(path):
        spots = source.search(name, pattern, source.markup, path)  # a hook may hand on a store or a client
    others = {spot.path for spot in spots} - {path}
    is_rare = is_telling and not source.search(name, rf"def {word}\(|\n    {word} = ", others, path)
    return [spot for spot in spots if _is_use(source, spot, path, member, is_rare)]


def _is_use(source: Source, spot: Spot, path: str, member: Span, is_rare: bool) -> bool:
    """A common name counts only on an object that is called after the class."""
    owner = member.owner.lower()
    receiver = re.search(rf"(\w{{1,60}})(?:\([^()]*\))?\.{re.escape(member.name)}\b", source.line(spot))
    held_by = receiver[1].lower().replace("_", "") if receiver else ""
    if held_by in ("self", "cls", "this"):
        span = source.span_at(spot)
        if not span or (spot.path, span) == (path, member):
            return False
        holder = source.definition(spot.path, span.owner)
        return is_rare or member.owner in source.body(spot.path, holder).partition(":\n")[0].partition("{")[0]
    if is_rare or (len(held_by) > 2 and (held_by in owner or owner in held_by)):
        return True
    built = rf"\b{re.escape(receiver[1])} = (?:new )?[\w.]*{re.escape(member.owner)}\b" if receiver else ""
    return bool(built and re.search(built, source.text(spot.path)))


def keys_at(source: Source, spot: Spot, span: Span) -> list[str]:
    """The keys that lead to a line of an object, the outermost first."""
    lines = source.lines(spot.path)
    found = (re.match(KEY, lines[number - 1]) for number in source.outward(spot) if number > span.first)
    return [match[1] if match else "" for match in found][::-1]


def key_users(source: Source, spot: Spot, span: Span) -> list[Spot]:
    if not spot.path.endswith((".js", ".ts", ".jsx", ".tsx", ".mjs")):
        return []
    is_object = re.search(OBJECT, source.between(spot.path, span.first, span.first))
    key = "".join(keys_at(source, spot, span)[:1]) if is_object else ""
    if not key:
        return []
    dotted = f"{span.name}.{key}"
    pattern = rf"{re.escape(dotted)}(?![\w$])"
    importers = filter(is_shipped, importers_through_indexes(source.modules, spot.path))
    spots = source.search(dotted, pattern, [spot.path, *importers], spot.path)
    if not spots and span.last - span.first > LARGE_OBJECT:
        return source.search(dotted, pattern, source.markup, spot.path)
    return spots


def setting_users(source: Source, path: str, name: str) -> list[Spot]:
    if not name.isupper() or path not in source.graph.marked(SETTINGS):
        return []
    return source.search(f"settings.{name}", rf"settings\.{re.escape(name)}\b", source.code, path)
