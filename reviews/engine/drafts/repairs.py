"""A repair may mend a draft's set-up, and nothing that it checks."""

import re
from collections import Counter

from reviews.engine.languages.testing.inputs import Inputs, read_inputs
from reviews.engine.languages.testing.reader import read_test_code
from reviews.engine.weakening import find_weakenings
from reviews.engine.wording import clip


def repair_objections(old_path: str, old_code: str, path: str, code: str) -> list[str]:
    """The ways in which a repair checks less. A sound repair that rewords an assertion is turned away too."""
    before, after = read_test_code(old_path, old_code), read_test_code(path, code)
    old_inputs, inputs = read_inputs(old_path, old_code), read_inputs(path, code)
    found = find_weakenings(before.statements, after.statements)
    asserted = set(re.findall(r"[\w$]+", " ".join(each.text for each in before.of_kind("assertion"))))
    literal = old_inputs.fixed_names | inputs.fixed_names
    pinned = [name for name in asserted if name in literal or "expect" in name.lower()]
    values = [name for name in pinned if inputs.bindings.get(name) != old_inputs.bindings.get(name)]
    objections = [
        *(f"The assertion {clip(each.key, 120)} is gone or was changed." for each in found.changed),
        *(
            f"The assertion {clip(each.key, 120)} is now inside a condition or a handler."
            for each in found.guarded
        ),
        *(f"The value of {name}, which an assertion uses, was changed." for name in sorted(values)),
        *(
            f"The input {clip(text, 120)} is gone or was changed."
            for text in _lost_inputs(old_inputs, inputs)
        ),
        *(["A test was removed."] if len(after.tests) < len(before.tests) else []),
        *(["A skip was added."] if "skip" in found.gained else []),
        *(["An early return was added."] if "return" in found.gained else []),
    ]
    return list(dict.fromkeys(objections))


def _lost_inputs(before: Inputs, after: Inputs) -> list[str]:
    """A repair may add values and rename keys. Those that were there stay, in their order."""
    if gone := Counter(before.values) - Counter(after.values):
        return list(gone)
    rest = iter(after.values)
    moved = [value for value in before.values if value not in rest][:1]
    rebound = (
        name for name in before.fixed_names if len(after.bindings.get(name, ())) > len(before.bindings[name])
    )
    return moved + sorted(rebound)
