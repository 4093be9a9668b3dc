"""A pytest plugin that loads before Django does, so that no test meets a developer's data or keys."""

import atexit
import os
import shutil
import tempfile

OUTSIDE = (
    *("LOCALDOST_", "ANTHROPIC_", "OPENAI_", "OLLAMA_", "CLAUDE_", "CODEX_", "GITHUB_", "GH_"),
    *("DATABASE_URL", "REDIS_URL", "FORCE_COLOR"),
)

for name in [name for name in os.environ if name.startswith(OUTSIDE)]:
    del os.environ[name]

home = tempfile.mkdtemp(prefix="localdost-tests-")
atexit.register(shutil.rmtree, home, ignore_errors=True)
os.environ.update(LOCALDOST_HOME=home, GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1")
