"""Captures and changes that are built by hand, for the comparison."""

import hashlib
import json
from difflib import SequenceMatcher

from reviews.engine.differences.captured import Capture, Captured
from reviews.engine.differences.comparison import Comparison
from reviews.engine.differences.drawn import Drawn
from reviews.engine.index.classes import classify
from reviews.engine.pages.judge import Judgement, Observation
from reviews.engine.pages.looks import VisualDifference
from reviews.engine.schema import PagePictures
from reviews.engine.scope.records import ChangeScope, FileScope, Hunk
from tests.support import claims

PICTURES = [PagePictures(screen="phone", before="a", after="b", marked="c", width=390, height=500)]


def scope_of(files):
    """By path: its text before and after."""
    found = []
    for path, texts in files.items():
        old, new = (tuple(text.splitlines()) for text in texts)
        hunks = tuple(
            Hunk(a + (b > a), c + (d > c), old[a:b], new[c:d], tuple(range(c + 1, d + 1)) or (max(c, 1),))
            for action, a, b, c, d in SequenceMatcher(None, old, new).get_opcodes()
            if action != "equal"
        )
        found.append(FileScope(path, path, "modified", classify(path), "file", False, False, old, new, hunks))
    return ChangeScope(tuple(found))


ANY_CHANGE = scope_of({"shop/views.py": ("helper = first", "helper = second")})


def page(body="", url="/cart/", test="test_cart", **fields):
    if not isinstance(body, str | bytes):
        body, fields = json.dumps(body), {"content_type": "application/json"} | fields
    usual = {"kind": "response", "method": "GET", "status": 200, "content_type": "text/html"}
    return usual | {"test": "test_shop.py", "names": [test], "url": url, "body": body} | fields


def mail(subject, text, html="", **fields):
    own = {"kind": "mail", "method": "", "status": 0, "content_type": "", "recipients": ["ann@example.org"]}
    return page(text, "", **own | {"subject": subject, "html_body": html} | fields)


def whole(body, head=""):
    return f"<!doctype html><html><head><title>Shop</title>{head}</head><body>{body}</body></html>"


def run(captures):
    bodies, found = {}, []
    for fields in captures if isinstance(captures, list) else [captures]:
        names = {}
        for key in ("body", "html_body", "shown_text"):
            if body := fields.get(key):
                data = body if isinstance(body, bytes) else body.encode(errors="surrogatepass")
                names[key] = hashlib.sha256(data).hexdigest()
                bodies[names[key]] = data
        found.append(Capture(**fields | names))
    return Captured(found, bodies)


def compare(base, head, scope=ANY_CHANGE, again=None, drawn=None, visited=()):
    """The base's second run is like its first unless given, and holds only the tests that were asked for."""
    comparison = Comparison(run(base), run(head), scope)
    tests, second = comparison.tests_to_repeat(), run(base if again is None else again)
    asked = [c for c in second.captures if (("", ()) if c.is_unvisited else c.test_name) in tests]
    comparison.drop_noise(second._replace(captures=asked))
    drawings = dict.fromkeys(comparison.pages_to_draw(), drawn) if drawn else {}
    return comparison.result(claims.review(), drawings, visited)


def said(*args, **options):
    return [f"{d.where}: {d.summary}" for d in compare(*args, **options).comparison.differences]


def screen(removed=(), added=(), has_pixels=False, observations=()):
    looks = VisualDifference(list(removed), list(added), [(0, 0, 8, 8)] * has_pixels)
    kind = "text" if removed or added else "looks"
    own = [Observation("should", "has different text" if kind == "text" else "looks different", kind=kind)]
    return Judgement([*observations, *own * bool(looks)], looks)


def drawing(phone=None, desktop=None):
    return Drawn({"phone": phone or screen(), "desktop": desktop or screen()}, PICTURES if phone else [])
