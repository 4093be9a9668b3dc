"""One risk for each root cause."""

from reviews.engine.index.classes import classify
from reviews.engine.schema import SEVERITIES, Risk, at_least

MAX_TITLES_FOLDED_IN = 2


def by_importance(risk: Risk) -> tuple[int, bool, bool, float]:
    return SEVERITIES.index(risk.severity), not risk.found_by_tool, not risk.confirmed, -risk.confidence


def fold_risks(risks: list[Risk]) -> tuple[list[Risk], dict[str, str]]:
    """The risks that stay, most important first, and for each folded id the id that took it in."""
    ranked = sorted(risks, key=lambda risk: (_only_in_tests(risk), by_importance(risk)))
    kept: list[Risk] = []
    citing: dict[tuple[str, int], list[Risk]] = {}
    folded: dict[str, list[Risk]] = {}
    for risk in ranked:
        first = risk.evidence[0]
        candidates = list(citing.get((first.file, first.line), ()))
        if _only_in_tests(risk):
            candidates += [top for top in kept[:1] if not _only_in_tests(top)]
        if winner := next((other for other in candidates if _may_absorb(other, risk)), None):
            folded.setdefault(winner.id, []).append(risk)
            continue
        kept.append(risk)
        for ref in risk.evidence:
            for line in range(ref.line, (ref.line_end or ref.line) + 1):
                citing.setdefault((ref.file, line), []).append(risk)
    winners = [_absorb(risk, folded.get(risk.id, [])) for risk in kept]
    return sorted(winners, key=by_importance), {risk.id: to for to, group in folded.items() for risk in group}


def _only_in_tests(risk: Risk) -> bool:
    return all(classify(ref.file) == "test" for ref in risk.evidence)


def _may_absorb(winner: Risk, risk: Risk) -> bool:
    """Folding never makes a finding look milder, less certain or dismissed.

    Each fault that a script proved in the product's code is a risk of its own, even on a shared line.
    """
    return (
        (not risk.found_by_tool or _only_in_tests(risk))
        and at_least(winner.severity, risk.severity)
        and (winner.confirmed or not risk.confirmed)
        and (winner.kind == "prompt_injection") == (risk.kind == "prompt_injection")
        and bool(winner.dismissed) == bool(risk.dismissed)
    )


def _absorb(winner: Risk, others: list[Risk]) -> Risk:
    if not others:
        return winner
    group = [winner, *others]
    # What a script proved is still said, in case it is a second fault and not the same one.
    titles = dict.fromkeys(risk.title for risk in others if risk.found_by_tool and risk.title != winner.title)
    also = "".join(f" Also: {title.rstrip('.')}." for title in list(titles)[:MAX_TITLES_FOLDED_IN])
    return winner.model_copy(
        update={
            "why": winner.why + also,
            "evidence": list(dict.fromkeys(ref for risk in group for ref in risk.evidence)),
            "signals": list(dict.fromkeys(signal for risk in group for signal in risk.signals)),
            "folded": [risk.key for risk in others],
        }
    )
