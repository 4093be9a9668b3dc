"""The parts of a prompt that describe a change, apart from its code."""

import re
from collections.abc import Iterable

from reviews.engine.analysis import Analysis, Draft
from reviews.engine.config.instructions import INSTRUCTIONS_PATH, instructions
from reviews.engine.index.inventory.read import TestFile
from reviews.engine.limits import KB, MAX_INSTRUCTIONS_BYTES
from reviews.engine.options import ReviewOptions
from reviews.engine.passes.paging import is_for_reading
from reviews.engine.passes.prompt_text import bullets, inline, joined, sanitized, section
from reviews.engine.redact import redact
from reviews.engine.schema import PR_BODY, Claim, ImpactArea, Risk, Signal, TestAtRisk, TestToRun
from reviews.engine.scope.records import FileScope
from reviews.engine.wording import clip, listing

MAX_BODY = 8 * KB
MAX_MESSAGE = 600
MAX_LENSES = 4
MAX_TESTS_DESCRIBED = 15
MAX_OTHERS_DESCRIBED = 3
MAX_TITLES = 12
PATH_WORD = re.compile("[a-z]{4,}")


def opening(analysis: Analysis, options: ReviewOptions, size: int, with_memory: bool = False) -> str:
    return joined(_owner_section(analysis, options, with_memory), _change_section(analysis, size))


def _change_section(analysis: Analysis, size: int) -> str:
    """Without commit ids, so that a rebase which changes nothing finds its answer already paid for."""
    change = analysis.change
    body = clip(redact(change.body.strip()), min(MAX_BODY, size))
    description = f"Title: {inline(change.title) or '(none)'}\nDescription:\n{body or '(none)'}"
    return joined(
        section("Pull request", description, f"To cite the title or description, give {PR_BODY}, line 1."),
        section("Changed files", bullets([_file_line(file) for file in analysis.scope.files], size)),
    )


def commits_section(analysis: Analysis, size: int) -> str:
    messages = [clip(" ".join(redact(each).split()), MAX_MESSAGE) for each in analysis.change.messages]
    return section(
        "Commit messages", bullets(messages, min(MAX_BODY, size)), "What the author meant, oldest first."
    )


def _file_line(file: FileScope) -> str:
    facts = [
        f"renamed from {file.old_path}" if file.status == "renamed" else file.status,
        file.file_class if file.kind == "file" else file.kind,
        f"+{file.additions} -{file.deletions}",
    ]
    if file.mode_changed:
        facts.append("mode changed")
    if not (is_for_reading(file) and file.hunks):
        facts.append("no lines shown, so cite it as line 0")
    return f"{file.path} ({', '.join(facts)})"


def _owner_section(analysis: Analysis, options: ReviewOptions, with_memory: bool) -> str:
    written = redact(instructions(analysis.change.base_tip))
    memory = [f"{item.kind.replace('_', ' ')}: {item.text}" for item in options.memory if with_memory]
    notes = joined(
        options.mission and f"Mission: {options.mission}",
        f"Must not:\n{bullets(options.must_not)}" if options.must_not else "",
        f"Remembered:\n{bullets(memory, MAX_INSTRUCTIONS_BYTES)}" if memory else "",
        written and f"From {INSTRUCTIONS_PATH} on the base branch:\n{clip(written, MAX_INSTRUCTIONS_BYTES)}",
    )
    return section("What the owner cares about", notes, trust="owner-notes")


def impact_section(analysis: Analysis, size: int) -> str:
    impact = analysis.impact
    lines = [
        *(_area_line(area) for area in impact.areas),
        *(f"{path} has very many importers" for path in impact.affected.hubs),
        *analysis.notes,
    ]
    return section("Impact drafts", bullets(lines, size), "A script drafted these from imports and routes.")


def _area_line(area: ImpactArea) -> str:
    facts = {"files": area.files, "routes": area.routes, "flows": area.user_flows}
    return "; ".join([area.area, *(f"{name}: {listing(items, 8)}" for name, items in facts.items() if items)])


