"""The real SDKs against a loopback server."""

import json
import subprocess
import sys

import pytest

from reviews.engine.errors import InputError
from reviews.engine.options import ReviewOptions
from reviews.engine.passes.model import ModelError, Request, Turn
from reviews.llm.choice import BackendChoice, choose_backend, open_model
from reviews.pipeline.reading import build_reader
from reviews.pipeline.review import conclude
from tests.support.model_servers import (
    DROP,
    FAKE_KEY,
    FLOOD,
    HANG,
    TRICKLE,
    TRICKLE_HEADERS,
    Fail,
    Raw,
    Say,
    event_stream,
    message_start,
)
from tests.support.reviews import analysis_of, review_of
from tests.support.scripted_model import cited, finds, risk, rules_on

GOOD = finds(risk(cited("feed.py", 3)))
REQUEST = Request("System.", (Turn("user", "Hello."),), {"type": "object"})
every_backend = pytest.mark.parametrize("backend", ["anthropic", "openai", "ollama"])


@pytest.fixture
def choice(backend, server, monkeypatch):
    for name, value in server.variables(backend).items():
        monkeypatch.setenv(name, value)
    return choose_backend(backend)


def review_with(choice, change, **settings):
    options = ReviewOptions(**settings)
    return conclude(analysis_of(change), options, build_reader(choice, options))


@every_backend
def test_a_clean_answer_is_verified_and_not_paid_for_twice(backend, choice, server, feed):
    server.play(GOOD, rules_on())
    change = feed()
    review = review_with(choice._replace(verify_model="checker"), change)
    assert ([item.basis for item in review.risks], review.coverage.status) == (["verifier"], "complete")
    assert [(done.backend, done.output_tokens) for done in review.passes] == [(backend, 100)] * 2
    assert server.requests[1].body["model"] == "checker"
    assert review_with(choice._replace(verify_model="checker"), change).risks == review.risks
    assert len(server.requests) == 2


@every_backend
def test_a_correction_and_the_rest_of_a_large_diff_share_a_round(choice, server, feed):
    server.play(finds(risk(cited("feed.py", 40))), GOOD, rules_on())
    change = feed(after={"long.py": "".join(f"value_{n} = compute({n})\n" for n in range(600))})
    review = review_with(choice, change, max_prompt_kb=20)
    first, second, _ = (request.text for request in server.requests)
    assert ("value_599" in first, "value_599" in second) == (False, True)
    assert "1. risk r1: feed.py:40 is not a line" in second
    assert (len(review.risks), review.passes[0].rounds, review.coverage.status) == (1, 2, "complete")


FAILURES = {
    "refusal": (Say("No.", "refusal"), "refused", 1),
    "cut off": (Say('{"risks": [', "cut"), "Model output incomplete", 2),
    "prose": (Say("All good."), "prose", 2),
    "rate limit": (Fail(429), "rate limit", 3),
    "long wait": (Fail(429, headers={"retry-after": "86400"}), "rate limit", 1),
    "outage": (Fail(503), "down or overloaded", 3),
    "dropped": (DROP, "dropped the connection", 3),
    "bad key": (Fail(401, f"Bad key {FAKE_KEY}"), "rejected the credentials", 1),
    "bad request": (Fail(400, f"Odd field, for {FAKE_KEY}"), "Odd field", 1),
    "unknown model": (Fail(404), "does not know that model", 1),
    "too long": (Fail(400, "the request exceeds the available context size"), "maxPromptKb", 1),
}


