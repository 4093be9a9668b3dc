"""The tests in a file's source, and whether an edit leaves one checking less."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from reviews.engine.drafts.assertions import SCRIPT_TEST, Checks, read_checks
from reviews.engine.drafts.nodes import callee
from reviews.engine.languages.registry import grammar_of
from reviews.engine.languages.syntax import ancestors, field_text, first_line, parse, text_of, walk
from reviews.engine.limits import MAX_LINE_CHARS
from reviews.engine.rules.weakened_tests import EXACT, VAGUE
from reviews.engine.schema import TITLE_JOIN

if TYPE_CHECKING:
    from tree_sitter import Node

GROUP = re.compile(r"[xf]?(?:describe|context|suite)\b.*|test\.describe\b.*")
ADMITS_MORE = re.compile(r"\bor True\b|\|\| *true\b|== (?:mock\.)?ANY$|approx\(.*, (?:abs|rel)=")
COMPARES_WITH_ITSELF = re.compile(
    r"assert (.+) == \1(?:,.*)?|self\.assertEqual\((.+), \2\)|expect\((.+)\)\.to\w+\(\3\);?"
)
BINDING = re.compile(r"(?:const |let )?(\w+) = (.+?);?")
SIMILAR = 0.8  # of the tokens in two tests' bodies: the same calls, with another expected value
SIMILAR_NAMESAKE = 0.6  # a test that moves with its feature keeps its name, and is adapted more


class TestSource(NamedTuple):
    title: str
    line: int
    text: str  # its whole definition
    body: str
    hides: int = 0  # earlier Python functions of its name, which never run

    @property
    def lines(self) -> range:
        return range(self.line, self.line + self.text.count("\n") + 1)


def read_tests(path: str, code: str) -> dict[str, TestSource]:
    """By the title that a runner gives, without parameters."""
    tree = parse(path, code)
    tests: dict[str, TestSource] = {}
    for node in walk(tree.root_node) if tree else ():
        if _is_test(node):
            names = [_name(above) for above in ancestors(node) if _is_group(above)]
            title = TITLE_JOIN.join([*reversed(names), _name(node)])
            body = node.child_by_field_name("body") or _arguments(node)[-1]
            hides = tests[title].hides + 1 if title in tests and node.type == "function_definition" else 0
            tests[title] = TestSource(title, first_line(node), text_of(node), text_of(body), hides)
    return tests


def source_of(tests: dict[str, TestSource], title: str) -> TestSource | None:
    """None for a title that is made at run time, or a test that is inherited from another file."""
    plain = title.partition("[")[0]
    if found := tests.get(title) or tests.get(plain):
        return found
    inherited = plain.rpartition(TITLE_JOIN)[2]
    alike = [test for name, test in tests.items() if name.rpartition(TITLE_JOIN)[2] == inherited]
    return alike[0] if len(alike) == 1 else None


def checks_less(path: str, before: str, after: str) -> bool:
    """A changed expected value is the author's word on what is right, and no weakening."""
    if _tokens(before) == _tokens(after):
        return False
    old, new = read_checks(path, before), read_checks(path, after)
    depth = dict(sorted(old.assertions))
    old_lines, new_lines = _statements(before), _statements(after)

    def gained(is_such: Callable[[str], object]) -> int:
        now, then = (len([*filter(is_such, lines.elements())]) for lines in (new_lines, old_lines))
        return now - then

    return (
        (len(new.assertions) < len(old.assertions) and not _are_joined(old, new))
        or new.returns > old.returns
        or len(new.misleading) > len(old.misleading)
        or any(conditions > depth.get(text, conditions) for text, conditions in new.assertions)
        or gained(EXACT.search) < 0 < gained(lambda line: VAGUE.search(line) and not EXACT.search(line))
        or gained(ADMITS_MORE.search) > 0
        or _count_always_true(path, after) > _count_always_true(path, before)
        or new_lines < old_lines  # it lost a call that does its checking
    )


def helpers_check_less(path: str, before: str, after: str) -> bool:
    """Of the code around a file's tests."""
    old, new = without_tests(path, before), without_tests(path, after)
    return bool(read_checks(path, old).assertions) and checks_less(path, old, new)


def without_tests(path: str, code: str) -> str:
    for test in read_tests(path, code).values():
        code = code.replace(test.text, "def test(): pass" if grammar_of(path) == "python" else "0", 1)
    return code


