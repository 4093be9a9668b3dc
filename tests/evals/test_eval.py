import json
from collections import Counter

import pytest

from reviews.engine.errors import InputError
from reviews.engine.schema import CodeRef, Risk
from reviews.evals.fixture import Expected, find_fixtures, open_fixture
from reviews.evals.run import Evaluation
from reviews.evals.scoring import median_metrics, metrics, score_risks
from reviews.llm.choice import choose_backend
from tests.support.model_servers import Fail, ModelServer
from tests.support.scripted_model import cited, finds, risk, rules_on

MANIFEST = "title: Trim\nexpected:\n  risks:\n    - {kind: validation, file: feed.py, lines: [2, 2]}\n"
BEFORE = "def newest(entries):\n    return entries\n" + "\n" * 9 + "LIMIT = 1\n"
AFTER = BEFORE.replace("return entries", "return entries[:-1]").replace("1\n", "2\n")
TRUE = risk(cited("feed.py", 2), kind="validation")
FALSE = risk(cited("feed.py", 12), id="r2", title="A false alarm")
REFUTED = {"status": "refuted", "evidence": [cited("feed.py", 1)]}


@pytest.fixture
def folder(tmp_path):
    def write(files=()):
        usual = {"fixture.yml": MANIFEST, "base/feed.py": BEFORE, "base/old.txt": "x", "head/feed.py": AFTER}
        for name, text in (usual | dict(files)).items():
            if text is not None:
                path = tmp_path / "mine" / "trim" / name
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(text.encode())
        return tmp_path / "mine"

    return write


@pytest.fixture
def server(monkeypatch):
    with ModelServer() as running:
        for name, value in running.variables("ollama").items():
            monkeypatch.setenv(name, value)
        yield running


def evaluate(folder, **settings):
    return Evaluation(choose_backend("ollama"), **settings).report(find_fixtures([folder]), lambda line: None)


def shown(kind, line):
    fields = {"title": "t", "severity": "high", "likelihood": "likely", "why": "", "user_impact": ""}
    return Risk(kind=kind, evidence=[CodeRef(file="a.py", line=line)], confidence=1, **fields)


@pytest.mark.parametrize(
    ("risks", "precision", "recall"),
    [
        ([("auth", 7), ("guard_removed", 17)], 1, 1),
        ([("auth", 12), ("auth", 8)], 1, 1),  # the first fits both, and must yield to the second
        ([("auth", 6), ("money", 10)], 0, 0),
        ([("auth", 8), ("auth", 9)], 0.5, 0.5),
        ([], None, 0),
    ],
)
def test_risks_match_one_to_one_by_place_and_family(risks, precision, recall):
    expected = Expected(risks=[{"kind": "auth", "file": "a.py", "lines": [n, n]} for n in (10, 14)])
    measured = metrics(score_risks(expected, [shown(*item) for item in risks]).counts)
    assert (measured["precision"], measured["recall"]) == (precision, recall)


def test_the_median_passes_over_a_run_with_nothing_to_measure():
    runs = [Counter(shown=4, matched=n) for n in (1, 4, 3)] + [Counter()]
    assert median_metrics(runs)["precision"] == 0.75


def test_the_verifier_is_measured_by_its_lift_and_its_loss(folder, server):
    both = finds(TRUE, FALSE)
    server.play(both, rules_on(r2=REFUTED), both, rules_on(r1=REFUTED), both, rules_on(r2=REFUTED))
    arm = evaluate(folder(), runs=3)["arms"]["pipeline"]
    assert [(run["verifierLift"], run["lostToVerifier"]) for run in arm["runs"]] == [
        (0.5, 0),
        (-0.5, 1),
        (0.5, 0),
    ]
    total = arm["total"]
    assert (total["precision"], total["precisionBeforeVerifier"], total["firstRoundPassRate"]) == (1, 0.5, 1)
    assert "missed validation at feed.py:2" in arm["fixtures"]["trim"]["misses"]


