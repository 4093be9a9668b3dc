"""Branches that are pushed and merged in the same way in a watched folder and on the GitHub stand-in."""

import csv
import io

import pytest

from reviews.engine import evidence, schema
from reviews.engine.pages.claims import confirmed_risk
from reviews.features.runs.evidence import assessed
from reviews.features.runs.listing import inbox
from reviews.features.runs.page import RunPage
from reviews.features.watches.polling import poll
from reviews.features.watches.service import add_watch
from reviews.models import Run
from reviews.render.checklist import checklist_csv
from tests.support import claims
from watches.models import Watch

CHECKS = {"amount <= 0": "Nothing to refund", "order.is_closed": "It is closed"}
AMOUNT, CLOSED = CHECKS


def refunds(*without, rounds=False, cleans=False, tail=""):
    """A module whose function lacks these checks. Once it `cleans`, the rules no longer miss a check."""
    checks = [f'    if {when}:\n        raise ValueError("{why}")\n' for when, why in CHECKS.items()]
    kept = "".join(text for when, text in zip(CHECKS, checks, strict=True) if when not in without)
    paid = "round(amount, 2)" if rounds else "clean(round(amount, 2))" if cleans else "amount"
    body = f"    order.open()\n    order.note(amount)\n    order.pay({paid})\n    order.save()\n"
    return f"def refund(order, amount):\n{kept}{body}{tail}"


class Folder:
    def __init__(self, repo, work, files):
        self.repo, self.work = repo, work
        repo.commit(files, "Open the shop")
        self.watch = add_watch(str(repo.path))
        Watch.objects.update(run_tests=False)
        self.settle()

    def push(self, name, files):
        exists = self.repo.git("branch", "--list", name)
        self.repo.git("checkout", "-q", *([name] if exists else ["-b", name, "main"]))
        commit = self.repo.commit(files, f"Work on {name}")
        self.repo.git("checkout", "-q", "main")
        return commit

    def merge(self, name, how="merge", delete=False):
        git = self.repo.git
        if how == "rebase":
            git("rebase", "-q", "--force-rebase", "main", name)
            git("checkout", "-q", "main")
        if how in ("rebase", "fast-forward"):
            git("merge", "-q", "--ff-only", name)
        else:
            git("merge", "-q", "--no-commit", "--squash" if how == "squash" else "--no-ff", name)
            self.repo.commit(message=f"Merge {name}")
        if delete:
            git("branch", "-D", name)
        return git("rev-parse", "main")

    def settle(self):
        poll(Watch.objects.get())
        assert not Watch.objects.get().error
        self.work()


class Hosted:
    def __init__(self, world, files):
        world.shop.push(files)
        self.world, self.pulls = world.connect(), {}
        self.watch, self.settle = world.watch, world.settle

    def push(self, name, files):
        if name == "main":
            return self.world.shop.push(files)
        if name in self.pulls:
            return self.pulls[name].push(files)
        self.pulls[name] = self.world.shop.open_pull(files, name)
        return self.pulls[name].head

    def merge(self, name, how="merge", delete=False):
        return self.pulls.pop(name).merge(how)


FILES = {"README.md": "A shop\n"} | {f"{name}.py": refunds() for name in ("cards", "cash", "gifts")}


@pytest.fixture
def folder(transactional_db, repo, work):
    return Folder(repo, work, FILES)


@pytest.fixture
def hosted(world):
    return Hosted(world, FILES)


@pytest.fixture(params=["folder", pytest.param("hosted", marks=pytest.mark.slow)])
def site(request):
    return request.getfixturevalue(request.param)


BROKEN = "`/delivery/` now answers 500"


def compared(outcome="broken"):
    """A comparison in which one page has this outcome, and another looks different."""
    risk = confirmed_risk(
        "fault", BROKEN, "high", "It did.", "No page.", schema.CodeRef(file="cards.py", line=8)
    )
    risks = [risk] if outcome == "broken" else []
    pages = [
        schema.ComparedPage(address="/delivery/", outcome=outcome, key="fault" if risks else None),
        schema.ComparedPage(address="/", outcome="changed", key="look"),
    ]
    item = claims.item(key="look", basis="ran", scenario="Look at `/`", files=["cards.py"])
    return evidence.PagesCompared(
        comparison=schema.PageComparison(pages=pages), risks=risks, what_to_test=[item]
    )


def run_of(commit):
    return Run.objects.filter(head_commit=commit).latest("id")


def reviewed(site, name, files):
    commit = site.push(name, files)
    site.settle()
    return run_of(commit)


def merged(site, name, *how, **options):
    commit = site.merge(name, *how, **options)
    site.settle()
    return run_of(commit)


def must_test(run):
    return assessed(run).what_to_test[0].key


def item_of(run, key):
    return next((item for item in assessed(run).what_to_test if item.key == key), None)


def since(run):
    found = RunPage(run).since._asdict()
    return {fate: [problem.label for problem in problems] for fate, problems in found.items() if problems}


def needs_you():
    return [run.pk for run in inbox().runs]


def exported(run):
    return list(csv.DictReader(io.StringIO(checklist_csv(assessed(run)).removeprefix("\ufeff"), newline="")))
