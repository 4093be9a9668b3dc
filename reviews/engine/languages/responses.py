"""The keys of the literal data that code returns, from its language's `queries/responses.scm`.

`@returned` marks such a literal, and `@sent` also marks it if it is an HTTP response. Each `@key` counts that
is nested in it through `@data` alone.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reviews.engine.languages.queries import capture_ids
from reviews.engine.languages.syntax import first_line, nodes_on, root_of, text_of, walk


class ReturnedKey(NamedTuple):
    name: str
    line: int
    is_sent: bool


def returned_keys(path: str, text: str, lines: Sequence[int]) -> Iterator[ReturnedKey]:
    """Of each literal that touches any of these lines, which are in rising order."""
    if not (lines and (root := root_of(path, text))):
        return
    ids = capture_ids(path, "responses", root)
    for literal in nodes_on(root, lines):
        if literal.id in ids["returned"]:
            for node in walk(literal, lambda node: node.id in ids["data"] or node.id in ids["key"]):
                if node.id in ids["key"] and (name := text_of(node).strip("'\"")).isidentifier():
                    yield ReturnedKey(name, first_line(node), literal.id in ids["sent"])
