"""Random days of work, after each step of which no mark or note is lost and no failure has cleared itself."""

import random
import re
import zlib
from collections import Counter
from dataclasses import dataclass, field

import pytest

from reviews.engine.errors import InputError
from reviews.features.checklist.not_a_risk import dismiss_risk, restore_risk
from reviews.features.checklist.service import add_item, mark_tested, note_item
from reviews.features.runs.evidence import assessed
from reviews.features.runs.service import cancel, rerun
from reviews.models import DigestEntry, Run
from tests.support.changes import CHECKS, exported, needs_you, refunds, run_of, since
from tests.support.scripted_model import finds, rules_on


@dataclass
class Change:
    """What people did to one branch, as they remember it."""

    name: str
    heads: list = field(default_factory=list)
    missing: list = field(default_factory=list)  # for each push, the checks that it lacks
    merge: str = ""
    notes: list = field(default_factory=list)  # (who, text)
    failures: dict = field(default_factory=dict)  # by key, who failed it last
    added: list = field(default_factory=list)

    @property
    def pages(self):
        return list(
            Run.objects.filter(head_commit__in=[*self.heads, self.merge], state="done").order_by("id")
        )

    @property
    def current(self):
        return run_of(self.merge or self.heads[-1])


class Day:
    def __init__(self, site, people, seed):
        self.site, self.people, self.random = site, people, random.Random(seed)
        self.changes = [Change(name) for name in ("cards", "cash", "gifts")]
        self.dismissed, self.done = {}, Counter()

    def play(self, steps):
        for change in self.changes:
            self.push(change)
        self.site.settle()
        acts = [self.push] * 4 + [self.mark] * 6 + [self.note, self.add, self.dismiss, self.review_again]
        for step in range(steps):
            # Most of the work is on one change at a time, so that its history grows long.
            still_open = [change for change in self.changes if not change.merge]
            change = self.random.choice(still_open[:1] * 6 + self.changes)
            act = self.merge if self.random.random() < step / steps / 6 else self.random.choice(acts)
            print(step, act.__name__, change.name)
            act(change)
            self.site.settle()
            self.check(change)
        for change in self.changes:  # all before one poll
            self.merge(change)
        self.site.settle()
        for change in self.changes:
            self.check(change)
        assert DigestEntry.objects.filter(is_merge=True).count() == len(self.changes)
        assert all(self.done[case] for case in ("failure kept past its item", "old page")), "try another seed"

    def push(self, change):
        if change.merge:
            return
        missing = self.random.sample(list(CHECKS), self.random.randint(0 if change.heads else 1, 2))
        code = refunds(*missing, cleans=self.random.random() < 0.4)
        files = {f"{change.name}.md": f"Push {len(change.heads)}\n"}
        if change.heads and self.random.random() < 0.3:
            missing = change.missing[-1]
        else:
            files[f"{change.name}.py"] = code
        change.heads.append(self.site.push(change.name, files))
        change.missing.append(set(missing))

    def merge(self, change):
        if not change.merge:
            how = self.random.choice(["merge", "squash"])
            change.merge = self.site.merge(change.name, how, delete=self.random.random() < 0.5)

    def review_again(self, change):
        subject = self.random.choice(change.pages).subject
        cancel(rerun(subject))
        assert not change.failures or change.current.pk in needs_you()
        rerun(subject)

    def _some_item(self, change):
        page = self.random.choice(change.pages)
        items = assessed(page).what_to_test
        return page, self.random.choice(items) if items else None, self.random.choice(self.people)

    def _text(self):
        self.done["texts"] += 1
        return f"Text {self.done['texts']}."

    def mark(self, change):
        page, item, user = self._some_item(change)
        if not item:
            return
        result, note = self.random.choice(["failed", "failed", "passed", "skipped", None]), self._text()
        seen = self.random.choice([item.result, ""])  # or the page is stale
        try:
            mark_tested(page, item.key, result, user, note, seen)
        except InputError:
            assert (item.key in change.failures, result == "failed") == (True, False)
            return
        if result != "failed" and (failed_by := change.failures.pop(item.key, None)):
            assert item.result == "failed"
            assert seen == "failed" or failed_by == user.username
        if result == "failed":
            change.failures[item.key] = user.username
        change.notes.append((user.username, note))
        self.done["old page"] += page != change.current

    def note(self, change):
        page, item, user = self._some_item(change)
        if item:
            note_item(page, item.key, user, text := self._text())
            change.notes.append((user.username, text))

    def add(self, change):
        page, _, user = self._some_item(change)
        change.added.append(add_item(page, self._text(), user, self.random.choice(["must", "could"])))

    def dismiss(self, change):
        page, _, user = self._some_item(change)
        for risk in assessed(page).risks[:1]:
            if risk.dismissed:
                restore_risk(page, risk.key, user)
                self.dismissed.pop(risk.key, None)
            else:
                self.dismissed[risk.key] = self._text()
                dismiss_risk(page, risk.key, self.dismissed[risk.key], user)

    def check(self, change):
        run = change.current
        review, rows = assessed(run), exported(run)
        items = {item.key: item for item in review.what_to_test}
        told = [f"by {row['By']}, {row['Note']}" for row in rows]
        told += [line for row in rows for line in row["History"].splitlines()]
        for who, text in change.notes:
            assert any(f"by {who}," in line and line.endswith(text) for line in told), (who, text)
        assert items.keys() >= set(change.added)
        failed = {key: item.result_by for key, item in items.items() if item.result == "failed"}
        assert failed == change.failures
        self.done["failure kept past its item"] += any(items[key].carried for key in failed)
        assert (run.verdict == "failed") == bool(failed)
        assert not failed or run.pk in needs_you()
        assert [risk.dismissed for risk in review.risks] == [self.dismissed.get(r.key) for r in review.risks]
        for page in change.pages:
            assert page.verdict == assessed(page).verdict.state
            assert page == run or page.pk not in needs_you()
        if not change.merge and len(change.heads) > 1:
            assert len(since(run).get("fixed", [])) <= len(change.missing[-2] - change.missing[-1])


def fickle(prompt):
    """A model whose checklist differs with every prompt."""
    if "Rule once on each" in prompt:
        return rules_on()(prompt)
    files = re.findall(r"\b(?:cards|cash|gifts)\.py", prompt)[:1]
    scenario = f"Refund {zlib.crc32(prompt.encode()) % 3 + 2} orders"
    test = {"scenario": scenario, "files": files, "type": "manual", "priority": "should"}
    return finds(whatToTest=[test | {"steps": ["Refund them."], "expected": "Each is paid."}])(prompt)


QUICK = [("folder", False, 3, 24), ("hosted", True, 2, 14)]
LONG = [
    pytest.param(where, has_model, seed, 60, marks=pytest.mark.slow)
    for where, has_model, seeds in (
        ("folder", False, (10, 11)),
        ("folder", True, (12, 13)),
        ("hosted", False, (15, 18)),
        ("hosted", True, (16, 17)),
    )
    for seed in seeds
]


@pytest.mark.parametrize(("where", "has_model", "seed", "steps"), QUICK + LONG)
def test_nothing_that_a_person_did_is_lost(request, owner, tester, where, has_model, seed, steps):
    if has_model:
        request.getfixturevalue("backend").server.play(fickle)
    Day(request.getfixturevalue(where), [owner, tester], seed).play(steps)
    reviews = [run.stored_review.review for run in Run.objects.filter(state="done")]
    assert any(review.passes for review in reviews) == has_model
    assert {review.coverage.status for review in reviews} == {"complete"}
