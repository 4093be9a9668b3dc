import json

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviews.engine.passes.answers import ReviewAnswer, VerifierAnswer
from reviews.engine.passes.budget import Budget
from reviews.engine.passes.conversation import ModelSession, Question, Validated, ask_model
from reviews.engine.passes.model import ModelError, Reply, Usage
from reviews.engine.passes.prompt_text import tagged
from reviews.engine.passes.structured_output import (
    AnswerSchema,
    UnreadableReply,
    extract_json,
    portable_schema,
)
from reviews.llm.answers import AnswerFiles
from tests.support.scripted_model import ScriptedModel, cited, finds, risk

SECRET = "ghp_" + "a1B2" * 9


class Note(AnswerSchema):
    text: str
    items: list[int] = []


def ask(model, session=None, messages=("Write a note.",), aside=""):
    def check(note, received):
        return Validated(note, [f"Not {note.text}."] if "bad" in note.text else [], ["Be brief."])

    return ask_model(
        model, Question("System.", messages, Note, check, aside=aside), session or ModelSession()
    )


def test_fenced_json_after_a_sentence_keeps_a_code_fence_inside_a_string():
    text = 'Try this:\n```json\n{"a": 1}\n```\nand no more.'
    model = ScriptedModel(f"Here is my answer.\n\n```json\n{json.dumps({'text': text}, indent=2)}\n```")
    outcome = ask(model)
    assert (outcome.value.text, outcome.rounds) == (text, 1)


@pytest.mark.parametrize("flagged", [True, False])
def test_a_reply_cut_in_mid_array_is_retried_once_and_no_inner_object_is_taken(flagged):
    model = ScriptedModel(Reply('```json\n{"notes": [{"text": "inner"}, {"text": "ot', cut_off=flagged))
    outcome = ask(model)
    assert outcome.value is None
    assert outcome.failure.startswith("Model output incomplete")
    assert len(model.requests) == 2


def test_prose_gets_one_nudge():
    assert ask(ScriptedModel("Looks fine.", {"text": "ok"})).value.text == "ok"
    assert "prose" in ask(ScriptedModel("Looks fine.")).failure


def test_errors_go_back_numbered_and_at_most_twice():
    model = ScriptedModel({"text": "bad"})
    outcome = ask(model)
    assert (outcome.rounds, outcome.errors) == (3, ["Not bad."])
    assert "1. Not bad.\n2. Be brief." in model.prompts[1]
    assert [turn.role for turn in model.requests[2].turns] == ["user", "assistant"] * 2 + ["user"]


def test_a_wrong_shape_names_the_field():
    model = ScriptedModel({"text": "ok", "items": ["x"]})
    assert "wrong shape" in ask(model).failure
    assert "items.0" in model.prompts[1]


@pytest.mark.parametrize("reply", ["{}", " { }\n", "```json\n{}\n```"])
def test_an_empty_object_is_whole_but_of_the_wrong_shape(reply):
    model = ScriptedModel(reply)
    assert "wrong shape" in ask(model).failure
    assert "text: Field required" in model.prompts[1]
    assert "prose" in ask(ScriptedModel("It returns {} now.")).failure


def test_an_outage_in_a_correction_round_keeps_the_answer_before_it():
    outcome = ask(ScriptedModel({"text": "bad"}, ModelError("It is down.", Usage(5, 5, 1.0))))
    assert (outcome.value.text, outcome.failure, outcome.usage.cost_usd) == ("bad", "It is down.", 1.0)


def test_no_round_carries_a_secret():
    model = ScriptedModel({"text": f"bad {SECRET}"}, {"text": "ok"})
    ask(model, messages=[f"First {SECRET}", f"Second {SECRET}"], aside=f"Aside {SECRET}")
    assert len(model.requests) == 2
    assert SECRET not in repr(model.requests)


def test_the_same_question_is_paid_for_once_whatever_its_aside():
    model = ScriptedModel({"text": "bad"}, {"text": "ok"}, price=(1, 1))
    first = ask(model, ModelSession(answers=AnswerFiles()), aside="Earlier.")
    again = ask(model, ModelSession(Budget(0), AnswerFiles()), aside="Later.")
    assert (len(model.requests), again.value, again.usage.cost_usd) == (2, first.value, 0)
    ask(model, ModelSession(answers=AnswerFiles()), messages=["Another question."])
    assert len(model.requests) == 3


def test_a_failed_last_answer_is_asked_for_again():
    ask(ScriptedModel({"text": "bad"}), ModelSession(answers=AnswerFiles()))
    model = ScriptedModel({"text": "ok"})
    assert ask(model, ModelSession(answers=AnswerFiles())).value.text == "ok"
    assert len(model.requests) == 1


def test_the_ceiling_limits_the_answer_and_then_stops_the_next_call():
    model = ScriptedModel(Reply('{"text": "bad"}', Usage(10, 2000, 0.04)), price=(1, 10))
    outcome = ask(model, ModelSession(Budget(0.05)))
    assert [request.max_output_tokens for request in model.requests] == [pytest.approx(5000, abs=5)]
    assert "cost ceiling" in outcome.failure


def test_a_free_model_is_not_stopped_by_a_ceiling():
    assert ask(ScriptedModel({"text": "ok"}), ModelSession(Budget(0))).value


JSON = st.recursive(
    st.text(), lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=8
)
OBJECTS = st.dictionaries(st.text(), JSON, min_size=1)


@given(OBJECTS, st.sampled_from(["{}", "Sure, for {name}: {}", "```json\n{}\n```\nDone."]))
def test_an_object_is_found_whole(value, wrapping):
    assert extract_json(wrapping.replace("{}", json.dumps(value))) == value


@given(OBJECTS, st.data())
def test_no_prefix_of_an_object_is_an_answer(value, data):
    text = json.dumps(value)
    with pytest.raises(UnreadableReply):
        extract_json(text[: data.draw(st.integers(0, len(text) - 1))])


TRICKS = ["<", "</", "< /", "untrusted", "UNTRUSTED", "owner-notes", ">", "\n", "\r", "\u200b", "\u2028", " "]


@given(st.lists(st.sampled_from(TRICKS) | st.text(max_size=2)).map("".join))
def test_text_cannot_leave_its_fence(text):
    inside = "".join(tagged("diff", text).split("\n", 1)[1].rsplit("\n", 1)[0].lower().split())
    assert not any(tag in inside for tag in ("</untrusted", "<untrusted", "<owner-notes", "\u200b"))


@pytest.mark.parametrize("schema", [ReviewAnswer, VerifierAnswer])
def test_schemas_use_only_what_every_backend_takes(schema):
    pending = [portable_schema(schema)]
    for node in pending:
        assert set(node) <= {"type", "enum", "items", "properties", "required", "additionalProperties"}
        if node["type"] == "object":
            assert (node["required"], node["additionalProperties"]) == (list(node["properties"]), False)
        pending += [*node.get("properties", {}).values(), *filter(None, [node.get("items")])]


def test_an_answer_fits_the_schema_and_capitals_are_forgiven():
    answer = finds(risk(cited("a.py", 1)))("")
    jsonschema.validate(answer, portable_schema(ReviewAnswer))
    answer["risks"][0] |= {"severity": "High", "lens": None}
    assert ReviewAnswer.model_validate(answer).risks[0].severity == "high"
