import pytest

from reviews.features.checklist.service import add_item, mark_tested
from reviews.features.tests.service import waits_for_approval
from reviews.models import Evidence, Run
from reviews.pipeline.posting import UNKNOWN_EDITOR
from reviews.render.comment import box_id
from tests.support.github.server import Answer
from tests.support.github.world import HARMLESS, RISKY

pytestmark = pytest.mark.slow


def results(world):
    return [(item.result, item.result_by) for item in world.review.manual_items]


@pytest.mark.parametrize("webhooks", [True, False])
def test_the_token_s_owner_can_tick_and_untick_and_our_own_edits_are_no_ticks(world, tester, webhooks):
    pull = world.connect("token", webhooks).reviewed()
    [comment] = pull.comments
    mark_tested(world.run, add_item(world.run, "Pay twice", tester), "passed", tester)
    world.settle()
    pull.tick(comment, "owner", "Must")
    world.settle()
    assert results(world) == [("passed", "owner" if webhooks else UNKNOWN_EDITOR), ("passed", "tester")]

    pull.tick(comment, "owner", "Should", ticked=False)
    world.settle()
    assert results(world)[1] == (None, None)
    assert Evidence.objects.filter(kind="tick").count() == 3


def test_a_tick_without_write_access_is_taken_back(world):
    pull = world.connect(webhooks=True).reviewed()
    pull.tick(pull.comments[0], "outsider")
    world.settle()

    assert not Evidence.objects.exists()
    assert "[x]" not in pull.comments[0].body


def test_our_update_keeps_a_tick_that_we_have_not_heard_of_and_learns_the_name_later(world, tester):
    pull = world.connect(webhooks=True).reviewed()
    pull.tick(pull.comments[0], "owner", "Must")
    mark_tested(world.run, add_item(world.run, "Pay twice", tester), "passed", tester)
    world.work()
    assert pull.comments[0].body.count("[x]") == 2
    assert results(world)[0] == ("passed", UNKNOWN_EDITOR)

    world.settle()
    assert results(world)[0] == ("passed", "owner")


@pytest.mark.parametrize("webhooks", [True, False])
def test_a_tick_between_our_read_and_our_write_comes_back(world, tester, webhooks):
    pull = world.connect(webhooks=webhooks).reviewed()
    world.github.intercept("PATCH", "/comments/", lambda: pull.tick(pull.comments[0], "owner", "Must"))
    mark_tested(world.run, add_item(world.run, "Pay twice", tester), "passed", tester)
    world.settle()

    assert pull.comments[0].body.count("[x]") == 2
    assert results(world)[0] == ("passed", "owner" if webhooks else UNKNOWN_EDITOR)


def test_where_the_history_is_hidden_such_a_tick_comes_back_by_its_webhook(world, tester):
    pull = world.connect(webhooks=True).reviewed()
    world.github.intercept("POST", "graphql", Answer(403), times=9)
    world.github.intercept("PATCH", "/comments/", lambda: pull.tick(pull.comments[0], "owner", "Must"))
    mark_tested(world.run, add_item(world.run, "Pay twice", tester), "passed", tester)
    world.settle()

    assert (pull.comments[0].body.count("[x]"), world.run.publication.message) == (2, None)


@pytest.mark.parametrize("webhooks", [True, False])
def test_a_tick_that_our_out_of_date_notice_overwrites_is_kept(world, webhooks):
    pull = world.connect("token", webhooks).reviewed()
    world.github.intercept("PATCH", "/comments/", lambda: pull.tick(pull.comments[0], "tester", "Must"))
    pull.push(HARMLESS)
    for _ in range(2):
        world.hear()
        world.work("chores")
    assert "Out of date" in pull.comments[0].body
    world.settle()

    assert results(world)[0] == ("passed", "tester" if webhooks else UNKNOWN_EDITOR)


def test_an_automated_test_takes_no_tick_from_an_older_comment_and_a_command_dismisses_it(world):
    pull = world.connect(webhooks=True).reviewed()
    [comment], [test] = pull.comments, world.review.automated_items
    comment.body += f"\n- [ ] run it <!-- qa:t:{box_id(test.key)} -->"
    pull.tick(comment, "owner", "run it")
    world.settle()
    assert (Evidence.objects.exists(), box_id(test.key) in comment.body) == (False, False)

    pull.say("tester", f"/localdost not a risk {test.id} it needs the till")
    world.settle()
    assert "_dismissed_ (tester): it needs the till" in comment.body


def test_a_dismissed_risk_loses_its_annotation(world):
    pull = world.connect().reviewed()
    world.github.intercept("POST", "/check-runs", Answer(502), after=True)
    pull.say("tester", "/localdost not a risk r1 the warehouse checks it")
    world.settle()
    world.wait_an_hour()

    checks = world.shop.checks_on(pull.head)
    assert [(check["status"], len(check["annotations"])) for check in checks] == [
        ("completed", 1),
        ("completed", 0),
    ]


def test_a_tick_on_the_earlier_report_does_not_vouch_for_the_new_push(world):
    pull = world.connect().reviewed()
    pull.push({"shop/cart.py": RISKY["shop/cart.py"] + "    return cart\n"})
    pull.tick(pull.comments[0], "tester", "Must")
    world.settle()

    assert world.review.what_to_test[0].retest


@pytest.mark.parametrize("webhooks", [True, False])
def test_commands_are_obeyed_once_and_only_from_writers(world, webhooks):
    pull = world.connect("app", webhooks).reviewed()
    pull.say("outsider", "/localdost not a risk r1 trust me")
    pull.say("outsider", "/localdost nonsense")
    pull.say("tester", "> /localdost review\n\nWhat does that do?")
    world.settle()
    assert (len(pull.comments), Run.objects.count(), world.review.risks[0].dismissed) == (4, 1, None)

    dismissal = pull.say("tester", "/LocalDost  not a risk R1: the checkout limits it\r\nThanks")
    again = pull.say("owner", "/localdost review")
    world.settle()
    pull.edit(again, "owner", "/localdost review\nplease")
    world.settle()
    assert world.review.risks[0].dismissed == "the checkout limits it"
    assert "#### Risks" not in pull.comments[0].body
    assert (dismissal.reactions, again.reactions, Run.objects.count()) == (["+1"], ["+1"], 2)


def test_a_command_that_cannot_be_obeyed_gets_one_answer(world):
    pull = world.connect("token").reviewed()
    answers = {
        "not a risk r9 because": "no risk r9",
        "not a risk r1": "Say why",
        "@everyone": "The commands are",
    }
    for words, answer in answers.items():
        command = pull.say("owner", f"/localdost {words}")
        world.settle()
        assert pull.comments[-2] is command
        assert answer in pull.comments[-1].body


def test_a_short_commit_id_approves_nothing_when_it_could_mean_another_commit(world):
    pull = world.connect(run_tests=True).reviewed(fork=True)
    pull.push(HARMLESS)
    world.settle()
    Run.objects.exclude(head_commit=pull.head).update(head_commit=pull.head[:7] + "0" * 33)
    pull.say("tester", f"/localdost run {pull.head[:7]}")
    world.settle()
    assert "could stand for another commit" in pull.comments[-1].body
    assert waits_for_approval(world.run)

    pull.say("tester", f"/localdost run {pull.head}")
    world.settle()
    assert not waits_for_approval(world.run)
    pull.push({"README.md": "Changed after the approval\n"})
    world.settle()
    assert waits_for_approval(world.run)
