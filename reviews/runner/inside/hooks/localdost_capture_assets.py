"""Captures the style sheets, scripts, fonts and images that a page links, once in each process."""

# mypy: allow-untyped-decorators, disable-error-code="import-not-found"
from __future__ import annotations

import re
from html.parser import HTMLParser
from typing import Iterator
from urllib.parse import unquote, urljoin, urlsplit

from localdost_capture_exchanges import Answer, Exchange, Request
from localdost_capture_undo import undo
from localdost_captures import gap, keep_body, write
from localdost_traces import in_checkout

# Parsing each page whole would take longer than the test did, so only tags that are new get parsed.
TAG = re.compile(r"""<(?:link|script|img|source|video|use|image|base)\s(?:[^<>"']|"[^"]*"|'[^']*')*>""", re.I)
IN_STYLES = re.compile(r"""(?:url\(\s*(?:["']|&quot;)?|@import\s*["'])((?:(?!&quot;)[^"'()\s])+)""")
IN_SCRIPTS = re.compile(r"""\b(?:from|import)\s*\(?\s*["'](\.{0,2}/[^"'\s]+\.m?js)["']""")
DRAWN_LINKS = {"stylesheet", "preload", "modulepreload"}
LOCAL_HOSTS = {"localhost", "127.0.0.1", "testserver"}
MAX_ASSETS = 2000
seen: set[str] = set()
links_by_tag: dict[str, list[str]] = {}


class Tag(HTMLParser):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.links: list[str] = []
        self.feed(text)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {name: value or "" for name, value in attrs}
        if tag != "link" or DRAWN_LINKS & {*values.get("rel", "").lower().split()}:
            names = ("poster",) if tag == "video" else ("src", "href", "xlink:href")
            choices = re.findall(r"(?:^|,)\s*([^\s,]\S*[^\s,])", values.get("srcset", ""))
            self.links = [link.strip() for link in (*map(values.get, names), *choices) if link]


def links(url: str, content_type: str, body: bytes) -> Iterator[str]:
    is_page, is_script = "html" in content_type, "javascript" in content_type
    if not (is_page or is_script or "css" in content_type):
        return
    text = body.decode(errors="replace")
    found = [] if is_script else IN_STYLES.findall(text) if "url(" in text or "@import" in text else []
    if is_script or (is_page and "module" in text):
        found += IN_SCRIPTS.findall(text)
    for tag in TAG.findall(text) if is_page else ():
        if tag not in links_by_tag:
            links_by_tag[tag] = Tag(tag).links
        if tag[1:5].lower() == "base":
            url = urljoin(url, "".join(links_by_tag[tag]))
        else:
            found += links_by_tag[tag]
    for link in found:
        try:
            if link[0] != "#":
                yield link if link[0] == "/" and "/." not in link else urljoin(url, link)
        except ValueError:  # no address
            continue


async def capture_assets(request: Request, url: str, page: Answer, may_ask: bool = True) -> None:
    waiting = [*links(url, page.content_type, page.body or b"")] if "html" in page.content_type else []
    while waiting:
        link = waiting.pop(0)
        url = "" if link in seen else _own_address(link, request.host)
        if not url or url in seen:
            continue
        if len(seen) > MAX_ASSETS:
            gap(f"Only the first {MAX_ASSETS} assets were recorded.")
            return
        path = unquote(url.partition("?")[0])
        file = request.static_file(path)
        if file:
            answer, files = _read(file), [in_checkout(file)]
        elif may_ask and request.can_undo("GET"):
            answer, files = await _ask(request, url, path.rpartition("/")[2])
        else:
            continue
        seen.add(url)
        body = (answer.body or b"") if answer.status == 200 else b""
        fields = {"url": url, "status": answer.status, "content_type": answer.content_type}
        write("asset", test="", names=(), **fields, body=keep_body(body), reads=[*filter(None, files)])
        if "html" not in answer.content_type:
            waiting += links(url, answer.content_type, body)


def _own_address(link: str, host: str) -> str:
    try:
        parts = urlsplit(link)
    except ValueError:
        return ""
    is_own = not parts.netloc or parts.netloc == host or parts.hostname in LOCAL_HOSTS
    is_own = is_own and parts.scheme in ("", "http", "https")
    return parts.path + (f"?{parts.query}" if parts.query else "") if is_own else ""


def _read(file: str) -> Answer:
    import mimetypes

    with open(file, "rb") as opened:
        kind = mimetypes.guess_type(file)[0] or "application/octet-stream"
        return Answer(200, {"content-type": kind}, opened.read())


async def _ask(request: Request, url: str, name: str) -> tuple[Answer, list[str | None]]:
    with undo.everything(request, url):
        exchange = Exchange()
        try:
            answer = await request.send(None, url)
            if moved := _own_address(urljoin(url, answer.headers.get("location", "")), request.host):
                answer = await request.send(None, moved) if 300 <= answer.status < 400 else answer
        except Exception:  # noqa: BLE001 - the app's own
            answer = Answer(500)
        finally:
            exchange.stop()
    return answer, [path for path in sorted(exchange.record.reads) if path.rpartition("/")[2] == name]
