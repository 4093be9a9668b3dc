"""Reads the tests of a file from its syntax tree, so a comment cannot pass for a check.

A language's `queries/tests.scm` gives these captures. Only the first is needed for the inventory.

@test, @group  A test, or a class or block of tests, each with its @name: an identifier or a string.
@decorated     A definition with its decorators, and the same @name.
@skip, @xfail  What skips a test, or turns its failure into a pass. It belongs to the test that it stands in.
@focus         What makes the runner leave out the other tests.
@conditional   On the node of one of those three marks, if an argument says when it applies.
@assertion     A check, or the checking word in a chain of calls.
@tautology     On the node of an assertion that always holds.
@return        A return statement.
@function      Any function, with its @name if it has one.
@branch        Code that runs only under a condition.
@guard         Other code in which an assertion may never be reached, or its failure may be swallowed.
"""

import re
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple, get_args

from reviews.engine.languages.nodes import CALLS, MEMBERS, children, field, member_name
from reviews.engine.languages.queries import matches
from reviews.engine.languages.syntax import first_line, last_line, root_of, text_of, walk
from reviews.engine.languages.testing.records import Statement, StatementKind, TestCode, TestDefinition

if TYPE_CHECKING:
    from tree_sitter import Node

MAX_NESTING = 100  # of the captures: each level holds the text of those below
UNREAD = TestCode([], [], [], set())
CONDITIONS = ("function", "branch", "guard")
STATEMENTS: dict[str, StatementKind] = {kind: kind for kind in get_args(StatementKind)}
# Of two captures that cover the same text, the earlier one is taken to enclose the later.
ROLES = ("test", "group", *CONDITIONS, *STATEMENTS)
NO_CHECK = re.compile(
    r"expect(?:\.(?:soft|poll|assertions|hasAssertions|extend|any\w*|\w+(?:Containing|Matching)))?"
)
ALWAYS_FAILS = re.compile(r"(?:pytest|self|expect|assert)\.(?:fail|unreachable)")
COMPARES_ITS_ARGUMENTS = re.compile(
    r"(?:expect|assert|self\.assert(?:Equal|NotEqual|True|False|Is\w*|In|NotIn))(?:\.|$)"
)
CHECKS_WITHOUT_CALL = re.compile(r"\.(?:to|should)\.")  # Chai's expect(paid).to.be.true


class _TestCapture(NamedTuple):
    role: str
    node: "Node"
    name: "Node | None"
    extent: "Node"  # the node with its decorators, or the chain of calls that it stands in
    is_conditional: bool

    @property
    def title(self) -> str:
        text = text_of(self.name)
        return text[1:-1] if text.startswith(('"', "'", "`")) else text


@lru_cache(maxsize=16)
def read_test_code(path: str, text: str) -> TestCode:
    """Empty if the query finds nothing, or there is none, or the file is too long or too deep."""
    root = root_of(path, text)
    if not root or not (captures := _captures(path, root)):
        return UNREAD
    code = TestCode([], [], [""] * (text.count("\n") + 2), set())
    around: list[_TestCapture] = []
    for capture in captures:
        while around and around[-1].extent.end_byte < capture.extent.end_byte:
            around.pop()
        if len(around) > MAX_NESTING:
            return UNREAD
        blocks = [each for each in around if each.role in ("test", "group")]
        if capture.role == "test":
            code.tests.append(_test(capture, blocks))
        if capture.name and not (capture.role == "function" and any(each.role == "test" for each in blocks)):
            first, last = first_line(capture.extent), last_line(capture.extent)
            owner = "" if capture.role == "function" else capture.title
            code.owners[first : last + 1] = [owner] * (last + 1 - first)
        if statement := _statement(capture, [each.role for each in around]):
            code.statements.append(statement)
            is_skip = statement.kind in ("skip", "xfail") and not statement.is_conditional
            if is_skip and blocks and capture.node.end_byte <= _body(blocks[-1].node).start_byte:
                code.skipped.add(blocks[-1].extent.byte_range)
        around.append(capture)
    return code


