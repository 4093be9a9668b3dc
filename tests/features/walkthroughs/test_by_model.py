import json
import os
import sys
from pathlib import Path

import pytest

from reviews.engine.walkthrough import guide_by_model
from reviews.pipeline.guide import NoWalkthrough
from tests.support.scripted_model import ScriptedModel, cited
from tests.support.walkthroughs import (
    AFTER,
    BEFORE,
    FIRST,
    GOOD_GUIDE,
    GOOD_TOUR,
    SECOND,
    chapter,
    guide,
    numbered,
    tour,
    written,
)

CLIENT = """#!{python}
import json, pathlib, sys
if "--help" in sys.argv or "status" in sys.argv:
    sys.exit(print("--restricted"))
told = sys.stdin.read()
answer = json.dumps({good!r} if "No chapter holds" in told else {bad!r})
print(json.dumps({{"type": "result", "is_error": False, "result": answer}}))
print(json.dumps({{"type": "item.completed", "item": {{"type": "agent_message", "text": answer}}}}))
print(json.dumps({{"type": "turn.completed", "usage": {{}}}}))
"""
both = pytest.mark.parametrize("backend", ["claude-cli", "codex-cli"])


def test_a_model_may_divide_a_file_and_scripts_add_the_lockfile(change):
    model = ScriptedModel(GOOD_GUIDE)
    made = written(change, model=model)
    assert [[str(anchor) for anchor in each.anchors] for each in made.chapters] == [
        ["cart.py:1-2", "rates.py:5"],
        ["rates.py:60", "README.md:1"],
        ["package-lock.json:1"],
    ]
    assert (made.title, made.backend, len(model.requests)) == ("Back orders", "scripted", 1)


@pytest.mark.parametrize(
    ("kind", "answer", "complaint"),
    [
        ("guide", guide(FIRST, SECOND, chapter(cited("made/up.py", 3))), "made/up.py is not a changed file"),
        (
            "guide",
            guide(FIRST, SECOND, chapter(cited("rates.py", 30, 40))),
            "nothing changed at rates.py:30-40",
        ),
        ("guide", guide(FIRST, chapter(cited("README.md", 0))), "No chapter holds rates.py:60"),
        ("guide", guide(FIRST, SECOND, chapter(cited("rates.py", 0))), "rates.py:5 is in chapters 1 and 3"),
        ("guide", guide(), "There are no chapters"),
        ("guide", guide(FIRST, SECOND | {"explanation": " "}), "explanation of chapter 2 is empty"),
        ("tour", tour(cited("rates.py", 900)), "rates.py:900 is not a line that you were shown"),
        ("tour", tour(cited("rates.py", 30, 33)), "nothing changed at rates.py:30-33"),
        ("tour", tour(), "Stop 1 has no anchor"),
        ("tour", GOOD_TOUR | {"stops": []}, "There are 0 stops"),
    ],
)
def test_a_faulty_answer_is_corrected_or_fails(change, kind, answer, complaint):
    mends = ScriptedModel(answer, GOOD_GUIDE if kind == "guide" else GOOD_TOUR)
    assert written(change, kind, mends).title == "Back orders"
    assert complaint in mends.prompts[1]
    with pytest.raises(NoWalkthrough, match=complaint):
        written(change, kind, ScriptedModel(answer))


def test_a_stop_starts_at_its_first_changed_line(change):
    [stop] = written(change, "tour", ScriptedModel(GOOD_TOUR)).stops
    assert [(str(anchor), anchor.label) for anchor in stop.anchors] == [("rates.py:5-6", "The new rate")]


def test_too_many_chapters_are_sent_back(repo):
    change = repo.change({"a": "a\n"}, {f"m{n}.py": "x = 1\n" for n in range(11)})
    with pytest.raises(NoWalkthrough, match="There are 11 chapters"):
        written(change, model=ScriptedModel(guide(*(chapter(cited(f"m{n}.py", 0)) for n in range(11)))))


def test_what_the_model_could_not_take_in_is_placed_and_named(repo, monkeypatch):
    change = repo.change(BEFORE, AFTER | {"README.md": numbered(500)})
    monkeypatch.setattr(guide_by_model, "MAX_FILES_TO_PLACE", 2)
    made = written(change, model=ScriptedModel(GOOD_GUIDE), max_prompt_kb=4)
    assert [(each.title, each.files) for each in made.chapters][2] == ("Not sorted", ["README.md"])
    assert "did not see all of" in made.notes[0]


@both
def test_a_job_corrects_the_answer_of_each_client(run, launch, programs, backend):
    client = programs / backend.removesuffix("-cli")
    client.write_text(CLIENT.format(python=sys.executable, good=GOOD_GUIDE, bad=guide(FIRST)))
    client.chmod(0o755)
    job = launch(run, backend=backend, effort="low")
    assert (job.state, job.error, job.title) == ("done", "", "Back orders")
    assert "round 1: 1 failed check\n" in job.log


@pytest.mark.optin
@both
@pytest.mark.parametrize(
    ("options", "bad", "good"), [((), guide(FIRST), GOOD_GUIDE), (("--tour",), tour(), GOOD_TOUR)]
)
def test_the_real_clients(change, repo, server, localdost, program, tmp_path, backend, options, bad, good):
    if "MODEL_CLIS" not in os.environ:
        pytest.skip("run `make test-clis`")
    tools = [str(Path(program(name)).parent) for name in ("node", "git")]
    (tmp_path / "user").mkdir()
    environment = {
        "PATH": os.pathsep.join([os.environ["MODEL_CLIS"], *tools]),
        "HOME": str(tmp_path / "user"),
    }
    server.play(bad, good)
    arguments = ("guide", *options, "--backend", backend, "--format=json")
    done = localdost(*arguments, cwd=repo.path, env=environment | server.variables(backend))
    assert json.loads(done.stdout or "{}").get("title") == "Back orders", done.stderr
    assert "A script checked your answer" in server.requests[-1].text
