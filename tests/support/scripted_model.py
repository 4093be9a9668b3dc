"""A model that replays queued answers and records what it was asked, and answers to queue."""

import json
import re

from reviews.engine.options import ReviewOptions
from reviews.engine.passes.budget import Budget
from reviews.engine.passes.conversation import ModelSession
from reviews.engine.passes.model import Price, Reply, Usage
from reviews.engine.passes.model_review import ModelReview, ModelRole
from reviews.pipeline.reading import bundled_prompt
from reviews.pipeline.review import conclude
from tests.support.reviews import analysis_of


class ScriptedModel:
    """An answer is a dict, a text, a Reply, an error or a function of the prompt. The last one repeats."""

    backend = identity = "scripted"
    name = "script"

    def __init__(self, *answers, price=(0, 0)):
        self.answers = list(answers)
        self.price = Price(*price)
        self.requests = []

    @property
    def prompts(self):
        """The last user message of each request."""
        return [request.turns[-1].text for request in self.requests]

    def ask(self, request):
        self.requests.append(request)
        answer = self.answers.pop(0) if len(self.answers) > 1 else self.answers[0]
        if callable(answer):
            answer = answer("\n".join(turn.text for turn in request.turns if turn.role == "user"))
        if isinstance(answer, Exception):
            raise answer
        if isinstance(answer, Reply):
            return answer
        tokens = (request.estimated_tokens, 100)
        return Reply(
            answer if isinstance(answer, str) else json.dumps(answer), Usage(*tokens, self.price.of(*tokens))
        )


def read_by(change, reviewer, verifier=None, answers=None, **options):
    """The review of a change. The verifier confirms everything, unless one is given."""
    settings = ReviewOptions(**options)
    passes = ModelReview(
        ModelRole(reviewer, bundled_prompt("reviewer")),
        ModelRole(verifier or ScriptedModel(rules_on()), bundled_prompt("verifier")),
        ModelSession(Budget(settings.max_cost_usd), answers),
        settings,
    )
    return conclude(analysis_of(change, **options), settings, passes.read)


def cited(file, line, line_end=0):
    return {"file": file, "line": line, "lineEnd": line_end}


def risk(*evidence, **fields):
    return {
        "id": "r1",
        "evidence": list(evidence),
        "why": "The last item is skipped.",
        "userImpact": "Readers miss an entry.",
        "title": "The list loses its last item",
        "kind": "other",
        "severity": "high",
        "likelihood": "likely",
        "confidence": 0.9,
        "signals": [],
        "lens": "",
        "sameAs": "",
    } | fields


def finds(*risks, **fields):
    """A reviewer that reports these risks, and drops each signal in its prompt that they do not use."""

    def answer(prompt):
        used = {signal for item in risks for signal in item["signals"]}
        listed = re.findall(r"^- (s\d+) \[\w+\] (.+?):(\d+) ", prompt, re.MULTILINE)
        dropped = [
            {"signals": [name], "evidence": cited(file, int(line)), "reason": "It is harmless."}
            for name, file, line in listed
            if name not in used
        ]
        return {
            "risks": list(risks),
            "dropped": dropped,
            "whatToTest": [],
            "testsAtRisk": [],
            "testGaps": [],
            "impactAreas": [],
            "regressionScope": {"reason": "One list changed.", "level": "area"},
            "releaseNotesImpact": {"userVisible": False, "note": "", "audience": "none", "breaking": False},
            "summary": "Shortens the list.",
        } | fields

    return answer


def rules_on(**by_id):
    """A verifier that confirms each claim, but for the fields given here by claim id."""

    def answer(prompt):
        ids = re.findall(r"Rule once on each of ([^.]*)\.", prompt)[-1].split(", ")
        usual = {
            "evidence": [],
            "reason": "The line shows it.",
            "status": "confirmed",
            "severity": "unchanged",
        }
        usual |= {"namedTest": "", "missing": ""}
        return {"results": [{"id": name, **usual, **by_id.get(name, {})} for name in ids]}

    return answer