def title_at(path: str, text: str, line: int) -> str:
    """Of the test that holds the line; empty in a hook or a helper."""
    code = read_test_code(path, text)
    owner = "".join(code.owners[line : line + 1])
    return owner if any(test.name == owner for test in code.tests) else ""


def _captures(path: str, root: "Node") -> list[_TestCapture]:
    """In source order, each before those that it encloses."""
    names: dict[tuple[str, Node], Node | None] = {}
    for match in matches(path, "tests", root):
        for role, nodes in match.items():
            names[role, nodes[0]] = match["name"][0] if "name" in match else names.get((role, nodes[0]))
    decorated = {name: node for (role, node), name in names.items() if role == "decorated"}
    chains: dict[Node, Node] = {}
    captures = [
        _TestCapture(
            role,
            node,
            name,
            _chain_around(node, chains) if role == "assertion" else decorated.get(name, node),
            ("conditional", node) in names,
        )
        for (role, node), name in names.items()
        if role in ROLES and not (role == "assertion" and ("tautology", node) in names)
    ]
    return sorted(
        captures, key=lambda each: (each.extent.start_byte, -each.extent.end_byte, ROLES.index(each.role))
    )


def _test(test: _TestCapture, groups: list[_TestCapture]) -> TestDefinition:
    return TestDefinition(
        name=test.title,
        groups=tuple(group.title for group in groups),
        span=test.extent.byte_range,
        line=first_line(test.node),
        text=text_of(test.node),
        body=text_of(_body(test.node)),
        is_function=test.title == text_of(test.name),
    )


def _statement(capture: _TestCapture, around: list[str]) -> Statement | None:
    """`around` holds the roles of the captures that enclose it, outermost first."""
    kind = STATEMENTS.get(capture.role)
    if not kind or (kind == "assertion" and not _can_fail(capture.extent)):
        return None
    if kind == "return" and [role for role in around if role in ("test", "function")][-2:] != [
        "test",
        "function",
    ]:
        return None  # it ends a helper or a callback
    is_in_branch = [role for role in around if role in ("branch", "function")][-1:] == ["branch"]
    depth = sum(role in CONDITIONS for role in around)
    line = first_line(capture.node)
    return Statement(kind, line, one_line(capture.extent), depth, capture.is_conditional or is_in_branch)


def _body(test: "Node") -> "Node":
    return field(test, "body") or [test, *children(field(test, "arguments"))][-1]


def _chain_around(node: "Node", known: "dict[Node, Node]") -> "Node":
    """`known` spares a second climb, since tree-sitter finds each parent from the root."""
    links = []
    while node not in known and (parent := node.parent) and parent.type in (*CALLS, *MEMBERS):
        links.append(node)
        node = parent
    chain = known.get(node, node)
    known.update(dict.fromkeys(links, chain))
    return chain


def _can_fail(assertion: "Node") -> bool:
    if assertion.type not in (*CALLS, *MEMBERS):
        return any(map(has_a_name, children(assertion)[:1]))
    called = chain_name(assertion)
    if NO_CHECK.fullmatch(called) or not (assertion.type in CALLS or CHECKS_WITHOUT_CALL.search(called)):
        return False
    if ALWAYS_FAILS.fullmatch(called) or not COMPARES_ITS_ARGUMENTS.match(called):
        return True
    return any(has_a_name(arguments) for part in walk(assertion) if (arguments := field(part, "arguments")))


def chain_name(node: "Node | None") -> str:
    """Such as "expect.not.toBe" for expect(a).not.toBe(b)."""
    names = []
    while node and node.type in (*CALLS, *MEMBERS):
        names += [member_name(node)] if node.type in MEMBERS else []
        node = field(node, "function") or field(node, "object")
    return ".".join([text_of(node) if node and node.type == "identifier" else "", *reversed(names)])


def has_a_name(node: "Node") -> bool:
    return any(part.type in ("identifier", "this") for part in walk(node))


def one_line(node: "Node") -> str:
    lines = map(str.strip, text_of(node).split("\n"))
    return re.sub(r",\s*+(?=[)\]}])", "", "".join(line + " " * line.endswith(",") for line in lines))
