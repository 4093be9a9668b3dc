"""Real tests, run by the worker's own task."""

import json
import shutil
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connections

from reviews import tasks
from reviews.features.runs.evidence import assessed
from reviews.features.tests import service as testruns
from reviews.features.tests.leftovers import STAGING
from reviews.features.watches.service import remove_watch
from reviews.models import StoredArtifact, TestJob
from tests.support.browser import eventually
from tests.support.runner import processes_with
from tests.support.scripted_model import finds, rules_on
from tests.support.testruns import HARMLESS_EDIT, fresh, results
from tests.support.web import CART, CART_WITHOUT_GUARD
from watches.models import Watch

pytestmark = pytest.mark.slow

FAILS_FIRST = """
    import os
    def test_sometimes():
        seen = os.path.exists({marker!r})
        open({marker!r}, "w").close()
        assert seen
"""
PLAIN = "def test_plain():\n    pass\n"
TELLS = """
    import os
    def test_tells():
        assert not os.environ.get("TOKEN"), "it is " + os.environ["TOKEN"]
"""


@pytest.fixture
def finish(work):
    def both_queues(run):
        work()
        work("tests")
        return fresh(run)

    return both_queues


@pytest.fixture
def in_background(work):
    def drain(queue):
        try:
            work(queue)
        finally:
            connections.close_all()

    with ThreadPoolExecutor() as pool:
        yield lambda queue: pool.submit(drain, queue)
        TestJob.objects.update(state="cancelled")


def test_a_break_fails_the_run_and_one_test_can_be_run_again(push, finish, client, tester):
    run = finish(push({"cart.py": CART_WITHOUT_GUARD}))
    assert (run.status, run.tests_failed, run.tests_passed) == ("failed", 1, 1)
    client.force_login(tester)
    page = client.get(run.get_absolute_url()).text
    assert "Fails because of this change" in page
    assert "DID NOT RAISE" in page

    client.post(f"/runs/{run.pk}/tests/", {"path": "test_cart.py", "title": "test_adds"})
    assert (fresh(run).is_testing, fresh(run).status) == (True, "failed")
    run = finish(run)
    assert [case.title for case in run.evidence.filter(kind="test_results").last().entry.run.cases] == [
        "test_adds"
    ]
    assert results(run) == {"test_refuses_more_than_the_stock": "change", "test_adds": "passed"}

    item = next(item for item in assessed(run).what_to_test if item.existing_test)
    assert item.result == "failed"
    assert testruns.request_item(run, item.key).paths == ["test_cart.py"]


def test_an_unsteady_test_needs_testing_until_it_is_known_or_looked_at(shop, push, finish, tmp_path, tester):
    run = finish(push({"test_flaky.py": FAILS_FIRST.format(marker=str(tmp_path / "seen"))}))
    assert (results(run)["test_sometimes"], run.verdict_reason) == (
        "flaky",
        "Check 1 unsteady test before merging.",
    )
    testruns.request_tests(run)
    assert (finish(run).status, shop.memories.exists()) == ("needs_testing", False)

    shop.memories.create(
        kind="flaky_spec", text="test_flaky.py › test_sometimes waits on a clock.", author=tester
    )
    testruns.request_tests(run)
    assert finish(run).status == "passed"


def test_a_test_that_is_unsteady_on_the_base_is_remembered_once(shop, repo, push, finish, tmp_path):
    by_turns = f"""
        import os
        def test_sometimes():
            turn = len(os.listdir({str(tmp_path / "turns")!r}))
            os.mkdir({str(tmp_path / "turns")!r} + f"/{{turn}}")
            assert turn % 3
    """
    (tmp_path / "turns").mkdir()
    shop.on_post_merge = False
    repo.commit({"test_flaky.py": by_turns})
    run = finish(push(HARMLESS_EDIT))
    assert (run.status, results(run)["test_sometimes"]) == ("passed", "flaky")
    testruns.request_tests(run)
    finish(run)
    assert "test_flaky.py › test_sometimes" in shop.memories.get(kind="flaky_spec").text


