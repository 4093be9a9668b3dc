import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support.github.world import HARMLESS, RISKY

WORKFLOW = Path(__file__).parents[3] / "docs" / "examples" / "localdost.yml"
slow = pytest.mark.slow


@pytest.fixture
def review(github, localdost):
    def run(pull, *args, login="github-actions[bot]", without=(), **env):
        variables = {"GITHUB_TOKEN": github.add_token(login, without), "GITHUB_SERVER_URL": github.url}
        return localdost("review", pull.url, *args, env=variables | env)

    return run


def test_it_prints_the_review_and_writes_nothing_unasked(review, github, shop):
    pull = shop.open_pull(RISKY, fork=True)
    done = review(pull, "--format", "json", login="owner")

    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["head"] == pull.head
    assert {call.verb for call in github.calls} == {"GET"}


@slow
def test_posting_twice_makes_one_comment_and_one_check_on_the_head(review, shop):
    pull = shop.open_pull(RISKY)
    for _ in range(2):
        assert review(pull, "--post", GITHUB_SHA="f" * 40).returncode == 0

    [check] = shop.check_runs.values()
    assert (check["head_sha"], len(check["annotations"]), len(pull.comments)) == (pull.head, 1, 1)


@slow
def test_ticks_survive_a_push_until_their_files_change(review, shop):
    pull = shop.open_pull(RISKY)
    review(pull, "--post", login="owner")
    pull.tick(pull.comments[0], "tester", "Must")
    pull.push(HARMLESS)
    review(pull, "--post", login="owner")
    assert "- [x] **Must**" in pull.comments[0].body

    pull.push({"shop/cart.py": RISKY["shop/cart.py"] + "    return cart\n"})
    for _ in range(2):
        review(pull, "--post", login="owner")
        assert "**retest**" in pull.comments[0].body
    assert [status["state"] for status in shop.statuses_on(pull.head)] == ["pending", "success"]


@slow
def test_a_read_only_token_still_prints_the_review_and_names_the_permission(review, github, shop):
    done = review(
        shop.open_pull(RISKY), "--post", without=["pull_requests:write", "checks:write", "statuses:write"]
    )

    assert "Needs testing" in done.stdout
    assert (done.returncode, len(github.called("POST", "/comments"))) == (3, 1)
    assert "Pull requests: write" in done.stderr
    assert "Checks: write" in done.stderr


@slow
def test_a_late_result_does_not_overwrite_the_comment(review, github, shop):
    pull = shop.open_pull(RISKY)
    github.intercept("GET", "/actions/runs", lambda: pull.push(HARMLESS))
    done = review(pull, "--post")

    assert "newer push" in done.stderr
    assert not pull.comments


@slow
def test_a_token_for_another_github_is_not_sent(review, github, shop):
    done = review(shop.open_pull(RISKY), GITHUB_SERVER_URL="https://git.example")

    assert (done.returncode, [call.who for call in github.calls]) == (2, [None])
    assert f"GITHUB_SERVER_URL={github.url}" in done.stderr


@slow
def test_the_example_workflow_s_step_posts_and_writes_the_job_summary(github, shop, tmp_path):
    pull = shop.open_pull(RISKY)
    step = yaml.safe_load(WORKFLOW.read_text())["jobs"]["review"]["steps"][-1]
    summary = tmp_path / "summary.md"
    variables = {
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
        "LOCALDOST_HOME": str(tmp_path / "home"),
        "GITHUB_SERVER_URL": github.url,
        "GITHUB_STEP_SUMMARY": str(summary),
        "GITHUB_TOKEN": github.add_token("github-actions[bot]"),
        "PULL_REQUEST": pull.url,
        "CAN_POST": "true",
    }
    subprocess.run(["bash", "-e", "-c", step["run"]], env=variables, check=True)

    assert step["env"].keys() <= variables.keys()
    assert "Needs testing" in summary.read_text()
    assert len(pull.comments) == 1
