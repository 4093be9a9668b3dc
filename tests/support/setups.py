"""A project whose tests need a folder that nothing makes, and a model's answers about it."""

import sys

NEEDS_A_FOLDER = {
    "conftest.py": "import os\nos.listdir('data')\nassert 'SHOP_KEY' not in os.environ\n",
    "test_shop.py": "def test_a(): pass\ndef test_b(): pass\n",
    "requirements.txt": "pytest\n",
    ".gitignore": ".venv\n",
}


def commit_project(repo, files):
    """It borrows this environment, so that nothing is installed."""
    repo.commit(files)
    (repo.path / ".venv").symlink_to(sys.prefix)


def mends(**settings):
    empty = {key: [] for key in ("runtimes", "requirements", "setup", "build", "services", "prepare", "env")}
    return {"reason": "The tests need a folder.", "suites": [{"name": "pytest"} | empty | settings]}