def test_running_a_broken_test_until_it_passes_is_no_pass(push, finish, tmp_path):
    marker = tmp_path / "mended"
    run = finish(
        push({"test_new.py": f"import os\ndef test_new():\n    assert os.path.exists({str(marker)!r})\n"})
    )
    assert run.status == "failed"
    marker.touch()
    testruns.request_chosen(run, "test_new.py", "test_new")
    assert finish(run).verdict_reason == "Check 1 unsteady test before merging."


@pytest.mark.parametrize(
    ("edit", "status", "words"),
    [
        (HARMLESS_EDIT, "testing", "No break in the 2 tests that it reaches; 1 still running"),
        ({"cart.py": CART_WITHOUT_GUARD}, "failed", "This change breaks 1 test; 1 still running"),
    ],
)
def test_the_page_tells_of_the_reached_tests_while_the_others_run(
    shop, repo, push, work, in_background, client, tester, tmp_path, edit, status, words
):
    marker = tmp_path / "go-on"
    waits = (
        f"import os, time\ndef test_slow():\n    while not os.path.exists({str(marker)!r}): time.sleep(0.1)\n"
    )
    shop.on_post_merge = False
    repo.commit({"test_slow.py": waits})
    run = push(edit)
    work()
    tests = in_background("tests")
    eventually(lambda: run.test_jobs.get().status == words)
    client.force_login(tester)
    assert (fresh(run).status, client.get(run.get_absolute_url()).text.count(words) >= 2) == (status, True)
    marker.touch()
    tests.result(120)
    assert (fresh(run).status, results(run)["test_slow"]) == (status.replace("testing", "passed"), "passed")


def test_variables_are_masked_and_a_fork_gets_none(shop, push, finish, program):
    program("bwrap")
    Watch.objects.update(test_variables=json.dumps({"TOKEN": "plain-made-up-words"}))
    own = finish(push({"test_tells.py": TELLS}))
    assert results(own)["test_tells"] == "change"
    assert "made-up" not in assessed(own).model_dump_json() + own.test_jobs.get().log

    fork = push({"test_plain.py": PLAIN}, "fork", fork=True)
    testruns.approve(fork, "owner")
    assert results(finish(fork))["test_tells"] == "passed"
    assert assessed(fork).test_run.sandbox == "bubblewrap"
    assert not shop.memories.exists()


def test_without_a_sandbox_nothing_runs_and_the_fix_is_named(push, finish, tmp_path, monkeypatch):
    Watch.objects.update(trusted=False)
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    run = finish(push(HARMLESS_EDIT))
    assert (run.status, results(run)) == ("incomplete", {"test_cart.py": "not_run"})
    assert "install" in run.verdict_reason


def test_with_only_reached_tests_a_change_that_none_reaches_is_not_tested(push, finish):
    Watch.objects.update(only_reached=True)
    run = finish(push({"tools/banner.py": "def banner():\n    return 'hello'\n"}))
    assert (run.status, run.test_jobs.get().state) == ("not_tested", "done")


def test_a_suite_that_is_read_from_ci_does_not_run(shop, push, finish):
    from reviews.features.tests.setup import suite_names

    Watch.objects.update(suite_modes=dict.fromkeys(suite_names(shop), "ci"))
    run = finish(push({"cart.py": CART_WITHOUT_GUARD}))
    assert [suite.outcome for suite in assessed(run).test_run.suites] == ["not_run"]
    assert run.status not in ("passed", "failed", "testing")


def test_a_trial_runs_the_pasted_setup_and_leaves_the_verdict_alone(push, finish, client, owner):
    run = finish(push(HARMLESS_EDIT))
    before = assessed(run)
    client.force_login(owner)
    config = "\ufeffsuites:\r\n  - name: mine\r\n    framework: pytest\r\n    prepare: exit 7\r\n"
    client.post(f"/runs/{run.pk}/setup/", {"config": config})
    assert not fresh(run).is_testing
    finish(run)
    assert "The setup is incomplete" in client.get(f"/runs/{run.pk}/setup/").text
    client.post(f"/runs/{run.pk}/setup/", {"config": config.replace("exit 7", "echo ready")})
    finish(run)
    assert "The setup works" in client.get(f"/runs/{run.pk}/setup/").text
    assert assessed(run) == before


