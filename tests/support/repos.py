"""Real git repositories for tests."""

import os
import subprocess
from pathlib import Path
from textwrap import dedent

from reviews.repos.git import Git
from reviews.repos.ranges import change_between, resolve

IDENTITY = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in (("NAME", "localdost tests"), ("EMAIL", "tests@localhost"))
}


class Repo:
    def __init__(self, path):
        self.path = Path(path)
        self.path.mkdir(parents=True, exist_ok=True)
        self.git("init", "-q", "-b", "main", "--template=")

    def git(self, *args):
        done = subprocess.run(
            ["git", "-C", self.path, *args], env=os.environ | IDENTITY, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def write(self, files):
        """Text is dedented and loses a leading newline; bytes are written as they are; None deletes."""
        for name, content in files.items():
            file = self.path / name
            if content is None:
                file.unlink()
                continue
            file.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, str):
                content = dedent(content).removeprefix("\n").encode()
            file.write_bytes(content)

    def commit(self, files=None, message="Change"):
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def branch(self, name):
        self.git("checkout", "-q", "-B", name)

    def between(self, base, head, **text):
        git = Git(str(self.path))
        return change_between(git, resolve(git, base), resolve(git, head), **text)

    def change(self, before, after, **text):
        """Commits `before` on main and `after` on the branch `change`; returns the engine's Change."""
        base = self.commit(before, "Base")
        self.branch("change")
        return self.between(base, self.commit(after), **text)
