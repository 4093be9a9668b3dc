"""What a page is called on the screen."""

import re
from collections.abc import Iterator

from reviews.engine.checklist.markup import Markup
from reviews.engine.checklist.places.addresses import typed_address, words_of
from reviews.engine.checklist.places.callers import Callers
from reviews.engine.checklist.places.source import Source
from reviews.engine.checklist.places.topic import stems
from reviews.engine.checklist.places.views import Views
from reviews.engine.checklist.screen_words import UNKNOWN
from reviews.engine.languages.routing.route import Route
from reviews.engine.paths import folder_of

HEADING = r"h[12]|\w*Page(?:Title|Header)|\w*(?<!Card)(?<!Dialog)Header"
TITLE_BLOCK = r"(?s)\{%-?\s*block (?:page_?)?title\s*-?%\}(.{0,200}?)\{%-?\s*endblock"
TITLE_VALUE = (
    r"""\b(?:page_title=|(?:page_)?title["']?(?::| =))\s*(?:["']([^"'\n{]+)["']|(t\(["'][\w.:-]+["']\)))"""
)
CUT_SHORT = r" (?:of|for|to|by|from|with|on)$|" + UNKNOWN
NAVIGATION = r"nav|menu|sidebar|base|layout|header"


def page_name(source: Source, views: Views, callers: Callers, markup: Markup, route: Route) -> str:
    """Only a name that shares a word with the address or the view: a page may show many headings."""
    if typed_address(route.path).rstrip("/").endswith(">"):
        return ""  # it is called after what it shows
    own = stems(f"{route.path} {route.symbol} {route.name}")
    names = (
        name for name in _candidates(source, views, callers, markup, route) if not re.search(CUT_SHORT, name)
    )
    return next((name.rstrip(":") for name in names if own & stems(name) and len(words_of(name)) <= 5), "")


def _candidates(
    source: Source, views: Views, callers: Callers, markup: Markup, route: Route
) -> Iterator[str]:
    last = stems(re.sub(r"<[^<>]*>|\[[^\[\]]*\]|:\w+", "", route.path).strip("/").rpartition("/")[2])
    menus = (
        (markup.of(s.path), s.line) for s in callers.by_name(route)[:20] if re.search(NAVIGATION, s.path)
    )
    linked = {tree.text(at) for tree, line in menus for at in tree.opening_on(line) if tree.names[at] == "a"}
    linked = {label for label in linked if stems(label) & stems(f"{route.path} {route.name}")}
    shortest = min(sorted(linked), key=len, default="")
    yield shortest if all(stems(shortest) <= stems(label) for label in linked) else ""
    files = views.templates_of(route)
    if not files and route.line == 1:
        beside = [
            path for path in source.graph.imports(route.file) if folder_of(path) == folder_of(route.file)
        ]
        files = [route.file, *(path for path in beside if re.search(r"(?i)page|client|view", path[-30:]))]
    for path in files[:3]:
        text, tree = source.text(path), markup.of(path)
        for block in re.findall(TITLE_BLOCK, text)[:1]:
            yield markup.words.of_template(re.split(r" [-|–·] ", block)[0])
        for at in (at for at, each in enumerate(tree.all) if re.fullmatch(HEADING, each.name)):
            is_frame = tree.names[at].endswith("header")
            if name := tree.attribute(at, "title") or ("" if is_frame else tree.text(at)):
                yield name if tree.names[at] != "h2" or last & stems(name) else ""
                break
        for plain, call in re.findall(TITLE_VALUE, text)[:3]:
            name = plain.partition(" - ")[0] or markup.words.of_code(call)
            yield name if last & stems(name) else ""