def test_the_first_batch_runs_while_the_model_reads(shop, repo, push, model, in_background):
    shop.on_post_merge = False
    repo.commit({"test_far.py": "def test_far():\n    pass\n"})
    answer = threading.Event()
    full = finds(regressionScope={"level": "full", "reason": "It could reach anything."})
    model.play(lambda prompt: answer.wait(120) and full(prompt), rules_on())
    run = push(HARMLESS_EDIT)
    review = in_background("reviews")
    eventually(lambda: model.requests)
    tests = in_background("tests")
    eventually(lambda: "2 passed" in run.test_jobs.get().log)
    assert fresh(run).status == "running"
    answer.set()
    review.result(), tests.result()
    assert results(run)["test_far"] == "passed"
    assert run.test_jobs.get().log.count("running the whole suite") == 1


@pytest.mark.parametrize("ending", ["cancel", "push", "remove"])
def test_a_silent_test_is_stopped_and_leaves_nothing(
    shop, push, work, in_background, home, tmp_path, monkeypatch, ending
):
    (temporary := tmp_path / "tmp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    mark = f"{tmp_path}-sleeper"
    sleeper = f"subprocess.run([sys.executable, '-c', 'import time; time.sleep(600)', {mark!r}])"
    run = push({"test_hangs.py": f"import subprocess, sys\ndef test_hangs():\n    {sleeper}\n"})
    work()
    tests = in_background("tests")
    eventually(lambda: processes_with(mark))
    {
        "cancel": lambda: testruns.cancel_tests(run),
        "push": lambda: push(HARMLESS_EDIT),
        "remove": lambda: remove_watch(shop),
    }[ending]()
    tests.result(120)
    assert not [*processes_with(mark), *temporary.iterdir(), *home.glob(f"{STAGING}/*")]
    assert not StoredArtifact.objects.exists()
    assert ending == "remove" or fresh(run).status == "incomplete"


@pytest.mark.parametrize(("only_reached", "files"), [(True, ["near"]), (False, ["near", "far"])])
def test_after_a_merge_the_same_tests_run_as_before_it(shop, repo, model, finish, work, only_reached, files):
    smoke = "import pytest\n@pytest.mark.smoke\ndef test_up():\n    pass\n"
    repo.commit({"test_far.py": PLAIN, "test_smoke.py": smoke, "test_near.py": f"import cart\n{PLAIN}"})
    Watch.objects.update(on_post_merge=False)
    tasks.poll(shop.pk)
    Watch.objects.update(on_post_merge=True, only_reached=only_reached)
    model.play(finds(regressionScope={"level": "narrow", "reason": "It is so."}), rules_on())
    repo.commit(HARMLESS_EDIT)
    tasks.poll(shop.pk)
    review = assessed(finish(shop.runs.get()))
    assert {case.path for case in review.test_run.cases} == {
        f"test_{name}.py" for name in ("smoke", "cart", *files)
    }


def test_pages_say_which_changed_lines_ran_at_each_push(push, finish, client, owner):
    first = finish(push({"cart.py": CART + "\n    def empty(cart):\n        cart.clear()\n"}))
    test = "from cart import empty\n\ndef test_empty():\n    empty([])\n"
    second = finish(push({"test_empty.py": test}))
    client.force_login(owner)

    assert (fresh(first).verdict, second.verdict) == ("not_tested", "passed")
    for run, executed, marks in ((first, 0, 2), (second, 2, 0)):
        assert f"Tests executed {executed} of 2 changed lines" in client.get(run.get_absolute_url()).text
        diff = client.get(f"{run.get_absolute_url()}files/?missed=1").text
        assert diff.count('aria-label="Not executed"') == marks
        assert len(assessed(run).test_gaps) == bool(marks)
