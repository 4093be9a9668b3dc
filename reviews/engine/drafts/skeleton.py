"""A test that is honest about not being written: real imports, route and steps, under a skip."""

import textwrap

from reviews.engine.analysis import Analysis
from reviews.engine.drafts.placing import DraftPlace
from reviews.engine.drafts.records import Scenario
from reviews.engine.errors import InputError
from reviews.engine.languages.bindings import read_module
from reviews.engine.languages.registry import support_for
from reviews.engine.languages.testing.records import SkeletonRequest
from reviews.engine.redact import MASK, redact
from reviews.engine.rules.subjects import Subjects

COMMENT_WIDTH = 88


def write_skeleton(
    analysis: Analysis, scenario: Scenario, place: DraftPlace, framework: str, root: str
) -> str:
    """`root` is the folder in which the test runs."""
    subject = place.module or next(iter(scenario.files), "")
    lines = [scenario.at.line] if scenario.at and scenario.at.file == subject else []
    route = next(iter(Subjects(analysis).routes(subject, lines)), None) if scenario.type != "unit" else None
    notes = [
        *([f"Route: {route.label}"] if route else []),
        *(f"{number}. {step}" for number, step in enumerate(scenario.steps, 1)),
        *([f"Data: {scenario.data}"] if scenario.data else []),
        *([f"Expected: {scenario.expected}"] if scenario.expected else []),
    ]
    comments = [line for note in notes for line in textwrap.wrap(_plain(note), COMMENT_WIDTH)]
    writer = support_for(place.path).skeleton_writer()
    if not writer:
        raise InputError(f"Tests are not drafted in the language of {place.path}.")
    head, example = analysis.change.head, analysis.impact.inventory.get(place.example)
    symbol = place.symbol.partition(".")[0]
    request = SkeletonRequest(
        title=_plain(scenario.title),
        area=_plain(scenario.area),
        comments=comments,
        route=route and route._replace(path=_plain(route.path)),
        framework=framework,
        root=root,
        path=place.path,
        files=head.files,
        example_text=head.text(place.example) or "",
        example_framework=example.framework if example else "",
        module=place.module,
        module_text=head.text(place.module) or "",
        symbol=symbol,
        is_exported=symbol in read_module(place.module, head.text(place.module) or "").exports,
    )
    return "\n".join(writer.write(request)).strip() + "\n"


def _plain(text: str) -> str:
    """On one line, so that it cannot leave its comment."""
    text = redact(text).replace(MASK, "…")
    return " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())
