"""The words that an element shows, in English."""

import re
from functools import cached_property

from reviews.engine.checklist.places.source import Source
from reviews.engine.index.catalogues import english_messages
from reviews.engine.languages.literals import HOLE, squash
from reviews.engine.languages.markup.html import BRACED_CODE, markup_values

MAX_LABEL = 50
MAX_ELEMENT_LINES = 250
ATTRIBUTES = rf"""(?:"[^"]*+"|'[^']*+'|{BRACED_CODE}|[^<>"'{{])*+"""
OPENING = rf"<([A-Za-z][\w.:-]*+)({ATTRIBUTES})>"
# Each has the text or its key as its one group.
MESSAGES = (
    r"""\{%-?\s*trans(?:late)?\s+["']([^"'\n]+)["'][^%]*%\}""",
    r"""\{\{-?\s*(?:_|gettext|\$?t)\(\s*["']([^"'\n]+)["']\s*\)[^{}]*\}\}""",
    r"""<Trans\b[^<>]*?\bdefaults=["']([^"\n]+)["'][^<>]*/>""",
    r"""<Trans\b[^<>]*?\bi18nKey=["']([^"'\n]+)["'][^<>]*/>""",
    r"""\{\s*(?:_\(msg|t)`([^`$]+)`\)?\s*\}""",
    r"""\{\s*(?:[\w$]+\.)?(?:\$?t|_|formatMessage)\(\s*["']?([\w .:-]++)["']?\s*+"""
    r"""(?:,(?:[^{}()]|\{[^{}]*\})*)?\)\s*\}""",
)
NAMING = ("aria-label", "title", "label", "tooltip", "text", "value")


class Labels:
    def __init__(self, source: Source) -> None:
        self._source = source

    def element(self, path: str, line: int) -> tuple[str, str, str]:
        """The tag, attributes and content of the first element that opens on a line."""
        text = self._source.between(path, line, line + MAX_ELEMENT_LINES)
        start = re.search("<[A-Za-z]", text.partition("\n")[0])
        return element_at(text, start.start()) if start else ("", "", "")

    def of(self, attributes: str, content: str) -> str:
        """Its text, or else what names it. Empty if that is computed."""
        return self.text(content) or next(
            filter(None, (self.attribute(attributes, name) for name in NAMING)), ""
        )

    def attribute(self, attributes: str, name: str) -> str:
        value = re.search(
            rf"""(?<![\w-]){name}=(?:"(\{{[{{%].*?[%}}]\}})"|"([^"]*)"|({BRACED_CODE}))""", attributes
        )
        if not value or (name == "value" and "submit" not in attributes):
            return ""
        shown = value[1] or value[2] or value[3] or ""
        return self.text(shown[1:-1] if re.match(r"\{\s*<", shown) else shown)

    def text(self, markup: str) -> str:
        for pattern in MESSAGES:
            markup = re.sub(pattern, lambda match: self._english(match[1]), markup)
        if markup.lstrip()[:1].isalpha():  # these only style a part of the text
            markup = re.sub(r"</?(?:span|b|strong|em)\b[^<>]*>", "", markup)
        is_template = "{%" in markup or re.search(r"(?<!=)\{\{", markup)
        values = [value.value for value in markup_values(markup, not is_template) if value.kind == "text"]
        # With several, which of them shows depends on a condition.
        label = (
            squash(values[0].strip(f"{HOLE} "))
            if len({each.strip(f"{HOLE} ") for each in values}) == 1
            else ""
        )
        is_sure = len(label) <= MAX_LABEL and not re.search(rf'[{HOLE}{{}}<>=";]', label)
        return label if is_sure and not _has_lost_words(values) else ""

    def _english(self, key: str) -> str:
        is_key = re.fullmatch(r"[a-z][\w-]*(?:[.:][\w-]+)*", key)
        if not is_key:
            return key
        steps = re.split("[.:]", key)
        # Code may name a key through a table of its own, as `labels.saveAll` does "label.save-all".
        texts = self._messages.get(_bare(steps[-1]), {})
        exact = [text for full, text in texts.items() if f".{full}".endswith("." + key.replace(":", "."))]
        near = [text for full, text in texts.items() if _bare(full).startswith(_bare(steps[0]).rstrip("s"))]
        found = set(exact or near or texts.values())
        return found.pop() if len(found) == 1 else key if key.isalpha() and not self._messages else HOLE

    @cached_property
    def _messages(self) -> dict[str, dict[str, str]]:
        """By the last part of the key."""
        found: dict[str, dict[str, str]] = {}
        for message in english_messages(self._source.snapshot, self._source.modules.store, False):
            found.setdefault(_bare(message.key.rpartition(".")[2]), {})[message.key] = (
                message.text or message.key
            )
        return found


def element_at(text: str, start: int) -> tuple[str, str, str]:
    opening = re.compile(OPENING).match(text, start)
    if not opening:
        return "", "", ""
    if opening[2].endswith("/") or opening[1] == "input":
        return opening[1], opening[2], ""
    end = text.find(f"</{opening[1]}", opening.end())
    return opening[1], opening[2], text[opening.end() : end] if end >= 0 else ""


def _has_lost_words(values: list[str]) -> bool:
    """Whether an expression stands beside the text, as in "Delete {name}"."""
    return all(HOLE in value for value in values)


def _bare(key: str) -> str:
    return key.replace("-", "").replace("_", "").lower()
