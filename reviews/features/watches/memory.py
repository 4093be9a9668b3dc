"""Editing what a watch tells its reviewer."""

from localdost.accounts.models import User
from reviews.engine.errors import InputError
from reviews.engine.limits import MAX_MEMORY_LENGTH
from reviews.engine.redact import redact
from reviews.render.text import one_line
from watches.models import Memory, Watch


def remember(watch: Watch, kind: str, text: str, user: User | None = None) -> Memory:
    if kind not in Memory.Kind.values:
        raise InputError(f"Choose one of these kinds: {', '.join(Memory.Kind.values)}.")
    return watch.memories.create(kind=kind, text=_cleaned(text), author=user)


def reword(memory: Memory, text: str, user: User | None = None) -> None:
    memory.text, memory.author = _cleaned(text), user
    memory.save(update_fields=["text", "author"])


def _cleaned(text: str) -> str:
    if not text.strip() or len(text) > MAX_MEMORY_LENGTH:
        raise InputError(f"Write what to remember, in at most {MAX_MEMORY_LENGTH:,} characters.")
    return one_line(redact(text)).strip()
