"""Tells a test that fails because its feature is gone from one that fails because the feature is broken."""

import re
from collections import Counter
from functools import cached_property

from reviews.engine.change import Change, split_lines
from reviews.engine.index.classes import classify
from reviews.engine.scope.records import ChangeScope

# How Python, Node and their test tools say that something is not there. The group is its name.
NOT_THERE = re.compile(
    r"""(?:name|No module named|(?<!'NoneType' object )has no attribute|not have the attribute|Reverse for"""
    r"""|fixture|unexpected keyword arguments?:?|Unknown command:|No such file or directory:|export named"""
    r"""|Cannot find module|Failed to resolve import) ['"]([^'"\s]{1,300})['"]"""
    r"""|(?:Failed to load url|TemplateDoesNotExist:) (\S{1,300})"""
    r"""|(?<![\w$])([\w$]{1,300})\)? is not (?:a function|a constructor|defined)"""
)
IMPORT = re.compile(
    r"(?m)^(?:import\b[^;'\"]{0,2000}['\"].*|from \S+ import (?:\([^)]{0,2000}\)|.*)|import .*)"
)
TEXT = re.compile(r"""(["'`])((?:(?!\1).){4,200})\1""")
FILE_ENDING = re.compile(r"\.(?:[cm]?[jt]sx?|html|py)$")


class Removals:
    """What a change took out of the product."""

    def __init__(self, change: Change, scope: ChangeScope) -> None:
        self._change, self._scope = change, scope
        self._paths = [
            changed for changed in change.paths if classify(changed.old_path) not in ("test", "docs")
        ]

    def includes_module(self, specifier: str) -> bool:
        return _stem(specifier) in self._stems

    @cached_property
    def _stems(self) -> set[str]:
        """Of the files that are gone."""
        gone = (changed.old_path for changed in self._paths if changed.status in ("removed", "renamed"))
        return {_stem(re.sub(r"/(?:index\.\w+|__init__\.py)$", "", path)) for path in gone}

    @cached_property
    def _texts(self) -> tuple[str, str]:
        old = self._change.base.texts(changed.old_path for changed in self._paths)
        new = self._change.head.texts(changed.path for changed in self._paths)
        return "\n".join(old.values()), "\n".join(new.values())

    @cached_property
    def _counts(self) -> tuple[Counter[str], Counter[str]]:
        return Counter(_words(self._texts[0])), Counter(_words(self._texts[1]))

    @cached_property
    def _rarer(self) -> set[str]:
        return {
            *(self._counts[0] - self._counts[1]),
            *(word for stem in self._stems for word in _words(stem)),
        }

    @cached_property
    def _deleted_text(self) -> str:
        """Lines that nothing took the place of."""
        files = (file for file in self._scope.files if file.file_class not in ("test", "docs"))
        hunks = (hunk for file in files for hunk in file.hunks if hunk.is_deletion)
        return "\n".join(line for hunk in hunks for line in hunk.removed)

    def explain(self, failure: str, body: str, around: str, file: str) -> bool:
        """`body` is the test's own source, `around` its file's set-up, and `file` all that it runs with.

        The test itself must name what is gone: code that still calls a removed function is broken.
        """
        named = set(_words(file))
        for found in NOT_THERE.finditer(failure):
            for name in _words(FILE_ENDING.sub("", next(filter(None, found.groups()))))[-1:]:
                aliased = re.findall(rf"""([\w$]+)['"]? as {re.escape(name)}\b""", file)
                if any(each in self._rarer and each in named for each in (name, *aliased)):
                    return True
        texts = [text for _, text in TEXT.findall(body) if re.search("[A-Za-z]", text)]
        if re.search(r"\b404\b", failure) and self._rarer & (_address_words(body) or _address_words(around)):
            return True
        gone = (self._counts[0].keys() - self._counts[1].keys()).intersection(_words(body))
        if "undefined" in failure and gone.intersection(_words("\n".join(IMPORT.findall(file)))):
            return True
        return any(text in self._deleted_text and text not in self._texts[1] for text in texts)


def _stem(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]


def _words(text: str) -> list[str]:
    return re.findall(r"[A-Za-z_$][\w$]*", text)


def _address_words(code: str) -> set[str]:
    addresses = (text for _, text in TEXT.findall(IMPORT.sub("", code)) if "/" in text)
    return {word for address in addresses for word in _words(re.sub(r"\$?\{[^{}]*\}", "", address))}


def lost_lines(before: str, after: str) -> bool:
    return bool(Counter(map(str.strip, split_lines(before))) - Counter(map(str.strip, split_lines(after))))
