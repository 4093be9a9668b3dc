"""Drafts from the command line, from opening the change to the exit status."""

import os
from collections.abc import Sequence
from contextlib import ExitStack

import click

from localdost.cli import INCOMPLETE
from localdost.cli._progress import stderr_progress
from localdost.cli._request import Request
from localdost.cli._reviewing import DONE
from reviews.engine.drafts.records import DraftedTest, Scenario
from reviews.engine.drafts.scenarios import all_scenarios
from reviews.engine.errors import InputError
from reviews.engine.limits import MAX_DRAFTS
from reviews.engine.passes.budget import Budget
from reviews.engine.passes.conversation import ModelSession
from reviews.engine.schema import QaReview
from reviews.engine.wording import count
from reviews.llm.answers import AnswerFiles
from reviews.llm.choice import open_model
from reviews.pipeline.draft.drafting import Drafter
from reviews.pipeline.reading import build_reader
from reviews.pipeline.review import analyse, conclude
from reviews.render.patch import patch_of
from reviews.render.plans import page_section
from reviews.render.text import one_line, printable
from reviews.repos.facts_cache import open_facts

OUTPUT_LINES = 12


def run_draft(request: Request, items: Sequence[str], plan: str | None) -> int:
    choice, budget = request.backend_choice(), Budget(request.max_cost)
    if plan and os.path.lexists(plan):
        raise InputError(f"{plan} exists already. Name a new file for --plan.")
    drafts: list[DraftedTest] = []
    with ExitStack() as stack:
        progress = stack.enter_context(stderr_progress())
        change = stack.enter_context(request.open_change())
        options = request.review_options(change)
        analysis = analyse(change, stack.enter_context(open_facts()), options, progress)
        review = conclude(analysis, options, build_reader(choice, options, budget=budget), progress)
        scenarios = _chosen(all_scenarios(analysis, review, bool(choice)), review, items)
        manual = [scenario for scenario in scenarios if scenario.is_for_a_person]
        coded = [scenario for scenario in scenarios if not scenario.is_for_a_person]
        if plan and manual:
            _write_plan(plan, "\n".join(page_section(scenario, review.head) for scenario in manual))
        model, session = open_model(choice) if choice else None, ModelSession(budget, AnswerFiles())
        log = stack.enter_context(progress("draft"))
        with Drafter(analysis, options, request.run_options(change), model, session, log) as drafter:
            for scenario in coded[:MAX_DRAFTS]:
                drafts.append(drafter.draft(scenario, [draft.path for draft in drafts]))

    click.echo(patch_of({d.path: d.code for d in drafts if d.is_offered}).encode(), nl=False)
    for draft in drafts:
        _tell(draft)
    missing = [*review.coverage.missing]
    if len(coded) > MAX_DRAFTS:
        missing.append(f"Only the first {MAX_DRAFTS} were drafted. Choose others with --item.")
    notes = [
        *missing,
        *([] if drafts else ["No test to draft: nothing that a runner could check lacks one."]),
    ]
    if manual:
        where = f"are in {plan}" if plan else "need --plan FILE"
        notes.append(f"Cases for a person ({count(len(manual), 'scenario')}) {where}.")
    for note in notes:
        click.echo(one_line(note), err=True)
    is_whole = all(d.is_merged or (d.is_offered and d.result not in ("cannot_run", "flaky")) for d in drafts)
    return DONE if is_whole and not missing else INCOMPLETE


def _chosen(scenarios: list[Scenario], review: QaReview, items: Sequence[str]) -> list[Scenario]:
    by_key = {scenario.key: scenario for scenario in scenarios}
    by_id = {claim.id: by_key[claim.key] for claim in review.claims() if claim.key in by_key}
    wanted = list(dict.fromkeys(item.strip().lower() for item in items))
    if unknown := [item for item in wanted if item not in by_id]:
        raise InputError(
            f"{unknown[0]!r} is no new scenario of this review. It has: {', '.join(by_id) or 'none'}."
        )
    return [by_id[item] for item in wanted] or scenarios


def _write_plan(path: str, text: str) -> None:
    try:
        with open(path, "x", encoding="utf-8") as file:
            file.write(f"# Test plan\n\n{text}")
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}. Choose another file.") from None


def _tell(draft: DraftedTest) -> None:
    click.secho(one_line(f"{draft.label}: {draft.path or draft.scenario.title}"), err=True, bold=True)
    output = [] if draft.result == "covers" else printable(draft.output).splitlines()[:OUTPUT_LINES]
    for line in (draft.reason, *output):
        click.echo(f"  {one_line(line)}", err=True)
