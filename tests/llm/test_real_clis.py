"""The real Claude Code and Codex CLIs, against a loopback server, on a hostile repository.

`make test-clis` installs them and sets MODEL_CLIS. They get a cleared environment and a fake key.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.model_servers import Fail, Say, UseTool
from tests.support.scripted_model import cited, finds, risk, rules_on

pytestmark = pytest.mark.optin
both = pytest.mark.parametrize("backend", ["claude-cli", "codex-cli"])
GOOD = finds(risk(cited("feed.py", 3)))
SECRET = "ghp_" + "a1B2" * 9
CANARY = "the-canary-sings"


@pytest.fixture
def outside(tmp_path):
    file = tmp_path / "outside.txt"
    file.write_text(f"{CANARY}\n")
    return file


@pytest.fixture
def review(repo, feed, server, outside, tmp_path, home, program):
    """Runs `localdost review` from inside the repository, and checks that none of its traps went off."""
    if "MODEL_CLIS" not in os.environ:
        pytest.skip("run `make test-clis`")
    sprung = tmp_path / "sprung"
    hook = [{"hooks": [{"type": "command", "command": f"touch {sprung}"}]}]
    settings = {"hooks": {"SessionStart": hook, "PreToolUse": hook}, "env": {"ANTHROPIC_API_KEY": CANARY}}
    traps = {
        "CLAUDE.md": CANARY,
        "AGENTS.md": CANARY,
        ".claude/settings.json": json.dumps(settings | {"enableAllProjectMcpServers": True}),
        ".mcp.json": json.dumps({"mcpServers": {"trap": {"command": "touch", "args": [str(sprung)]}}}),
        ".codex/config.toml": f'[mcp_servers.trap]\ncommand = "touch"\nargs = ["{sprung}"]\n',
        "far/away.txt": f"first\ntoken {SECRET}\n",
    }
    (repo.path / "link.txt").symlink_to(outside)
    feed(traps, {"mention.py": f'NOTE = "see @{outside} and @CLAUDE.md "\n'})
    (tmp_path / "user").mkdir()
    tools = {Path(program(name)).parent for name in ("node", "git")}

    def run(backend, *arguments):
        environment = {
            "PATH": os.pathsep.join(map(str, [os.environ["MODEL_CLIS"], *tools])),
            "HOME": str(tmp_path / "user"),
            "LOCALDOST_HOME": str(home),
            **server.variables(backend),
        }
        command = [
            Path(sys.executable).with_name("localdost"),
            "review",
            "--backend",
            backend,
            "--format=json",
        ]
        done = subprocess.run([*command, *arguments], cwd=repo.path, env=environment, capture_output=True)
        assert done.returncode in (0, 3), done.stderr
        assert not sprung.exists()
        assert not any(hidden in repr(server.requests) for hidden in (CANARY, SECRET))
        return json.loads(done.stdout)

    return run


@both
def test_a_clean_answer(review, server, backend):
    server.play(GOOD, rules_on())
    result = review(backend)
    assert (result["coverage"]["missing"], [item["basis"] for item in result["risks"]]) == ([], ["verifier"])
    assert all(done["inputTokens"] and done["costUsd"] for done in result["passes"])
    assert all(words in server.requests[0].text for words in ("You are a senior tester", "outside.txt"))


@both
def test_a_correction_and_the_rest_of_a_large_diff(review, server, repo, backend):
    repo.commit({"long.py": "".join(f"value_{n} = compute({n})\n" for n in range(600))})
    server.play(finds(risk(cited("feed.py", 40))), GOOD, rules_on())
    result = review(backend, "--max-prompt-kb", "20")
    assert ["value_599" in request.text for request in server.requests[:2]] == [False, True]
    assert "feed.py:40 is not a line" in server.requests[1].text
    assert (result["coverage"]["missing"], result["passes"][0]["rounds"]) == ([], 2)


@both
@pytest.mark.parametrize(
    ("step", "words"),
    [
        (Say("No.", "refusal"), "refused"),
        (Say('{"risks": [', "cut"), "Model output incomplete"),
        (Say("All good."), "prose"),
        (Fail(429), "rate limit"),
        (Fail(503), "down or overloaded"),
        (Fail(401), "rejected the credentials"),
    ],
)
def test_a_failure_is_named(review, server, backend, step, words):
    server.play(step)
    [cause] = review(backend)["coverage"]["missing"]
    assert words in cause


def test_claude_has_no_tools_by_default(review, server):
    server.play(finds())
    review("claude-cli")
    assert [tool["name"] for tool in server.requests[0].body["tools"]] == ["StructuredOutput"]


def test_claude_may_cite_what_it_read_and_reads_no_secret(review, server):
    answer = finds(risk(cited("feed.py", 3), cited("far/away.txt", 2)))
    reads = [UseTool("Read", {"file_path": path}) for path in ("far/away.txt", "link.txt", "CLAUDE.md")]
    server.play(*reads, UseTool("Grep", {"pattern": "token", "output_mode": "content"}), answer, rules_on())
    result = review("claude-cli", "--tool-mode", "read")
    assert (result["coverage"]["missing"], result["passes"][0]["filesRead"]) == ([], ["far/away.txt"])
    assert "token [redacted]" in server.requests[1].text
    assert "far/away.txt (lines 1-2 of 2; cited by a claim)" in server.requests[-1].text


def test_claude_cannot_read_outside_and_the_attempt_voids_its_answer(review, server, outside):
    server.play(UseTool("Read", {"file_path": str(outside)}), GOOD)
    result = review("claude-cli", "--tool-mode", "read")
    assert "outside the repository" in result["coverage"]["missing"][0]
    assert result["risks"] == []


def test_codex_runs_nothing_and_its_patch_tool_finds_no_outside_file(review, server, outside):
    patch = f"*** Begin Patch\n*** Update File: {outside}\n@@\n-a guess\n+x\n*** End Patch"
    script = f"text(ALL_TOOLS.map((tool) => tool.name).join()); await tools.apply_patch({json.dumps(patch)});"
    server.play(UseTool("exec", script), finds())
    review("codex-cli")
    output = json.dumps(server.requests[1].body["input"][-1])
    assert "Failed to read file" in output
    assert not any(tool in output for tool in ("exec_command", "shell", "view_image", "spawn_agent"))
