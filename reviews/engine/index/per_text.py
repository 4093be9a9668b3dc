"""Answers to single questions about a file, kept so that the next review need not parse it.

For facts that cost too much to work out for a whole file. For those that do not, see per_blob.py.
"""

import marshal
from collections.abc import Callable
from functools import lru_cache
from hashlib import sha256
from typing import TypeVar, cast

from reviews.engine.paths import extension
from reviews.engine.ports import FactStore

T = TypeVar("T")


class AnswerCache:
    def __init__(self, store: FactStore, kind: str) -> None:
        self._store = store
        self._kind = kind
        self._unsaved: dict[str, bytes] = {}

    def get(self, path: str, text: str, question: str, work_out: Callable[[], T]) -> T:
        """An answer is a plain value, and depends only on the question, the text and the path's ending."""
        key = sha256(f"{_digest(text)} {extension(path)} {question}".encode(errors="replace")).hexdigest()
        if saved := self._unsaved.get(key) or self._store.get(self._kind, [key]).get(key):
            return cast("T", marshal.loads(saved))
        answer = work_out()
        self._unsaved[key] = marshal.dumps(answer)  # type: ignore[arg-type]
        return answer

    def save(self) -> None:
        if self._unsaved:
            self._store.put(self._kind, self._unsaved)


@lru_cache(maxsize=8)
def _digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()
