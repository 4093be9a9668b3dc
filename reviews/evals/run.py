"""Puts fixtures through the normal pipeline, and gathers the scores of several runs."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import mean, median
from typing import Any

from reviews.engine.analysis import Analysis, Draft
from reviews.engine.limits import KB
from reviews.engine.merge import merge
from reviews.engine.options import ReviewOptions
from reviews.engine.passes.conversation import ModelSession
from reviews.engine.passes.model import ModelError
from reviews.engine.passes.paging import gather_code
from reviews.engine.passes.passages import text_of
from reviews.engine.passes.verifier import with_notes
from reviews.engine.schema import QaReview
from reviews.evals.control import ask_control
from reviews.evals.fixture import Fixture, open_fixture
from reviews.evals.pairwise import preference
from reviews.evals.scoring import Score, median_metrics, score_review, score_risks
from reviews.llm.choice import RULES, BackendChoice, open_model
from reviews.pipeline.progress import Progress
from reviews.pipeline.reading import build_reader
from reviews.pipeline.review import analyse, conclude
from reviews.repos.facts_cache import open_facts

OPTIONS = ReviewOptions()


@dataclass
class Evaluation:
    choice: BackendChoice | None
    runs: int = 1
    variant: Mapping[str, str] = field(default_factory=dict)  # prompts to compare with the bundled ones
    control: bool = False

    def __post_init__(self) -> None:
        # By arm, then by fixture; one score a run.
        self._scores: dict[str, dict[str, list[Score]]] = defaultdict(lambda: defaultdict(list))
        self._reviews: dict[tuple[str, str], list[QaReview]] = defaultdict(list)
        self._preferences: dict[str, list[float]] = defaultdict(list)
        self._judge_failures: list[str] = []
        self._judging = ModelSession()

    def report(self, fixtures: Sequence[Fixture], log: Callable[[str], None]) -> dict[str, Any]:
        for fixture in fixtures:
            with open_fixture(fixture):
                pass  # a broken fixture is found before anything is paid for
        for fixture in fixtures:
            with open_fixture(fixture) as change, open_facts() as facts:
                analysis = analyse(change, facts, OPTIONS)
                for run in range(1, self.runs + 1):
                    log(f"{fixture.name}, run {run} of {self.runs}")
                    self._run(fixture, analysis)
        report: dict[str, Any] = {
            "backend": self.choice.name if self.choice else RULES,
            "models": sorted({p.model for runs in self._reviews.values() for r in runs for p in r.passes}),
            "runs": self.runs,
            "arms": {arm: self._arm(arm) for arm in self._scores},
        }
        if self.variant:
            medians = {name: round(median(scores), 3) for name, scores in self._preferences.items()}
            report["comparison"] = {
                "score": round(mean(medians.values()), 3) if medians else None,
                "fixtures": medians,
                "failures": self._judge_failures,
                "costUsd": round(self._judging.budget.spent_usd, 4),
            }
        return report

    def _run(self, fixture: Fixture, analysis: Analysis) -> None:
        review = self._review("pipeline", fixture, analysis, {})
        if self.choice and self.variant:
            rival = self._review("variant", fixture, analysis, self.variant)
            context = gather_code(analysis, OPTIONS.max_prompt_kb * KB)
            code = text_of([*context.diff, *context.related])
            try:
                judge = open_model(self.choice, verifying=True)
                self._preferences[fixture.name].append(preference(judge, self._judging, code, review, rival))
            except ModelError as error:
                self._judge_failures.append(f"{fixture.name}: {error}")
        if self.choice and self.control:
            outcome = ask_control(open_model(self.choice), analysis.change)
            score = score_risks(fixture.expected, outcome.value or [])
            tokens = outcome.usage.input_tokens + outcome.usage.output_tokens
            score.counts.update(reviews=1, complete=int(not outcome.failure), tokens=tokens)
            score.counts.update(micro_usd=round(outcome.usage.cost_usd * 1e6))
            score.misses.extend(filter(None, [outcome.failure]))
            self._scores["control"][fixture.name].append(score)

    def _review(self, arm: str, fixture: Fixture, analysis: Analysis, prompts: Mapping[str, str]) -> QaReview:
        # Every run asks anew: a remembered answer would hide how much the model varies.
        reader = build_reader(self.choice, OPTIONS, prompts, reuse_answers=False)
        drafts = []

        def recording_reader(analysis: Analysis, rules: Draft, progress: Progress) -> Draft:
            drafts.append(reader(analysis, rules, progress) if reader else rules)
            return drafts[0]

        review = conclude(analysis, OPTIONS, recording_reader)
        unverified = merge(analysis, with_notes(drafts[0], {}), OPTIONS)
        self._scores[arm][fixture.name].append(score_review(fixture.expected, review, unverified))
        self._reviews[arm, fixture.name].append(review)
        return review

    def _arm(self, arm: str) -> dict[str, Any]:
        by_fixture = self._scores[arm]
        totals = [
            sum((score.counts for score in run), Counter[str]())
            for run in zip(*by_fixture.values(), strict=True)
        ]
        return {
            "total": median_metrics(totals),
            "runs": [median_metrics([counts]) for counts in totals],
            "incomplete": sum(counts["reviews"] - counts["complete"] for counts in totals),
            "fixtures": {
                name: {
                    "metrics": median_metrics([score.counts for score in scores]),
                    "misses": list(dict.fromkeys(miss for score in scores for miss in score.misses)),
                    "reviews": [r.model_dump(mode="json") for r in self._reviews.get((arm, name), ())],
                }
                for name, scores in by_fixture.items()
            },
        }
