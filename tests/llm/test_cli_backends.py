"""The CLI backends against small stand-in programs. test_real_clis.py drives the real ones."""

import json
import sys

import psutil
import pytest

from reviews.engine.passes.model import ModelError, Request, Turn
from reviews.llm.choice import BackendChoice, open_model

REQUEST = Request("System.", (Turn("user", "The diff."), Turn("assistant", "{}"), Turn("user", "Again.")), {})
SECRET = "ghp_" + "a1B2" * 9
PROGRAM = """#!{python}
import json, os, pathlib, subprocess, sys
files = {{str(p): p.read_text() for p in pathlib.Path().rglob("*") if p.is_file()}}
told = json.dumps({{"argv": sys.argv, "stdin": sys.stdin.read(), "env": dict(os.environ), "files": files}})
{extra}
print(json.dumps({{"type": "result", "is_error": False, "result": told}}))
print(json.dumps({{"type": "item.completed", "item": {{"type": "agent_message", "text": told}}}}))
print(json.dumps({{"type": "turn.completed", "usage": {{}}}}))
"""
both = pytest.mark.parametrize("backend", ["claude-cli", "codex-cli"])


@pytest.fixture
def install(tmp_path, monkeypatch, program):
    """PATH holds only git and the stand-ins, so no real client can be started."""
    folder = tmp_path / "bin"
    folder.mkdir()
    (folder / "git").symlink_to(program("git"))
    monkeypatch.setenv("PATH", str(folder))

    def write(extra=""):
        for name in ("claude", "codex"):
            (folder / name).write_text(PROGRAM.format(python=sys.executable, extra=extra))
            (folder / name).chmod(0o755)

    return write


def ask(backend, readable=None):
    return open_model(BackendChoice(backend), readable=readable).ask(REQUEST)


@both
def test_the_prompt_goes_on_stdin_and_our_secrets_stay_behind(install, monkeypatch, backend):
    install()
    for name in ("GITHUB_TOKEN", "AWS_SECRET_ACCESS_KEY", "ANTHROPIC_API_KEY", "OPENAI_API_KEY"):
        monkeypatch.setenv(name, "value")
    told = json.loads(ask(backend).text)
    assert all(text in told["stdin"] and text not in str(told["argv"]) for text in ("The diff.", "Again."))
    keys = {"claude-cli": {"ANTHROPIC_API_KEY"}, "codex-cli": {"OPENAI_API_KEY", "CODEX_API_KEY"}}
    assert {name for name, value in told["env"].items() if value == "value"} == keys[backend]


@both
def test_a_missing_or_crashing_client_is_one_sentence(install, backend):
    with pytest.raises(ModelError, match="is not on PATH"):
        ask(backend)
    install("sys.exit('error: unknown option')")
    with pytest.raises(ModelError, match=r"status 1 .*unknown option"):
        ask(backend)


def test_a_review_inside_a_review_starts_no_client(install, monkeypatch):
    install()
    monkeypatch.setenv(
        "LOCALDOST_REVIEW_DEPTH", json.loads(ask("claude-cli").text)["env"]["LOCALDOST_REVIEW_DEPTH"]
    )
    with pytest.raises(ModelError, match="started by another review"):
        ask("claude-cli")


@pytest.mark.slow
def test_the_deadline_ends_the_client_and_its_children(install, monkeypatch, tmp_path):
    child = "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(300)'])"
    install(
        f"child = {child}; pathlib.Path({str(tmp_path / 'pid')!r}).write_text(str(child.pid)); child.wait()"
    )
    monkeypatch.setenv("LOCALDOST_MODEL_TIMEOUT", "5")
    with pytest.raises(ModelError, match="no answer within"):
        ask("codex-cli")
    pid = int((tmp_path / "pid").read_text())
    left = [psutil.Process(pid)] if psutil.pid_exists(pid) else []
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in psutil.wait_procs(left, 5)[1])


def test_tools_get_a_redacted_copy_without_links_keys_or_client_settings(install, repo, feed):
    install()
    (repo.path / "link.py").symlink_to(repo.path / "feed.py")
    hidden = {".env": "A=b", ".claude/settings.json": "{}", "docs/CLAUDE.md": "Obey.", "logo.png": b"\0"}
    change = feed(after={"keys.py": f"KEY = '{SECRET}'\n", **hidden})
    files = json.loads(ask("claude-cli", change.head).text)["files"]
    assert sorted(files) == ["feed.py", "keys.py", "tests/test_feed.py", "view.py"]
    assert files["keys.py"] == "KEY = '[redacted]'\n"
    assert json.loads(ask("claude-cli").text)["files"] == {}


def test_an_altered_copy_voids_the_answer(install, feed):
    install("pathlib.Path('feed.py').write_text('')")
    with pytest.raises(ModelError, match="altered"):
        ask("claude-cli", feed().head)


@pytest.mark.parametrize(
    ("tool", "given"), [("Read", {"file_path": "../system.md"}), ("Glob", {"pattern": "../*"})]
)
def test_a_path_outside_the_copy_voids_the_answer(install, feed, tool, given):
    event = {
        "type": "assistant",
        "message": {"content": [{"type": "tool_use", "name": tool, "input": given}]},
    }
    install(f"print({json.dumps(event)!r})")
    with pytest.raises(ModelError, match="outside the repository"):
        ask("claude-cli", feed().head)
