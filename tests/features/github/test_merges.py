import pytest

from reviews.engine.analysis import Draft
from reviews.engine.schema import CodeRef, ReleaseNotesImpact, ReviewPass
from reviews.features.github.maintenance import save_settings
from reviews.features.github.merges import on_push
from reviews.features.reviewing import working as reviewing
from reviews.models import Run
from reviews.repos.commits import fetch_commits, has_commit
from tests.support.github.sample_reviews import sample_risk
from tests.support.github.world import HARMLESS, RISKY
from watches.connections import repository_of
from watches.models import GitHubLink

pytestmark = pytest.mark.slow

TAX = {"shop/tax.py": "".join(f"RATE_{number} = {number}\n" for number in range(20))}


@pytest.fixture
def readings(monkeypatch):
    """Stands in for a model that finds one risk in each file. Holds the files of each reading."""
    seen = []

    def read(analysis, rules: Draft, progress):
        seen.append([file.path for file in analysis.scope.files])
        risks = [
            sample_risk(90 + number, f"Reading {len(seen)} of {path}", path, basis="verifier").model_copy(
                update={"key": path, "evidence": [CodeRef(file=path, line=1)]}
            )
            for number, path in enumerate(seen[-1])
        ]
        done = ReviewPass(role="reviewer", backend="script", model="m", rounds=1, duration_ms=1, cost_usd=0.5)
        note = ReleaseNotesImpact(user_visible=True, note=f"Note {len(seen)}")
        return rules.model_copy(
            update={"risks": rules.risks + risks, "passes": [done], "release_notes_impact": note}
        )

    monkeypatch.setattr(reviewing, "reader_for", lambda *args: read)
    return seen


def merges():
    runs = Run.objects.filter(trigger="post_merge").order_by("id")
    return [(run.stored_review.review.base, run.head_commit) for run in runs]


@pytest.mark.parametrize("how", ["merge", "squash", "rebase"])
def test_a_merge_reuses_the_pull_request_s_reading(world, readings, how):
    pull = world.connect().shop.open_pull(RISKY)
    pull.push(TAX)
    before = world.shop.push(HARMLESS)
    world.settle()
    reviewed = Run.objects.get(trigger="pr_check").stored_review.review
    readings.clear()
    merge = pull.merge(how)
    world.settle()

    review = world.review
    assert (merges()[-1], readings, world.run.cost_usd) == ((before, merge), [], 0)
    assert [risk.title for risk in review.risks] == [risk.title for risk in reviewed.risks]
    assert [(t.key, t.risk_ids) for t in review.what_to_test] == [
        (t.key, t.risk_ids) for t in reviewed.what_to_test
    ]
    assert review.release_notes_impact == reviewed.release_notes_impact
    assert review.coverage.status == "complete"
    assert len(world.shop.checks_on(merge)) == len(pull.comments) == 1


def test_only_the_files_that_differ_are_read_again(world, readings):
    world.shop.push(TAX)
    pull = world.connect().reviewed(RISKY | {"shop/tax.py": TAX["shop/tax.py"].replace("= 0", "= 7")})
    world.shop.push({"shop/tax.py": TAX["shop/tax.py"].replace("= 19", "= 91")})
    world.settle()
    pull.merge("squash")
    world.settle()

    assert readings[-1] == ["shop/tax.py"]
    titles = {risk.title for risk in world.review.risks if risk.basis == "verifier"}
    assert titles == {"Reading 1 of shop/cart.py", "Reading 3 of shop/tax.py"}
    assert world.review.coverage.status == "complete"
    assert {test.area_id for test in world.review.what_to_test} <= {a.id for a in world.review.impact_areas}


def test_two_merges_between_polls_get_a_run_each(world):
    start = world.shop.branches["main"]
    pulls = [world.connect().reviewed(), world.reviewed(HARMLESS)]
    first, second = (pull.merge("squash") for pull in pulls)
    direct = world.shop.push(TAX)
    world.settle()

    assert merges() == [(start, first), (first, second), (second, direct)]


def test_a_branch_that_the_settings_gain_during_a_push_keeps_its_tip(world):
    shop = world.connect().shop
    shop.move_branch("release/1", release := shop.push(TAX, "other"))
    read_earlier = GitHubLink.objects.get()
    save_settings(GitHubLink.objects.get(), {"merge_branches": "release/*"})
    tip = shop.push(HARMLESS)
    on_push(read_earlier, repository_of(read_earlier), "main")
    assert GitHubLink.objects.get().branch_tips == {"main": tip, "release/1": release}


def test_force_pushes_and_new_branches(world):
    shop = world.connect(webhooks=True, merge_branches="release/*").shop
    start = shop.branches["main"]
    dropped = shop.push(HARMLESS)
    world.settle()
    shop.move_branch("main", rewritten := shop.commit_on(start, RISKY))
    world.settle()
    shop.move_branch("main", start)  # back, with nothing new
    shop.move_branch("release/1", start)
    shop.push(TAX, "other")
    world.settle()
    release = shop.push(TAX, "release/2")
    world.settle()

    assert merges() == [(start, dropped), (start, rewritten), (start, release)]


@pytest.mark.parametrize("is_dropped", [False, True])
def test_only_a_commit_that_github_has_dropped_shortens_a_force_push_s_range(world, is_dropped):
    shop, start = world.shop, world.shop.branches["main"]
    overwritten = shop.push(HARMLESS)
    world.connect()
    middle = shop.commit_on(start, RISKY)
    shop.move_branch("main", tip := shop.commit_on(middle, TAX))
    mirror = fetch_commits(
        world.watch.location, [tip], lambda: repository_of(world.watch.github).git_credentials
    )
    assert not has_commit(mirror, overwritten)

    def drop_the_connection(port):
        raise ConnectionError

    if is_dropped:
        GitHubLink.objects.update(branch_tips={"main": "1" * 40})
    else:
        world.github.before_git = drop_the_connection
    world.settle()
    world.github.before_git = lambda port: None
    world.wait_an_hour()

    assert merges() == [(middle if is_dropped else start, tip)]