@every_backend
def test_each_failure_leaves_the_rules_review_and_one_sentence(backend, choice, server, feed, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", FAKE_KEY)
    change = feed()
    analysis, rules = analysis_of(change), review_of(change)
    for name, (step, words, calls) in FAILURES.items():
        if (backend, name) == ("ollama", "refusal"):
            continue  # its API has no such outcome
        server.play(step)
        server.requests.clear()
        review = conclude(analysis, ReviewOptions(), build_reader(choice, ReviewOptions()))
        [cause] = review.coverage.missing
        assert (words in cause, len(server.requests)) == (True, calls), (name, cause)
        assert (review.summary, list(review.claims())) == (rules.summary, list(rules.claims()))
        assert FAKE_KEY not in review.model_dump_json()


@every_backend
def test_a_passing_outage_is_retried(choice, server):
    server.play(Fail(529), "Hi.")
    assert open_model(choice).ask(REQUEST).text == "Hi."


@every_backend
@pytest.mark.parametrize("page", [Raw("<html>Sign in</html>"), Raw('{"choices": []}', "application/json")])
def test_another_kind_of_server_is_a_failure_not_a_crash(choice, server, page):
    server.play(page)
    with pytest.raises(ModelError):
        open_model(choice).ask(REQUEST)


@pytest.mark.slow
@every_backend
def test_a_silent_server_meets_the_deadline(choice, server, monkeypatch):
    monkeypatch.setenv("LOCALDOST_MODEL_TIMEOUT", "1")
    server.play(HANG)
    with pytest.raises(ModelError, match="no answer within 1 second"):
        open_model(choice).ask(REQUEST)


@pytest.mark.slow
@every_backend
@pytest.mark.parametrize("step", [TRICKLE, TRICKLE_HEADERS], ids=["body", "headers"])
def test_a_server_that_trickles_meets_the_deadline_and_is_hung_up_on(choice, server, monkeypatch, step):
    monkeypatch.setenv("LOCALDOST_MODEL_TIMEOUT", "2")
    server.play(step)
    with pytest.raises(ModelError, match="no answer within 2 seconds"):
        open_model(choice).ask(REQUEST)
    assert not server.requests or server.hung_up.wait(30)


@every_backend
def test_a_response_without_end_is_cut_off(choice, server):
    server.play(FLOOD)
    with pytest.raises(ModelError, match="over 32 MB"):
        open_model(choice).ask(REQUEST)
    assert len(server.requests) == 1


@pytest.mark.parametrize("backend", ["ollama"])
@pytest.mark.parametrize("damage", [b"", b"\0\0\0", b'["half', b"[1, 2]"])
def test_a_damaged_kept_answer_is_asked_for_again(choice, server, feed, home, damage):
    server.play(GOOD)
    change = feed()
    first = review_with(choice, change, verify=False)
    [kept] = (home / "answers").iterdir()
    kept.write_bytes(damage)
    assert review_with(choice, change, verify=False).risks == first.risks
    assert len(server.requests) == 2


@pytest.mark.parametrize("backend", ["anthropic"])
def test_anthropic_streams_with_a_schema_effort_and_caching(choice, server):
    server.play(Say("Hi.", input_tokens=1000))
    reply = open_model(choice._replace(effort="max")).ask(REQUEST)
    body = server.requests[0].body
    assert body["stream"]
    assert body["output_config"] == {
        "format": {"type": "json_schema", "schema": REQUEST.schema},
        "effort": "max",
    }
    assert "cache_control" in body["system"][0]
    assert "cache_control" in body["messages"][-1]["content"][0]
    assert reply.usage.cost_usd == pytest.approx(0.006)


@pytest.mark.parametrize("backend", ["anthropic"])
@pytest.mark.parametrize(
    "end", [[], [{"type": "error", "error": {"type": "overloaded_error", "message": "x"}}]]
)
def test_anthropic_retries_a_stream_that_breaks(choice, server, end):
    server.play(event_stream(message_start(), *end), "Hi.")
    assert open_model(choice).ask(REQUEST).text == "Hi."


@pytest.mark.parametrize("backend", ["openai"])
def test_openai_notices_a_server_that_cut_the_prompt(choice, server):
    server.play(Say("{}", input_tokens=256))
    with pytest.raises(ModelError, match="read only 256 tokens"):
        open_model(choice).ask(REQUEST._replace(system="word " * 5000))
    assert server.requests[0].body["response_format"]["json_schema"]["strict"]


@pytest.mark.parametrize("backend", ["ollama"])
def test_ollama_is_told_not_to_cut_and_given_room(choice, server):
    server.play("{}")
    open_model(choice).ask(REQUEST._replace(system="word " * 30_000))
    body = server.requests[0].body
    assert (body["truncate"], body["format"]) == (False, REQUEST.schema)
    assert body["options"]["num_ctx"] > 50_000


def test_a_key_alone_sends_nothing(localdost, repo, feed, server):
    feed()
    keys = server.variables("anthropic") | server.variables("openai") | server.variables("ollama")
    done = localdost("review", "--format", "json", cwd=repo.path, env=keys)
    assert (done.returncode, json.loads(done.stdout)["passes"], server.requests) == (0, [], [])


def test_the_command_exits_3_and_says_what_is_missing(localdost, repo, feed):
    feed()
    done = localdost("review", cwd=repo.path, env={"LOCALDOST_LLM": "anthropic"})
    assert done.returncode == 3
    assert "ANTHROPIC_API_KEY" in done.stdout


def test_the_environment_gives_defaults_only_to_its_own_backend(monkeypatch):
    assert choose_backend() is None
    monkeypatch.setenv("LOCALDOST_LLM", " Ollama ")
    monkeypatch.setenv("LOCALDOST_MODEL", "tiny")
    assert choose_backend() == BackendChoice("ollama", "tiny")
    assert (choose_backend("anthropic"), choose_backend("rules")) == (BackendChoice("anthropic"), None)
    with pytest.raises(InputError, match="no backend named 'gpt'"):
        choose_backend("gpt")


@pytest.mark.parametrize("backend", ["openai"])
@pytest.mark.parametrize("name", ["LOCALDOST_MODEL_PRICE", "LOCALDOST_MODEL_TIMEOUT", "OPENAI_BASE_URL"])
def test_a_bad_setting_is_named(choice, monkeypatch, name):
    monkeypatch.setenv(name, "nan")
    with pytest.raises(InputError, match=name):
        open_model(choice)


def test_choosing_a_backend_imports_no_sdk():
    code = "import sys, reviews.pipeline.reading; sys.exit(bool({'anthropic', 'openai'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