def tests_section(analysis: Analysis, size: int) -> str:
    inventory, affected = analysis.impact.inventory, analysis.impact.affected
    reached = [f"{test.path} ({test.reason})" for test in affected.tests]
    for place, test in enumerate(affected.tests[:MAX_TESTS_DESCRIBED]):
        reached[place] += _contents(inventory.get(test.path))
    # A test may get to the change by a click, which no script follows; a kindred name is the next best hint.
    near = set(PATH_WORD.findall(" ".join(affected.files)))
    others = sorted(
        {path for path, file in inventory.items() if file.is_spec} - {test.path for test in affected.tests},
        key=lambda path: (-len(near.intersection(PATH_WORD.findall(path))), path),
    )
    others[:MAX_OTHERS_DESCRIBED] = [
        path + _contents(inventory[path]) for path in others[:MAX_OTHERS_DESCRIBED]
    ]
    text = joined(
        f"Reached by the change:\n{bullets(reached, size)}"
        if reached
        else "None is known to reach the change.",
        f"Others:\n{bullets(others, size // 3)}" if others else "",
    )
    return section("Existing tests", text)


def _contents(file: TestFile | None) -> str:
    titles = listing([f'"{title.title}"' for title in file.titles], MAX_TITLES) if file else ""
    visits = listing(list(dict.fromkeys(visit.target for visit in file.visits)), 6) if file else ""
    return (titles and f"; {titles}") + (visits and f"; visits {visits}")


def signals_section(signals: list[Signal]) -> str:
    lines = [f"{s.id} [{s.kind}] {s.file}:{s.line} {s.detail}" for s in signals]
    lead = "Answer each once: in a risk's `signals`, or under `dropped`."
    return section("Signals", bullets(lines), lead) or "## Signals\nThere are none to answer."


def lenses_section(analysis: Analysis) -> str:
    lenses = [
        sanitized(
            f"### {lens.name} (least confidence {lens.confidence_floor})\n{lens.description}\n{lens.body}"
        ).replace("\n## ", "\n#### ")
        for lens in analysis.lenses[:MAX_LENSES]
    ]
    lead = "Ways in which changes like this one have gone wrong. They are questions to ask, not findings."
    return joined(f"## Lenses\n{lead}", *lenses) if lenses else ""


def proved_section(proved: Draft, size: int) -> str:
    lines = [f"{risk.id} {describe(risk)}" for risk in proved.risks]
    lines += [describe(claim) for claim in proved.claims() if not isinstance(claim, Risk)]
    lead = (
        "These are in the report already, so add only what they do not say. "
        "A test of yours may name one of these risks in `riskIds`."
    )
    return section("Proved by script", bullets(lines, size), lead)


def checklist_section(rules: Draft, size: int) -> str:
    items = [_item_line(item) for item in rules.what_to_test if not item.found_by_tool]
    text = joined(
        f"Places that lead to the change, the likeliest first:\n{bullets(rules.places, size // 3)}"
        if rules.places
        else "",
        f"Items:\n{bullets(items, size)}" if items else "",
    )
    lead = (
        "A script drafted these from the title, the labels and the routes. It cannot read "
        "logic. They are not "
        "in the report: write your own `whatToTest` from them, with an item's key in `sameAs` where yours "
        "stands for it. A `must` that none of yours stands for is kept as it is."
    )
    return section("Draft checklist", text, lead)


def _item_line(item: TestToRun) -> str:
    fields = {"where": item.where, "who": item.who, "steps": " ".join(item.steps or ()), "data": item.data}
    fields |= {"expected": item.expected, "why": item.why}
    said = (f"{name}: {value}" for name, value in fields.items() if value)
    return " | ".join([f"{item.key} [{item.priority}] {item.scenario}", *said])


def dismissals_section(options: ReviewOptions, size: int) -> str:
    lines = [f"{d.key} {d.title} ({d.file}). Reason: {d.reason}" for d in options.dismissals]
    lead = "A person judged each of these not to be a risk. Leave them out, however you would word them."
    return section("Dismissed", bullets(lines, size), lead)


def earlier_section(options: ReviewOptions, size: int) -> str:
    claims: Iterable[Claim] = options.earlier.claims() if options.earlier else ()
    lines = [f"{claim.key} {describe(claim)}" for claim in claims if not claim.found_by_tool]
    lead = (
        "From the review of the previous push. Judge the code afresh. Where an item of yours is one of "
        "these, put its key in `sameAs`, so that people's ticks and notes stay with it."
    )
    return section("Earlier items", bullets(lines, size), lead)


def describe(claim: Claim) -> str:
    match claim:
        case Risk():
            return f"[risk, {claim.severity}] {claim.title} ({claim.evidence[0]})"
        case TestToRun():
            return f"[test] {claim.scenario}" + (f" ({claim.existing_test})" if claim.existing_test else "")
        case TestAtRisk():
            return f"[test at risk] {claim.label}: {claim.reason}"
    return f"[gap] {claim.label}"
