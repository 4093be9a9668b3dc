"""Reads JUnit XML, from a suite's own command or from CI."""

import codecs
import posixpath
import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cache
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from reviews.engine.schema import TITLE_JOIN
from reviews.runner.results import Case, ReportError, failure_kind, fold, refuse_if_huge, without_colour

ESCAPE_REFERENCE = r"&#0*27;|&#x0*1[bB];|#x1B"
ILLEGAL_IN_XML = (
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"
    r"|&#0*(?:[0-8]|1[124-9]|2\d|3[01]);|&#x0*(?:[0-8bcefBCEF]|1[0-9a-fA-F]);"
)
ONE_BYTE_ENCODING = rb"""(?i)<\?xml [^>]{0,50}encoding=["'](iso-8859-(?:[1-9]|15)|windows-125[0-8])["']"""
PROBLEM_TAGS = ("failure", "error")
RETRY_TAGS = ("flakyFailure", "flakyError")
# What an edit elsewhere, or a slower machine, changes in a failure's text.
PLACE_OR_TIME = re.compile(r'(?m)^[ \t]*+(?:at |File ").*|(?<=[A-Za-z]):\d+\b|\(\d[\d.]*+ ?m?s\)')


def junit_cases(data: bytes, finder: "FileFinder") -> list[Case]:
    """A case whose file cannot be told keeps its class name as its path."""
    refuse_if_huge(len(data), data.count(b"<"))
    text = data.decode(_encoding(data), "replace").lstrip()
    text = re.sub(ILLEGAL_IN_XML, "", without_colour(re.sub(ESCAPE_REFERENCE, "\x1b", text)))
    if not text:
        raise ReportError("it is empty")
    try:
        root = fromstring(text)
    except (ParseError, DefusedXmlException) as error:
        raise ReportError(f"it is not valid XML ({error})") from None
    if root.tag not in ("testsuites", "testsuite"):
        raise ReportError("it is not a JUnit report")
    return fold(_case(element, suite, finder) for element, suite in _case_elements(root))


def _encoding(data: bytes) -> str:
    """The mark outranks the declaration, which PowerShell's ">" leaves as it was when it writes UTF-16."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    declared = re.match(ONE_BYTE_ENCODING, data)
    return declared[1].decode() if declared else "utf-8-sig"


class FileFinder:
    """Tools name a file by an absolute path, by a path from some folder, or as a dotted module."""

    def __init__(self, files: Collection[str], folder: str) -> None:
        """`files` are the repository's paths, and `folder` is where the tool ran."""
        self.folder = folder
        self.files = set(files)
        self.by_path, self.by_module = cache(self._by_path), cache(self._by_module)
        self.by_stem: dict[str, list[str]] = {}
        for path in files:
            self.by_stem.setdefault(posixpath.splitext(posixpath.basename(path))[0], []).append(path)

    def _by_path(self, name: str) -> str | None:
        name = posixpath.normpath(name.replace("\\", "/"))
        for path in (posixpath.join(self.folder, name), name):
            if path in self.files:
                return path
        alike = self.by_stem.get(posixpath.splitext(posixpath.basename(name))[0], [])
        if within := [path for path in alike if name.endswith("/" + path)]:
            return max(within, key=len)
        return self._only([path for path in alike if path.endswith("/" + name)])

    def _by_module(self, dotted: str) -> tuple[str, list[str]] | None:
        """The file, and the class names that follow it."""
        parts = dotted.split(".")
        for end in range(min(len(parts), 30), 0, -1):
            tail = "/" + "/".join(parts[:end])
            alike = self.by_stem.get(parts[end - 1], [])
            found = [path for path in alike if posixpath.splitext("/" + path)[0].endswith(tail)]
            exact = [
                path for path in found if posixpath.splitext(path)[0] == (self.folder + tail).lstrip("/")
            ]
            if path := self._only(exact or found):
                return path, parts[end:]
        return None

    def _only(self, paths: list[str]) -> str | None:
        paths = [path for path in paths if path.startswith(self.folder + "/")] or paths
        return paths[0] if len(paths) == 1 else None


def _case_elements(root: Element) -> Iterator[tuple[Element, Element]]:
    pending = [root]
    for suite in pending:
        if any(child.tag in PROBLEM_TAGS for child in suite):  # as when its file or a hook fails
            yield suite, suite
        for child in suite:
            if child.tag == "testcase":
                yield child, suite
            elif child.tag in ("testsuite", "testsuites"):
                pending.append(child)


def _case(element: Element, suite: Element, finder: FileFinder) -> Case:
    path, title = _identify(element, suite, finder)
    # Tools write it in their machine's locale: 1,200.5 or 0,25.
    time = re.sub(r"[.,](?=\d{3}[.,])", "", element.get("time", "")).replace(",", ".")
    seconds = re.fullmatch(r"\d{1,9}(?:\.\d+)?", time)
    case = Case(path, title, "passed", duration_ms=round(float(seconds[0]) * 1000) if seconds else None)
    problems = [child for child in element if child.tag in PROBLEM_TAGS]
    if not problems:
        if element.find("skipped") is not None or element.get("status") in ("skipped", "disabled", "notrun"):
            return replace(case, result="skipped")
        return replace(case, result="flaky") if any(child.tag in RETRY_TAGS for child in element) else case
    first = problems[0]
    summary = (first.get("message") or first.text or first.tag).strip().partition("\n")[0]
    in_setup = not title or (first.tag == "error" and summary.startswith("failed on "))
    kind = failure_kind(summary, is_assertion=False)
    texts = (text.strip() for child in problems for text in (child.get("message"), child.text) if text)
    message = "\n".join(dict.fromkeys(texts))
    output = "\n".join(element.findtext(tag) or "" for tag in ("system-out", "system-err")).strip()
    return replace(
        case,
        result="failed",
        failure="setup" if in_setup else "assertion" if (first.tag, kind) == ("failure", "error") else kind,
        summary=summary,
        detail=PLACE_OR_TIME.sub("", message),
        message=message,
        output=output,
        attachments=tuple(re.findall(r"\[\[ATTACHMENT\|([^\]\n]{1,1000})\]\]", output)),
    )


def _identify(element: Element, suite: Element, finder: FileFinder) -> tuple[str, str]:
    group, name = element.get("classname", ""), element.get("name", "").strip()
    title = "" if element is suite else name.replace(" > ", TITLE_JOIN)
    if not group and element.find("error") is not None and (found := finder.by_module(name)) and not found[1]:
        return found[0], ""
    module = finder.by_module(group)
    stated = element.get("file") or suite.get("file") or suite.get("filepath") or ""
    for hint in filter(None, (stated, group, suite.get("name"))):
        if path := finder.by_path(hint):
            classes = module[1] if module and module[0] == path and hint != group else []
            return path, "" if name == hint else TITLE_JOIN.join([*classes, title])
    if module:
        return module[0], TITLE_JOIN.join([*module[1], title])
    return stated or group or suite.get("name") or ".", title