def test_the_control_gets_the_diff_and_one_sentence(folder, server):
    plain = {"title": "t", "file": "feed.py", "line": 12, "kind": "other", "severity": "high"}
    server.play(finds(), {"risks": [plain]})
    assert evaluate(folder(), control=True)["arms"]["control"]["total"]["precision"] == 0
    system, user = (message["content"] for message in server.requests[1].body["messages"])
    assert (system.count("."), "+    return entries[:-1]" in user, "Trim" in user) == (1, True, False)


@pytest.mark.parametrize(("second", "score"), [("aMuchBetter", 1), ("bMuchBetter", 0)])
def test_a_variant_is_judged_in_both_orders_so_a_taste_for_position_cancels(folder, server, second, score):
    none = dict.fromkeys(["aMuchBetter", "aBetter", "equal", "bBetter", "bMuchBetter"], 0) | {
        "difference": "x"
    }
    server.play(finds(), finds(TRUE), rules_on(), none | {"bMuchBetter": 100}, none | {second: 100})
    report = evaluate(folder(), variant={"reviewer": "Another prompt."})
    assert (report["comparison"]["score"], report["arms"]["variant"]["total"]["recall"]) == (score, 1)
    assert server.requests[1].body["messages"][0]["content"] == "Another prompt."
    assert [TRUE["title"] in seen.text.split("## Report B")[1] for seen in server.requests[3:]] == [
        True,
        False,
    ]


def test_a_whole_head_and_an_overlay_give_the_same_commit(folder, tmp_path):
    with open_fixture(*find_fixtures([folder()])) as whole:
        assert [(path.path, path.status) for path in whole.paths] == [
            ("feed.py", "modified"),
            ("old.txt", "removed"),
        ]
    (tmp_path / "mine/trim/head").rename(tmp_path / "mine/trim/changes")
    saved_on_windows = "\ufeff" + (MANIFEST + "removed: old.txt\n").replace("\n", "\r\n")
    folder({"fixture.yml": saved_on_windows, "head/feed.py": None, "base/__pycache__/feed.pyc": "x"})
    with open_fixture(*find_fixtures([tmp_path / "mine/trim"])) as overlay:
        assert overlay.head.commit == whole.head.commit


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"fixture.yml": None}, "no fixture.yml"),
        ({"head/feed.py": None}, "needs either head/"),
        ({"fixture.yml": MANIFEST.replace("risks", "risk")}, "line 3: unknown key 'risk'"),
        ({"fixture.yml": MANIFEST.replace("feed.py", "fed.py")}, "fed.py, which is in neither tree"),
        ({"fixture.yml": MANIFEST + "removed: ../fixture.yml", "head/feed.py": None}, "no file of the base"),
    ],
)
def test_a_broken_fixture_is_named_before_any_call(folder, server, files, words):
    with pytest.raises(InputError, match=words):
        evaluate(folder(files))
    assert server.requests == []


def test_the_command_exits_3_when_a_review_was_incomplete(localdost, folder, server, tmp_path):
    server.play(Fail(401))
    done = localdost("eval", folder(), "--backend", "ollama", cwd=tmp_path)
    assert (done.returncode, "rejected the credentials" in done.stdout) == (3, True)


def test_the_rules_raise_no_risk_on_a_negative_control(localdost, tmp_path):
    controls = [fixture.name for fixture in find_fixtures([]) if fixture.expected.negative_control]
    done = localdost("eval", *(f"--only={name}" for name in controls), cwd=tmp_path)
    fixtures = json.loads((tmp_path / "localdost-eval.json").read_text())["arms"]["pipeline"]["fixtures"]
    assert (done.returncode, len(controls)) == (0, 3)
    assert [fixtures[name]["reviews"][0]["risks"] for name in controls] == [[]] * 3


@pytest.mark.slow
def test_the_reviewer_is_shown_every_line_that_a_bundled_fixture_expects(server):
    for fixture in find_fixtures([]):
        server.play(finds())
        server.requests.clear()
        report = Evaluation(choose_backend("ollama")).report([fixture], lambda line: None)
        assert report["arms"]["pipeline"]["total"]["complete"] == 1, fixture.name
        for expected in fixture.expected.risks:
            for path in {expected.file, *expected.also_cites} - {"PR_BODY"}:
                assert f"### {path} (" in server.requests[0].text, fixture.name
