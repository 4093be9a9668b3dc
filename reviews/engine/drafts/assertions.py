"""What a test file checks. It is read from the syntax tree, so a comment cannot pass for a check."""

import re
from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

from reviews.engine.drafts.inputs import Inputs, read_inputs
from reviews.engine.drafts.nodes import BINDINGS, CALLS, callee, has_a_name, plain
from reviews.engine.languages.syntax import FUNCTIONS, ancestors, field_text, parse, text_of, walk
from reviews.engine.wording import clip

if TYPE_CHECKING:
    from tree_sitter import Node

CHECKING = re.compile(
    r"(?:^|\.)(?:assert|expect)(?![a-z])\w*|^(?:pytest\.(?:raises|warns)|(?:pytest|self)\.fail)$"
)
NO_CHECK = re.compile(
    r"expect(?:\.(?:soft|poll|assertions|hasAssertions|extend|any\w*|\w+(?:Containing|Matching)))?"
)
ALWAYS_FAILS = re.compile(r"(?:pytest|self|expect|assert)\.(?:fail|unreachable)")
SCRIPT_TEST = re.compile(r"x?(?:it|test)(?:\.(?:only|skip|fixme|todo|each|for|concurrent|fails|failing))*")
SKIP = re.compile(
    r"x(?:it|test|describe)|(?:it|test|describe)\b.*\.(?:skip|skipIf|runIf|fixme|todo)\b.*"
    r"|(?:pytest\.(?:mark\.)?|unittest\.|self\.)?(?:skip(?:if|If|Unless|Test)?|SkipTest|importorskip)"
)
ALWAYS_SKIPS = re.compile(
    r"x(?:it|test|describe)|(?:it|test|describe)\b.*\.(?:skip|fixme|todo)\b.*|(?:pytest\.mark\.|unittest\.)?skip"
)
MISLEADING = re.compile(
    r"(?:it|test|describe)\b.*\.(?:only|fail|fails|failing)|pytest\.(?:mark\.)?xfail|(?:unittest\.)?expectedFailure"
)
# An assertion under one of these may never be reached, or its failure may be swallowed.
CONDITIONS = {
    *("if_statement", "try_statement", "for_statement", "for_in_statement", "while_statement"),
    *("ternary_expression", "conditional_expression", "binary_expression", "boolean_operator"),
    *("switch_statement", "match_statement", *FUNCTIONS),
}


class Checks(NamedTuple):
    tests: int
    idle_tests: int  # skipped whatever happens, by their own mark or their group's
    assertions: list[tuple[str, int]]  # each one's text, and the number of conditions around it
    given: dict[str, list[str]]  # each name that assertions use; with its values, if one of them is fixed
    inputs: Inputs
    skips: int
    returns: int
    misleading: list[str]  # `only`, and marks that turn a failure into a pass

    @property
    def is_skeleton(self) -> bool:
        return not self.assertions and 0 < self.tests == self.idle_tests


def read_checks(path: str, code: str) -> Checks:
    tree = parse(path, code)
    nodes = list(walk(tree.root_node)) if tree else []
    found = [node for node in nodes if _is_assertion(node)]
    used = {text_of(name) for node in found for name in walk(node) if name.type == "identifier"}
    marks = [_mark(node) for node in nodes if node.type in (*CALLS, "decorator")]
    tests = [*filter(_is_test, nodes)]
    return Checks(
        len(tests),
        sum(map(_is_idle, tests)),
        [(plain(node), sum(map(_is_condition, ancestors(node)))) for node in found],
        _given_values(nodes, used),
        read_inputs(tree.root_node) if tree else Inputs([], Counter(), set()),
        sum(bool(SKIP.fullmatch(mark)) for mark in marks),
        sum(node.type == "return_statement" and _is_in_test(node) for node in nodes),
        [mark for mark in marks if MISLEADING.fullmatch(mark)],
    )


