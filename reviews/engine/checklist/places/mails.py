"""The mail that a template is part of, and what makes the app send it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from reviews.engine.checklist.markup import Markup
from reviews.engine.checklist.places.addresses import words_of
from reviews.engine.checklist.places.source import Source, Spot, is_markup_file
from reviews.engine.checklist.places.topic import Topic
from reviews.engine.checklist.places.users import Users
from reviews.engine.checklist.screen_words import is_wording
from reviews.engine.paths import folder_of, name_of

MAIL_TEMPLATE = r"(?:^|/)(?:e?mails?|\w*mailers?)/|mail(?:\.\w\w)?\.(?:txt|j2|mjml)$"
MAIL_COMPONENT = r"(?:^|/)e?mails?/(?:src/)?(?:template|components/)"
PARTS = {"body", "html", "text", "txt", "plain", "subject", "content", "message", "email", "mail", "template"}
MAX_DEPTH = 4
MAX_USERS = 30


class Mail(NamedTuple):
    name: str
    subject: str  # empty unless a template of its own holds it
    users: list[Spot]  # the code that leads to its sending, the nearest first


def is_mail(path: str, text: str) -> bool:
    if path.endswith(("jsx", "tsx")):
        return "@react-email/" in text or bool(re.search(MAIL_COMPONENT, path))
    return is_markup_file(path) and bool(re.search(MAIL_TEMPLATE, path)) and "<form" not in text


def read_mail(source: Source, markup: Markup, topic: Topic, path: str) -> Mail:
    """A part of several mails stands for the one that the title names."""
    for _ in range(MAX_DEPTH):
        outer = [each for each in source.graph.importers(path) if is_mail(each, source.text(each))]
        path = max(sorted(outer), key=lambda each: topic.matches(name_of(each)), default=path)
    words = _name(path)
    subjects = (
        each
        for each in source.markup
        if folder_of(each) == folder_of(path) and "subject" in name_of(each) and _name(each) == words
    )
    subject = next((markup.words.of_template(source.text(each)) for each in subjects), "")
    return Mail(" ".join(words), subject * is_wording(subject), list(_users(source, path, words)))


def _name(path: str) -> list[str]:
    own = [word for word in words_of(name_of(path).partition(".")[0]) if word not in PARTS]
    return own or words_of(name_of(folder_of(path).rstrip("/")))


def _users(source: Source, path: str, words: list[str]) -> Iterator[Spot]:
    users = Users(source)
    starts = [0, *(span.first for span in source.spans(path) if source.given_as(path, span.name))]
    level = [user for line in starts for user in users.of(Spot(path, line))]
    # A helper may build the names of a mail's templates from one word, or add their endings.
    stem, code = name_of(path).partition(".")[0], [each for each in source.code if not is_markup_file(each)]
    level = level or source.search(stem, rf"""["'/]{re.escape(stem)}["'.]""", code, path)
    if words:
        senders = (each for each in code if "mail" in name_of(each))
        level = source.search(words[0], rf"""["']{"[-_]".join(words)}["']""", senders, path) or level
    seen: set[Spot] = set()
    for _ in range(MAX_DEPTH):
        level = [spot for spot in dict.fromkeys(level) if spot not in seen][:MAX_USERS]
        seen.update(level)
        yield from level
        level = [user for spot in level for user in users.of(spot)]
