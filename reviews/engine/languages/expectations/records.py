"""What a test looks for."""

from typing import Literal, NamedTuple

Kind = Literal[
    "text",  # on the screen
    "value",  # in a string of any sort: a response's body, a message, a result
    "argument",  # handed to a helper whose way of matching is unknown
    "testid",
    "attribute",
    "class",
    "field",  # read from a response or a result
    "column",  # named in a database call
]
# "loose" is a substring in any letter case, and "present" asks only that an attribute be there.
Rule = Literal["exact", "contains", "loose", "pattern", "present"]


class Matcher(NamedTuple):
    kind: Kind
    value: str
    rule: Rule = "exact"
    attribute: str = ""
    role: str = ""
    tag: str = ""  # the element that a selector or expected HTML names


class Expectation(NamedTuple):
    wanted: Matcher
    line: int
    offset: int  # in bytes
