"""Runs the base's version of silenced tests against the head."""

from collections.abc import Sequence

from reviews.engine.errors import InputError
from reviews.engine.index.classes import classify
from reviews.engine.languages.registry import grammar_of, support_for
from reviews.engine.silenced.claims import BaseResult, Silenced
from reviews.engine.silenced.removals import Removals
from reviews.engine.silenced.sources import read_tests, source_of, without_tests
from reviews.engine.wording import listing
from reviews.runner.attempt import Attempt
from reviews.runner.base_results import BaseResults
from reviews.runner.causes import FileOnBase
from reviews.runner.checkouts import WHOLE_SUITE, run_in
from reviews.runner.errors import Stopped
from reviews.runner.manifests import folders_up
from reviews.runner.results import Case, Target


class BaseVersionRun:
    def __init__(self, base: BaseResults, removals: Removals, support: Sequence[str]) -> None:
        """`support` are the changed helpers and fixtures, through which a test may name what was removed."""
        self.checkouts, self.old_path, self.change = base.checkouts, base.old_path, base.context.change
        self.removals = removals
        self.missing: list[str] = []
        self._support = "\n".join(map(self._old_text, support))

    def not_passing(self, tests: list[Silenced], restored: Sequence[str]) -> list[Silenced]:
        """With these files as the base has them. A test keeps the outcome that an earlier call gave it."""
        folder = self.checkouts.suite.folder
        if folder and not self.change.head.under(f"{folder}/"):
            return [test._replace(outcome="left") for test in tests]
        by_path: dict[str, list[Silenced]] = {}
        for test in tests:
            by_path.setdefault(test.path, []).append(test)
        attempt = self._run(restored, sorted(by_path))
        if attempt.stopped and not attempt.stopped.in_own_code:
            self.missing.append(
                f"The base's version of {listing([*by_path])} did not run. {attempt.stopped.detail}"
            )
            return [test for test in tests if test.outcome]
        cases: dict[str, list[Case]] = {}
        for case in attempt.cases:
            cases.setdefault(case.path, []).append(case)
        return [
            test
            for path, alike in by_path.items()
            for test in self._of_file(alike, cases, attempt.error, path in restored)
        ]

    def _of_file(
        self, tests: list[Silenced], cases: dict[str, list[Case]], error: str, is_restored: bool
    ) -> list[Silenced]:
        path = self.old_path(tests[0].path)
        own, above = (
            FileOnBase(cases.get(path, ())),
            [c for up in folders_up(path) for c in cases.get(up or ".", ())],
        )
        text = self._old_text(path)
        sources, around, kept = read_tests(path, text), without_tests(path, text), []
        for test in tests:
            same = own.by_title.get(test.title)
            results = [same] if same else own.related(test.title) or [c for c in above if c.path != path]
            if results and all(case.result in ("passed", "flaky") for case in results):
                continue
            outcome: BaseResult = "unproved"
            if failure := "\n".join(case.summary for case in results if case.result == "failed") or error:
                body = source.test.body if (source := source_of(sources, test.title)) else ""
                has_left = self.removals.explain(failure, body, around, f"{text}\n{self._support}")
                outcome = "left" if has_left else "fails"
            elif test.how == "removed" and not is_restored and text != self.change.head.text(test.path):
                outcome = "left"  # a doctest, which cannot be put back without the code around it
            kept.append(test._replace(outcome=test.outcome or outcome))
        return kept

    def _old_text(self, path: str) -> str:
        return self.change.base.text(self.old_path(path)) or ""

    def _run(self, restored: Sequence[str], paths: list[str]) -> Attempt:
        base = self.change.base
        files: dict[str, bytes | str | None] = dict.fromkeys(restored)
        blobs = {path: base.files[path] for path in map(self.old_path, restored) if path in base.files}
        contents = dict(base.repository.blobs(blobs.values()))
        for path, blob in blobs.items():
            if blob not in contents:  # too large to read, so the head's stays
                files.pop(path, None)
            elif grammar_of(path) and classify(path) != "config":
                text, is_removed = self._old_text(path), self.removals.includes_module
                files[path] = support_for(path).with_optional_imports(path, text, is_removed)
            else:
                files[path] = contents[blob]
        targets = [Target(self.old_path(path)) for path in paths]
        if any(target.path not in base.files for target in targets):
            targets = [WHOLE_SUITE]
        self.checkouts.say("running the base's version of", targets)
        with self.checkouts.new("head", self.checkouts.base_suite) as side:
            try:
                side.write(files)
            except Stopped as stopped:
                return Attempt([], stopped)
            except InputError as error:
                return Attempt([], Stopped("could_not_run", str(error)))
            return run_in(side, targets)
