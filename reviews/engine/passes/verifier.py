"""The verifier: a fresh call that sees the reviewer's claims, but neither its summary nor its confidence."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from reviews.engine.analysis import Analysis, Draft
from reviews.engine.options import ReviewOptions
from reviews.engine.passes import brief
from reviews.engine.passes.answers import ClaimRuling, VerifierAnswer
from reviews.engine.passes.conversation import Question, Received, Validated
from reviews.engine.passes.paging import LISTS_SHARE, CodeContext, PagedPrompt
from reviews.engine.passes.passages import NARROW_CONTEXT, Passage, excerpt, redacted_lines
from reviews.engine.passes.prompt_text import bullets, inline, joined, section
from reviews.engine.passes.validator import AnswerValidator
from reviews.engine.schema import (
    PR_BODY,
    Claim,
    CodeRef,
    Risk,
    TestAtRisk,
    TestGap,
    TestToRun,
    VerifierNote,
    at_least,
)

Notes = dict[str, VerifierNote]  # by claim id
UNAVAILABLE = VerifierNote(status="unverified", reason="Verifier unavailable.")


def open_claims(draft: Draft) -> list[Claim]:
    """What a script proved is not put to the verifier, so it cannot be argued away."""
    return [claim for claim in draft.claims() if not claim.found_by_tool]


def verifier_question(
    system: str, analysis: Analysis, draft: Draft, context: CodeContext, options: ReviewOptions
) -> Question[VerifierAnswer, Notes]:
    claims = open_claims(draft)
    proved = [f"{risk.id} {brief.describe(risk)}" for risk in draft.risks if risk.found_by_tool]
    share = context.message_bytes // LISTS_SHARE
    opening = brief.opening(analysis, options, share)
    closing = joined(
        brief.tests_section(analysis, share),
        section(
            "Proved by script", bullets(proved, share), "Some claims refer to these. They need no ruling."
        ),
        section("Claims", joined(*map(_claim_text, claims))),
        f"Rule once on each of {', '.join(claim.id for claim in claims)}. Answer with the JSON object.",
    )
    needed, optional = _passages(analysis, context, [ref for claim in claims for ref in _citations(claim)])
    prompt = PagedPrompt(opening, closing, needed, optional, context.message_bytes)

    def check(answer: VerifierAnswer, received: Received) -> Validated[Notes]:
        validator = AnswerValidator(analysis, prompt.lines_seen(received))
        times = Counter(ruling.id for ruling in answer.results)
        rulings = {ruling.id: ruling for ruling in answer.results}
        notes = {}
        for claim in claims:
            if times[claim.id] == 1:
                notes[claim.id] = _note(validator, claim, rulings[claim.id])
            else:
                validator.errors.append(f"{claim.id} needs one result, and has {times[claim.id]}.")
        validator.remarks += [
            f"There is no claim {name}: add nothing." for name in times if name not in notes
        ]
        return Validated(notes, validator.errors, validator.remarks)

    return Question(system, prompt.messages, VerifierAnswer, check, "medium")


def with_notes(draft: Draft, notes: Mapping[str, VerifierNote]) -> Draft:
    def noted(claim: Claim) -> Claim:
        note = notes.get(claim.id, UNAVAILABLE)
        basis = "verifier" if note.status == "confirmed" else "none"
        return claim if claim.found_by_tool else claim.model_copy(update={"verifier": note, "basis": basis})

    return draft.map_claims(noted)


def _note(validator: AnswerValidator, claim: Claim, ruling: ClaimRuling) -> VerifierNote:
    where = f"result {claim.id}"
    for ref in islice(_citations(claim), 1):
        if ref.line and ref.file != PR_BODY and ref.line not in validator.seen.get(ref.file, ()):
            return VerifierNote(
                status="unverified", reason="The cited code did not fit the verifier's prompt."
            )
    evidence = [validator.cite(where, cited) for cited in ruling.evidence]
    named_test = ruling.named_test and validator.spec(where, ruling.named_test)
    if ruling.status == "refuted" and not (ruling.evidence or ruling.named_test):
        validator.errors.append(f"{where}: refuted needs a cited line or a named test.")
    severity = None
    if isinstance(claim, Risk) and ruling.severity != "unchanged":
        if not at_least(ruling.severity, claim.severity):
            severity = ruling.severity
        elif ruling.severity != claim.severity:
            validator.remarks.append(f"{where}: a severity may only be lowered.")
    return VerifierNote(
        status=ruling.status,
        reason=validator.prose(f"{where} reason", ruling.reason, required=True),
        evidence=next(iter(evidence), None),
        named_test=named_test or None,
        missing=validator.prose(f"{where} missing", ruling.missing, ruling.status == "uncertain") or None,
        severity=severity,
    )


def _claim_text(claim: Claim) -> str:
    fields: dict[str, object] = {}
    match claim:
        case Risk():
            fields = {f"risk ({claim.kind}, {claim.severity})": claim.title, "why": claim.why}
            fields["user impact"] = claim.user_impact
        case TestToRun():
            fields = {f"test to run ({claim.type})": claim.scenario, "for": ", ".join(claim.risk_ids)}
            fields |= {"existing test": claim.existing_test, "title": claim.existing_title}
            fields |= {"where": claim.where, "who": claim.who, "why": claim.why}
            fields |= {"steps": " ".join(claim.steps or ()), "data": claim.data, "expected": claim.expected}
        case TestAtRisk():
            fields = {"test at risk": claim.path, "title": claim.title, "reason": claim.reason}
        case TestGap():
            fields = {f"test gap ({claim.type})": claim.missing, "for": ", ".join(claim.risk_ids)}
    fields["evidence"] = ", ".join(map(str, _citations(claim)))
    return f"{claim.id} " + "\n  ".join(f"{name}: {inline(str(v))}" for name, v in fields.items() if v)


def _citations(claim: Claim) -> Iterator[CodeRef]:
    if isinstance(claim, Risk):
        yield from claim.evidence
    elif isinstance(claim, TestAtRisk) and claim.evidence:
        yield claim.evidence
        if claim.test_line:
            yield CodeRef(file=claim.path, line=claim.test_line)


def _passages(
    analysis: Analysis, context: CodeContext, cited: Sequence[CodeRef]
) -> tuple[list[Passage], list[Passage]]:
    """Cited code must arrive; the rest of what the reviewer saw follows as far as it fits."""

    def shows(passage: Passage, ref: CodeRef) -> bool:
        return passage.file == ref.file and (ref.line in passage.lines or not ref.line)

    needed: list[Passage] = []
    optional: list[Passage] = []
    in_files = {ref.file for ref in cited}
    passages = [*context.diff, *context.related]
    for passage in sorted(passages, key=lambda passage: passage.file not in in_files):
        (needed if any(shows(passage, ref) for ref in cited) else optional).append(passage)
    for ref in cited:
        # The reviewer found this line with its tools.
        lines = [] if any(shows(passage, ref) for passage in needed) else analysis.change.head.lines(ref.file)
        if 0 < ref.line <= len(lines):
            last = min((ref.line_end or ref.line) + NARROW_CONTEXT, len(lines))
            wanted = range(max(1, ref.line - NARROW_CONTEXT), last + 1)
            needed.append(excerpt(ref.file, redacted_lines("\n".join(lines)), wanted, "cited by a claim"))
    return needed, optional
