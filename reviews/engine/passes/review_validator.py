"""From the reviewer's answer to claims. A claim that fails a check is left out, and the error says why."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import TypeVar

from reviews.engine.analysis import Analysis, Draft
from reviews.engine.keys import make_key
from reviews.engine.options import ReviewOptions
from reviews.engine.passes import answers
from reviews.engine.passes.areas import AreaNames
from reviews.engine.passes.conversation import Validated
from reviews.engine.passes.validator import AnswerValidator
from reviews.engine.schema import (
    PR_BODY,
    Claim,
    CodeRef,
    DroppedSignal,
    RegressionScope,
    ReleaseNotesImpact,
    Risk,
    Signal,
    TestAtRisk,
    TestGap,
    TestToRun,
)

LINE_NUMBER = re.compile(r" (?:at|on) lines? \d+(?:-\d+)?| \(lines? \d+(?:-\d+)?\)|(?<=\.[a-z]{2}):\d+\b")
ADDRESS = re.compile(r"(?:[A-Z]{3,7} )?/(?!/)\S*")
C = TypeVar("C", bound=Claim)


class ReviewValidator(AnswerValidator):
    def __init__(
        self,
        analysis: Analysis,
        seen: Mapping[str, set[int]],
        options: ReviewOptions,
        proved: Draft,
        drafted: Iterable[TestToRun] = (),
    ) -> None:
        super().__init__(analysis, seen)
        self.options, self.proved = options, proved
        self.drafted = {item.key: item for item in drafted}
        self.areas = AreaNames(analysis)
        # The reviewer's name for a risk, and ours; None for a risk that failed its checks.
        self.risk_ids: dict[str, str | None] = {risk.id: risk.id for risk in proved.risks}

    def check(self, answer: answers.ReviewAnswer, due: Collection[Signal]) -> Validated[Draft]:
        """`due` are the signals that need an answer by now."""
        for number, area in enumerate(answer.impact_areas):
            where = f"impactAreas.{number}"
            flows = [self.prose(where, flow) for flow in area.user_flows]
            self.areas.name(self.prose(where, area.area, True), self._paths(where, area.files), flows)
        self.areas.finish()
        risks = self._kept("r", (self._risk(n, risk) for n, risk in enumerate(answer.risks, 1)))
        tests = (self._test(f"whatToTest.{n}", test) for n, test in enumerate(answer.what_to_test))
        stale = (self._at_risk(f"testsAtRisk.{n}", test) for n, test in enumerate(answer.tests_at_risk))
        gaps = (self._gap(f"testGaps.{n}", gap) for n, gap in enumerate(answer.test_gaps))
        proved, notes = self.areas.reassign(self.proved), answer.release_notes_impact
        draft = Draft(
            summary=self.prose("summary", answer.summary, required=True) or proved.summary,
            impact_areas=self.areas.final,
            unmapped_files=self.areas.unmapped,
            risks=[*proved.risks, *risks],
            what_to_test=[*self._kept("t", self._with_musts(tests)), *proved.what_to_test],
            if_untested=proved.if_untested,
            tests_at_risk=[*proved.tests_at_risk, *self._kept("k", stale)],
            test_gaps=[*proved.test_gaps, *self._kept("g", gaps)],
            dropped=self._dropped(answer, [*proved.risks, *risks], due),
            regression_scope=RegressionScope(
                level=answer.regression_scope.level,
                area_ids=[area.id for area in self.areas.final],
                reason=self.prose("regressionScope.reason", answer.regression_scope.reason),
            ),
            release_notes_impact=ReleaseNotesImpact(
                user_visible=notes.user_visible,
                note=self.prose("releaseNotesImpact.note", notes.note) or None,
                audience=notes.audience,
                breaking=notes.breaking,
            ),
        )
        return Validated(draft, self.errors, self.remarks)

    def _kept(self, prefix: str, claims: Iterable[C | None]) -> list[C]:
        return [c.model_copy(update={"id": f"{prefix}{n}"}) for n, c in enumerate(claims, 1) if c]

    def _with_musts(self, tests: Iterable[TestToRun | None]) -> list[TestToRun | None]:
        """A change to who may do what keeps its must, whatever the change's own text told the model."""
        written = list(tests)
        answered = {test.key for test in written if test}
        left = (item for key, item in self.drafted.items() if item.priority == "must" and key not in answered)
        return [
            *written,
            *(item.model_copy(update={"area_id": self.areas.of(item.files, or_any=True)}) for item in left),
        ]

    def _risk(self, number: int, risk: answers.RiskAnswer) -> Risk | None:
        where = f"risk {risk.id}"
        if risk.id in self.risk_ids:
            self.errors.append(f"{where}: another risk has this id.")
        self.risk_ids.setdefault(risk.id, None)
        evidence = self._evidence(where, risk)
        title = LINE_NUMBER.sub("", self.prose(f"{where} title", risk.title, required=True)).rstrip(".")
        why = self.prose(f"{where} why", risk.why, required=True)
        lens = risk.lens.removeprefix("lens:")
        if lens and all(lens != selected.name for selected in self.analysis.lenses):
            self.errors.append(f"{where}: {lens} is not one of the lenses given.")
            lens = ""
        signals = self._signals(where, risk.signals)
        if {*signals, *([lens] if "-" in lens else [])} & {*re.findall(r"[\w-]+", title)}:
            self.remarks.append(f"{where} title: leave out the names of signals and lenses.")
        if not (evidence and title and why):
            return None
        self.risk_ids[risk.id] = self.risk_ids[risk.id] or f"r{number}"
        return Risk(
            key=self._earlier_key(Risk, risk.same_as),
            title=title,
            kind=risk.kind,
            severity="high" if risk.kind == "prompt_injection" else risk.severity,
            likelihood=risk.likelihood,
            why=why,
            user_impact=self.prose(f"{where} userImpact", risk.user_impact),
            evidence=evidence,
            area_id=self.areas.of([evidence[0].file]) or None,
            signals=signals,
            source=f"lens:{lens}" if lens else None,
            confidence=risk.confidence,
        )

    def _evidence(self, where: str, risk: answers.RiskAnswer) -> list[CodeRef]:
        """Empty unless the first citation is on the change."""
        refs = [self.cite(where, cited) for cited in risk.evidence]
        if refs and refs[0] is None:
            return []
        if risk.kind == "prompt_injection" and refs and refs[0] and refs[0].file == PR_BODY:
            return list(dict.fromkeys(filter(None, refs)))
        code = list(dict.fromkeys(ref for ref in refs if ref and ref.file != PR_BODY))
        for ref in code:
            if first := self.on_the_change(ref):
                return [first, *(other for other in code if other != ref)]
        self.errors.append(
            f"{where}: the first citation must be a + line, or a line named for a removal. "
            f"Only a prompt_injection risk may rest on {PR_BODY}."
        )
        return []

    def _test(self, where: str, test: answers.TestAnswer) -> TestToRun | None:
        scenario = self.prose(f"{where} scenario", test.scenario, required=True)
        path = test.existing_test and self.spec(where, test.existing_test)
        if not scenario or (test.existing_test and not path):
            return None
        file = self.analysis.impact.inventory.get(path)
        known = file and any(title.title == test.existing_title for title in file.titles)
        files = self._changed(where, test.files)
        # The key that stands for running a whole file belongs to the script's item for it.
        own_key = make_key("scenario", path, scenario) if path and not known else ""
        draft = None if path else self.drafted.get(test.same_as)
        address = self.prose(f"{where} where", test.where)
        if address and not ADDRESS.fullmatch(address):
            self.remarks.append(f"{where} where: give one address from /, after its method if it is no page.")
            address = ""
        return TestToRun(
            key=draft.key if draft else self._earlier_key(TestToRun, test.same_as) or own_key,
            where=address or (draft.where if draft else None),
            who=self.prose(f"{where} who", test.who) or None,
            why=self.prose(f"{where} why", test.why) or None,
            lines=draft.lines if draft else None,
            scenario=scenario,
            type=test.type,
            priority="must" if draft and draft.priority == "must" else test.priority,
            area_id=self.areas.of(files, or_any=True),
            risk_ids=self._links(where, test.risk_ids),
            existing_test=path or None,
            existing_title=test.existing_title if known else None,  # without one, the whole file is run
            steps=[self.prose(f"{where} steps", step) for step in test.steps] or None,
            expected=self.prose(f"{where} expected", test.expected) or None,
            data=self.prose(f"{where} data", test.data) or None,
            # A tick turns to "retest" when one of these changes, so none given stands for all.
            files=files or [changed.path for changed in self.analysis.scope.behavioural_files],
        )

    def _at_risk(self, where: str, test: answers.TestAtRiskAnswer) -> TestAtRisk | None:
        path = self.path(test.path)
        if path not in self.analysis.change.head.files:
            self.errors.append(f"{where}: {test.path} is not a file of this repository.")
            return None
        if any(
            known.path == path and test.test_line in (0, known.test_line)
            for known in self.proved.tests_at_risk
        ):
            return None
        if test.test_line and not self.cite(where, answers.Cited(file=path, line=test.test_line)):
            return None
        cited = self.cite(where, test.evidence)
        evidence = cited and self.on_the_change(cited)
        if cited and not evidence:
            self.errors.append(f"{where}: the evidence must be the changed line that breaks the test.")
        if not evidence:
            return None
        return TestAtRisk(
            key=self._earlier_key(TestAtRisk, test.same_as),
            path=path,
            title=self.prose(f"{where} title", test.title) or None,
            reason=self.prose(f"{where} reason", test.reason),
            evidence=evidence,
            test_line=test.test_line or None,
        )

    def _gap(self, where: str, gap: answers.GapAnswer) -> TestGap | None:
        missing = self.prose(f"{where} missing", gap.missing, required=True)
        if not missing:
            return None
        return TestGap(
            key=self._earlier_key(TestGap, gap.same_as),
            area_id=self.areas.of(self._changed(where, gap.files), or_any=True),
            missing=missing,
            type=gap.type,
            risk_ids=self._links(where, gap.risk_ids),
        )

    def _dropped(
        self, answer: answers.ReviewAnswer, risks: list[Risk], due: Collection[Signal]
    ) -> list[DroppedSignal]:
        used = {signal for risk in risks for signal in risk.signals}
        dropped: dict[str, DroppedSignal] = {}
        answered = {signal for risk in answer.risks for signal in risk.signals}
        for number, entry in enumerate(answer.dropped):
            where = f"dropped.{number}"
            signals = self._signals(where, entry.signals)
            evidence, reason = (
                self.cite(where, entry.evidence),
                self.prose(f"{where} reason", entry.reason, True),
            )
            for signal in signals:
                if signal in answered:
                    self.remarks.append(f"{where}: {signal} has another answer already.")
                elif evidence and reason and signal not in used:
                    dropped[signal] = DroppedSignal(signal=signal, reason=reason, evidence=evidence)
                answered.add(signal)
        if left := [signal.id for signal in due if signal.id not in answered]:
            self.errors.append(f"Put each of these signals in a risk or under dropped: {', '.join(left)}.")
        return list(dropped.values())

    def _signals(self, where: str, given: list[str]) -> list[str]:
        known = {signal.id for signal in self.analysis.shown_signals}
        self.errors += [f"{where}: there is no signal {name}." for name in given if name not in known]
        return [name for name in dict.fromkeys(given) if name in known]

    def _links(self, where: str, given: list[str]) -> list[str]:
        self.errors += [f"{where}: there is no risk {name}." for name in given if name not in self.risk_ids]
        return [ours for name in given if (ours := self.risk_ids.get(name))]

    def _paths(self, where: str, given: list[str]) -> list[str]:
        self.errors += [f"{where}: there is no file {path}." for path in given if not self.path(path)]
        return list(dict.fromkeys(filter(None, map(self.path, given))))

    def _changed(self, where: str, given: list[str]) -> list[str]:
        return [path for path in self._paths(where, given) if path in self.analysis.scope.by_path]

    def _earlier_key(self, kind: type[Claim], key: str) -> str:
        """An unknown key is no error: the item is then simply a new one."""
        earlier = self.options.earlier.claims() if self.options.earlier else ()
        known = {claim.key for claim in earlier if isinstance(claim, kind) and not claim.found_by_tool}
        if kind is Risk:
            known.update(dismissal.key for dismissal in self.options.dismissals)
        return key if key in known else ""
