"""A pytest plugin that loads before Django does, so that no test meets a developer's data, keys or models."""

import atexit
import os
import shutil
import socket
import tempfile
from pathlib import Path

OUTSIDE = (
    *("LOCALDOST_", "ANTHROPIC_", "OPENAI_", "OLLAMA_", "CLAUDE_", "CODEX_", "GITHUB_", "GH_"),
    *("DATABASE_URL", "REDIS_URL", "FORCE_COLOR"),
)

for name in [name for name in os.environ if name.startswith(OUTSIDE)]:
    del os.environ[name]

home = tempfile.mkdtemp(prefix="localdost-tests-")
atexit.register(shutil.rmtree, home, ignore_errors=True)
os.environ.update(LOCALDOST_HOME=home, GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1")
os.environ["LOCALDOST_DOWNLOADS"] = "off"

# In place of each backend's default address: a port that we hold and never listen on.
closed_port = socket.socket()
closed_port.bind(("127.0.0.1", 0))
atexit.register(closed_port.close)
nowhere = f"http://127.0.0.1:{closed_port.getsockname()[1]}"
os.environ.update(ANTHROPIC_BASE_URL=nowhere, OPENAI_BASE_URL=f"{nowhere}/v1", OLLAMA_HOST=nowhere)

stand_ins = tempfile.mkdtemp(prefix="localdost-tests-")
atexit.register(shutil.rmtree, stand_ins, ignore_errors=True)
for client in (Path(stand_ins, name) for name in ("claude", "codex")):
    client.write_text("#!/bin/sh\necho 'Tests start no installed model client.' >&2\nexit 1\n")
    client.chmod(0o755)
os.environ["PATH"] = os.pathsep.join([stand_ins, os.environ["PATH"]])
