"""The Codex CLI, in an empty folder and with no way to read another."""

import json
import os
import re
import shutil
from pathlib import Path
from typing import Any

from reviews.engine.passes.model import ModelError, Reply, Request
from reviews.llm import failures
from reviews.llm.backends.base import BackendModel
from reviews.llm.choice import ModelOptions, Readiness
from reviews.llm.process import STATUS_SECONDS, allowed_environment, run_client, transcript
from reviews.repos.scratch import scratch_folder

VARIABLES = ("OPENAI_API_KEY", "CODEX_API_KEY", "CODEX_HOME", "CODEX_CA_CERTIFICATE")
FLAGS = ("exec", "--json", "--ephemeral", "--ignore-user-config", "--ignore-rules", "--skip-git-repo-check")
FEATURES_OFF = (
    *("shell_tool", "unified_exec", "shell_snapshot", "view_image", "image_generation", "browser_use"),
    *("computer_use", "apps", "plugins", "hooks", "goals", "multi_agent", "sleep_tool", "tool_suggest"),
    *("daemon_auto_start", "unbounded_connection_retries"),
)
SETTINGS = (
    'approval_policy="never"',
    'web_search="disabled"',
    "project_doc_max_bytes=0",
    "agents.enabled=false",
    "analytics.enabled=false",
    "skills.include_instructions=false",
    # The patch tool cannot be turned off, and under `--sandbox read-only` its errors tell whether any file
    # holds a given line. This profile hides all but the system's programs and libraries from it.
    'default_permissions="review"',
    'permissions.review.filesystem={":minimal"="read"}',
    *(f"features.{feature}=false" for feature in FEATURES_OFF),
)


def missing_setup(model: str) -> str:
    return "" if shutil.which("codex") else "Install the Codex CLI: npm install -g @openai/codex"


def readiness(model: str) -> Readiness:
    if not (os.environ.get("OPENAI_API_KEY") or os.environ.get("CODEX_API_KEY")):
        with scratch_folder() as folder:
            if run_client(["codex", "login", "status"], _environment(), folder, STATUS_SECONDS).status:
                return Readiness(False, "Set OPENAI_API_KEY, or run `codex login`.")
    return Readiness(True, f"Codex has credentials; the model is {model or 'its default'}.")


class CodexCli(BackendModel):
    backend = "codex-cli"
    default_model = "default"  # the client chooses

    def __init__(self, options: ModelOptions) -> None:
        super().__init__(options, os.environ.get("OPENAI_BASE_URL", "").strip())

    def ask(self, request: Request) -> Reply:
        with scratch_folder() as folder:
            command = self._command(request, Path(folder))
            done = run_client(command, _environment(), folder, self.seconds, transcript(request))
        text = ""
        for event in done.events():
            match event:
                case {"type": "item.completed", "item": {"type": "agent_message", "text": str(said)}}:
                    text = said
                case {"type": "turn.completed", "usage": dict(used)}:
                    return Reply(text, self.usage(used.get("input_tokens", 0), used.get("output_tokens", 0)))
                case {"type": "turn.failed", "error": {"message": str(said)}}:
                    return self._failed(said, request)
        raise done.crash("codex")

    def _command(self, request: Request, folder: Path) -> list[str]:
        schema, system = folder / "schema.json", folder / "system.md"
        schema.write_text(json.dumps(request.schema), "utf-8")
        system.write_text(request.system, "utf-8")
        settings = [
            *SETTINGS,
            f"model_instructions_file={_toml(str(system))}",
            f"model_reasoning_effort={_toml(self.options.effort or request.effort)}",
        ]
        if self.url:
            provider = {"name": "own", "base_url": self.url, "wire_api": "responses", "stream_max_retries": 0}
            provider["request_max_retries"] = len(failures.RETRY_PAUSES)
            if os.environ.get("OPENAI_API_KEY"):
                provider["env_key"] = "OPENAI_API_KEY"
            settings += ['model_provider="own"']
            settings += [f"model_providers.own.{key}={_toml(value)}" for key, value in provider.items()]
        return [
            *("codex", *FLAGS, "--output-schema", str(schema)),
            *([f"--model={self.name}"] if self.options.model else []),
            *(part for setting in settings for part in ("-c", setting)),
            "-",
        ]

    def _failed(self, said: str, request: Request) -> Reply:
        # Codex reports no usage for a failed turn, though the prompt was read.
        usage = self.usage(request.estimated_tokens, 0)
        if "max_output_tokens" in said:
            return Reply("", usage, cut_off=True)
        if "content_filter" in said:
            raise failures.refused(usage)
        if status := re.search(r"status:? (\d{3})\b", said):
            raise failures.status_error(int(status[1]), said, "OPENAI_API_KEY")
        if failures.TOO_LONG.search(said):
            raise failures.too_long()
        raise ModelError(f"Codex failed: {failures.quoted(said)}.")


def _environment() -> dict[str, str]:
    environment = allowed_environment(VARIABLES)
    if key := environment.get("OPENAI_API_KEY"):
        environment.setdefault("CODEX_API_KEY", key)  # the name that `codex exec` reads
    return environment


def _toml(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


connect = CodexCli
