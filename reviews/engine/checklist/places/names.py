"""What a page is called on the screen."""

import re
from collections.abc import Iterator

from reviews.engine.checklist.places.addresses import typed_address, words_of
from reviews.engine.checklist.places.callers import Callers
from reviews.engine.checklist.places.labels import Labels, element_at
from reviews.engine.checklist.places.source import Source
from reviews.engine.checklist.places.topic import stems
from reviews.engine.checklist.places.views import Views
from reviews.engine.languages.routing.route import Route
from reviews.engine.paths import folder_of

HEADING = r"<(?:h[12]|\w*Page(?:Title|Header)|\w*(?<!Card)(?<!Dialog)Header(?=\s[^<>]*title=))\b"
TITLE_BLOCK = r"(?s)\{%-?\s*block (?:page_?)?title\s*-?%\}(.{0,200}?)\{%-?\s*endblock"
TITLE_VALUE = r"""\b(?:page_)?title["']?\s*[:=]\s*(?:["']([^"'\n{]+)["']|(t\(["'][\w.:-]+["']\)))"""
CUT_SHORT = r" (?:of|for|to|by|from|with|on)$"
NAVIGATION = r"nav|menu|sidebar|base|layout|header"


def page_name(source: Source, views: Views, callers: Callers, labels: Labels, route: Route) -> str:
    """Only a name that shares a word with the address or the view: a page may show many headings."""
    if typed_address(route.path).rstrip("/").endswith(">"):
        return ""  # it is called after what it shows
    own = stems(f"{route.path} {route.symbol} {route.name}")
    names = (
        name for name in _candidates(source, views, callers, labels, route) if not re.search(CUT_SHORT, name)
    )
    return next((name.rstrip(":") for name in names if own & stems(name) and len(words_of(name)) <= 5), "")


def _candidates(
    source: Source, views: Views, callers: Callers, labels: Labels, route: Route
) -> Iterator[str]:
    last = stems(re.sub(r"<[^<>]*>|\[[^\[\]]*\]|:\w+", "", route.path).strip("/").rpartition("/")[2])
    links = (
        labels.element(*spot[:2]) for spot in callers.by_name(route)[:20] if re.search(NAVIGATION, spot.path)
    )
    linked = {labels.of(attributes, content) for tag, attributes, content in links if tag == "a"}
    linked = {label for label in linked if stems(label) & stems(f"{route.path} {route.name}")}
    shortest = min(sorted(linked), key=len, default="")
    yield shortest if all(stems(shortest) <= stems(label) for label in linked) else ""
    files = views.templates_of(route)
    if not files and route.line == 1:
        beside = [
            path for path in source.graph.imports(route.file) if folder_of(path) == folder_of(route.file)
        ]
        files = [route.file, *(path for path in beside if re.search(r"(?i)page|client|view", path[-30:]))]
    for text in map(source.text, files[:3]):
        for block in re.findall(TITLE_BLOCK, text)[:1]:
            yield labels.text(re.split(r" [-|–] ", block)[0])
        for heading in list(re.finditer(HEADING, text))[:1]:
            _, attributes, content = element_at(text, heading.start())
            name = labels.attribute(attributes, "title") or labels.text(content)
            yield name if "h2" not in heading[0] or last & stems(name) else ""
        for plain, call in re.findall(TITLE_VALUE, text)[:3]:
            name = labels.text(plain.partition(" - ")[0] or f"{{{call}}}")
            yield name if last & stems(name) else ""