def _are_joined(old: Checks, new: Checks) -> bool:
    """Whether each value that a lost assertion compared is compared by a new one."""
    before, after = ({text.replace(",", ", ") for text, _ in each.assertions} for each in (old, new))
    added = "\n".join(filter(EXACT.search, after - before))
    compared = [EXACT.search(text[:MAX_LINE_CHARS]) for text in before - after]
    return bool(compared) and all(found and next(filter(None, found.groups())) in added for found in compared)


def _count_always_true(path: str, code: str) -> int:
    """A name that was bound just before an assertion stands for its value."""
    tree = parse(path, code)
    asserts = (node for node in (walk(tree.root_node) if tree else ()) if node.type == "assert_statement")
    total = sum(node.named_children[0].type == "tuple" for node in asserts)
    values: dict[str, str] = {}
    for line in (line.strip()[:MAX_LINE_CHARS] for line in code.split("\n")):
        if bound := BINDING.fullmatch(line):
            values[bound[1]] = bound[2]
        elif line:
            spelt_out = "".join(values.get(word, word) for word in re.split(r"(\w+)", line))
            total += bool(COMPARES_WITH_ITSELF.fullmatch(spelt_out[:MAX_LINE_CHARS]))
            values = {}
    return total


def is_rewritten_as(path: str, old: TestSource, new: TestSource) -> bool:
    matcher = SequenceMatcher(None, _tokens(old.body), _tokens(new.body), autojunk=False)
    least = SIMILAR_NAMESAKE if _last(old) == _last(new) else SIMILAR
    is_similar = matcher.quick_ratio() >= least and matcher.ratio() >= least
    return is_similar and not checks_less(path, old.text, new.text.replace(_last(new), _last(old), 1))


def with_optional_imports(path: str, code: str, removed_stems: Collection[str]) -> str:
    """So that a name which the change removed fails the tests that use it, and not the whole file."""
    tree = parse(path, code)
    lines = code.split("\n")
    for node in reversed(tree.root_node.named_children) if tree else ():
        first, last = node.start_point[0], node.end_point[0]
        if "".join(text_of(node).split()) != "".join(
            "".join(lines[first : last + 1]).partition("#")[0].split()
        ):
            continue  # it shares a line
        if grammar_of(path) == "python" and (imports := [*_single_imports(node)]):
            lines[first : last + 1] = [f"try: {each}\nexcept ImportError: pass" for each in imports]
        elif (
            node.type == "import_statement"
            and stem_of(field_text(node, "source").strip("\"'")) in removed_stems
        ):
            lines[first : last + 1] = [""] * (last + 1 - first)
    return "\n".join(lines)


def stem_of(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]


def _single_imports(node: "Node") -> Iterator[str]:
    if node.type in ("import_statement", "import_from_statement"):
        start = f"from {field_text(node, 'module_name')} " if node.type == "import_from_statement" else ""
        yield from (f"{start}import {text_of(name)}" for name in node.children_by_field_name("name"))


def _is_test(node: "Node") -> bool:
    if node.type == "function_definition":
        return field_text(node, "name").startswith("test")
    return node.type == "call_expression" and _has_title(node) and bool(SCRIPT_TEST.fullmatch(callee(node)))


def _is_group(node: "Node") -> bool:
    if node.type == "call_expression":
        return _has_title(node) and bool(GROUP.fullmatch(callee(node)))
    return node.type == "class_definition"


def _arguments(call: "Node") -> "list[Node]":
    arguments = call.child_by_field_name("arguments")
    return arguments.named_children if arguments and arguments.type == "arguments" else []


def _has_title(call: "Node") -> bool:
    return any(first.type in ("string", "template_string") for first in _arguments(call)[:1])


def _name(node: "Node") -> str:
    return field_text(node, "name") or re.sub(r"\\(.)", r"\1", text_of(_arguments(node)[0])[1:-1])


def _last(test: TestSource) -> str:
    return test.title.rpartition(TITLE_JOIN)[2]


@lru_cache(maxsize=4096)  # each lost test is held against each new one
def _tokens(code: str) -> list[str]:
    return re.findall(r"\w+|[^\w\s,;'\"]", code)


def _statements(code: str) -> Counter[str]:
    lines = (line.strip()[:MAX_LINE_CHARS] for line in code.split("\n"))
    return Counter(
        line for line in lines if line not in ("", "pass", "...") and not line.startswith(("#", "//"))
    )
