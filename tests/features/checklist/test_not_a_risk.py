import pytest
from click.testing import CliRunner

from localdost.cli import main
from reviews.features.runs.evidence import assessed
from reviews.features.watches.service import review_branch
from reviews.models import EvalCandidate
from tests.support.web import CART_WITHOUT_GUARD


@pytest.fixture
def judge(client, run, tester):
    client.force_login(tester)

    def post(on=run, **fields):
        response = client.post(f"/runs/{on.pk}/not-a-risk/", {"key": assessed(on).risks[0].key} | fields)
        on.refresh_from_db()
        return response

    return post


def test_it_needs_a_reason_and_a_real_risk(judge, run):
    assert "Say why" in judge(reason=" \n").text
    assert "Say why" in judge(reason="x" * 1001).text
    assert "no such risk" in judge(reason="Meant", key="nothing").text
    assert not run.evidence.exists()


def test_it_stays_away_on_later_pushes_until_it_is_undone(client, judge, run, watch, repo, work):
    judge(reason="The warehouse <b>checks</b>")
    judge(reason="The warehouse <b>checks</b> this")
    assert (run.risks, run.risks_dismissed) == (0, 1)
    assert watch.memories.get().text.endswith("(cart.py). The warehouse <b>checks</b> this")
    assert EvalCandidate.objects.count() == 1

    repo.commit({"README.md": "A fine shop\n"})
    later = review_branch(watch, "change")
    work()
    assert not assessed(later).shown_risks
    page = client.get(later.get_absolute_url()).text
    assert "1 dismissed" in page
    assert "&lt;b&gt;checks" in page

    judge(on=later, undo="yes")
    assert (later.risks, later.verdict) == (1, "needs_testing")
    assert not watch.memories.exists()
    assert not EvalCandidate.objects.exists()


def test_one_command_makes_a_fixture_that_catches_the_same_risk(client, watch, repo, work, tester, tmp_path):
    def command(*args):
        return CliRunner().invoke(main, [str(arg) for arg in args])

    repo.branch("other")
    repo.commit({"cart.py": CART_WITHOUT_GUARD, "README.md": None, "docs/new.md": "New\n"}, "Sell more")
    run = review_branch(watch, "other")
    work()
    client.force_login(tester)
    client.post(f"/runs/{run.pk}/not-a-risk/", {"key": assessed(run).risks[0].key, "reason": "Meant"})
    number, folder, report = (
        EvalCandidate.objects.get().pk,
        tmp_path / "mine" / "stock",
        tmp_path / "eval.json",
    )

    assert command("fixture").output.startswith(f"{number}: ")
    assert command("fixture", number, folder).exit_code == 0
    assert "- README.md" in (folder / "fixture.yml").read_text()
    assert (folder / "changes/docs/new.md").read_text() == "New\n"
    assert command("eval", folder, "--backend", "rules", "--output", report).exit_code == 0
    assert "unexpected guard_removed at cart.py" in report.read_text()

    assert "Choose a new folder" in command("fixture", number, folder).output
    assert (folder / "fixture.yml").exists()
    assert "There is no candidate" in command("fixture", number + 1).output