def weakenings(before: Checks, after: Checks) -> list[str]:
    """The ways in which a repair checks less. A sound repair that rewords an assertion is turned away too."""
    kept = Counter(text for text, _ in after.assertions)
    lost = Counter(text for text, _ in before.assertions) - kept
    depth = dict(sorted(before.assertions))
    hidden = [text for text, conditions in after.assertions if conditions > depth.get(text, conditions)]
    values = [name for name, given in before.given.items() if after.given.get(name, given) != given]
    return [
        *(f"The assertion {clip(text, 120)} is gone or was changed." for text in lost),
        *(f"The assertion {clip(text, 120)} is now inside a condition or a handler." for text in hidden),
        *(f"The value of {name}, which an assertion uses, was changed." for name in sorted(values)),
        *(
            f"The input {clip(text, 120)} is gone or was changed."
            for text in before.inputs.lost_in(after.inputs)
        ),
        *(["A test was removed."] if after.tests < before.tests else []),
        *(["A skip was added."] if after.skips > before.skips else []),
        *(["An early return was added."] if after.returns > before.returns else []),
    ]


def _mark(node: "Node") -> str:
    if node.type != "decorator":
        return callee(node) if _ends_chain(node) else ""
    return "" if node.named_children[0].type in CALLS else callee(node.named_children[0])


def _ends_chain(call: "Node") -> bool:
    parent = call.parent
    return not parent or parent.type not in ("attribute", "member_expression", *CALLS)


def _is_assertion(node: "Node") -> bool:
    if node.type == "assert_statement":
        return has_a_name(node.named_children[0])
    if node.type not in CALLS or not _ends_chain(node):
        return False
    called = callee(node)
    if ALWAYS_FAILS.fullmatch(called):
        return True
    if not CHECKING.search(called) or NO_CHECK.fullmatch(called):
        return False
    arguments = [part for part in walk(node) if part.type in ("arguments", "argument_list")]
    compares_its_arguments = re.match(
        r"(?:expect|assert|self\.assert(?:Equal|NotEqual|True|False|Is\w*|In|NotIn))(?:\.|$)", called
    )
    return not compares_its_arguments or any(map(has_a_name, arguments))


def _is_condition(node: "Node") -> bool:
    if node.type == "with_statement":
        return bool(re.search(r"suppress|[rR]aises", text_of(node.named_children[0])))
    return node.type in CONDITIONS


def _is_test(node: "Node") -> bool:
    if node.type == "function_definition":
        return field_text(node, "name").startswith("test")
    return node.type == "call_expression" and _ends_chain(node) and bool(SCRIPT_TEST.fullmatch(callee(node)))


def _is_idle(test: "Node") -> bool:
    marks = [test] if test.type in CALLS else []
    for above in ancestors(test):
        if above.type == "decorated_definition":
            marks += [part.named_children[0] for part in above.named_children if part.type == "decorator"]
        elif above.type in CALLS:
            marks.append(above)
    return any(ALWAYS_SKIPS.fullmatch(callee(mark)) for mark in marks)


def _is_in_test(node: "Node") -> bool:
    function = next((above for above in ancestors(node) if above.type in FUNCTIONS), None)
    call = function.parent.parent if function and function.parent else None
    return any(part and _is_test(part) for part in (function, call))


def _given_values(nodes: "list[Node]", names: set[str]) -> dict[str, list[str]]:
    values: dict[str, list[Node]] = {name: [] for name in names}
    for node in nodes:
        if fields := BINDINGS.get(node.type):
            name, value = map(node.child_by_field_name, fields)
            if value and text_of(name) in values:
                values[text_of(name)].append(value)
    return {
        name: [*map(plain, given)] if "expect" in name.lower() or any(map(_is_literal, given)) else []
        for name, given in values.items()
    }


def _is_literal(value: "Node") -> bool:
    """Decimal("1.50") and new Date(0) count as literals."""
    is_built = value.type == "new_expression" or (value.type == "call" and callee(value) == "Decimal")
    arguments = value.child_by_field_name("arguments") if is_built else value
    return arguments is not None and not has_a_name(arguments)
