import json
import shutil
from pathlib import Path

import pytest

from reviews.llm.choice import BackendChoice, open_model
from tests import isolation


@pytest.fixture
def doctor(localdost, server, tmp_path):
    def run(**variables):
        servers = {"OLLAMA_HOST": server.url, "PATH": str(tmp_path)}
        done = localdost("doctor", "--format", "json", env=servers | variables)
        checks = [check for check in json.loads(done.stdout) if check["topic"] == "Backends"]
        return done.returncode, {
            check["name"].split()[0]: (check["state"], check["detail"]) for check in checks
        }

    return run


def test_it_says_what_is_ready_and_how_to_fix_the_rest(doctor, server):
    _, checks = doctor(**server.variables("openai"), **server.variables("ollama"))
    assert [name for name, (state, _) in checks.items() if state == "ready"] == ["rules", "openai", "ollama"]
    assert checks["anthropic"] == ("off", "Set ANTHROPIC_API_KEY to use the anthropic backend.")
    assert all("npm install" in checks[name][1] for name in ("claude-cli", "codex-cli"))
    assert server.requests == []


def test_it_fails_when_the_backend_in_use_cannot_work(doctor):
    status, checks = doctor(LOCALDOST_LLM="ollama", LOCALDOST_MODEL="absent")
    assert (status, checks["ollama"][0]) == (1, "broken")
    assert "ollama pull absent" in checks["ollama"][1]


def test_a_mistyped_backend_is_a_finding(doctor):
    status, checks = doctor(LOCALDOST_LLM="antropic")
    assert status == 1
    assert "no backend named 'antropic'" in checks["settings"][1]


def test_a_test_that_sets_nothing_up_meets_no_installed_client_or_default_address():
    assert {Path(shutil.which(name)).parent for name in ("claude", "codex")} == {Path(isolation.stand_ins)}
    for name in ("anthropic", "openai", "ollama"):
        assert isolation.nowhere in open_model(BackendChoice(name)).identity
