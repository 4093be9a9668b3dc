import pytest

from reviews.engine.setup.writing import parse_config
from tests.support.containers import no_container_engine  # noqa: F401
from tests.support.model_servers import ModelServer
from tests.support.setups import NEEDS_A_FOLDER, commit_project, mends

SITE = NEEDS_A_FOLDER | {
    "conftest.py": "",
    "test_more.py": "def test_c(): assert 1 == 2\n",
    "Procfile": "web: python -m http.server $PORT --bind 127.0.0.1\n",
}


def written(repo):
    return (repo.path / ".localdost/review.yml").read_text()


def test_print_and_no_try_run_nothing(repo, localdost):
    commit_project(repo, SITE)
    printed = localdost("init", "--print", cwd=repo.path)
    assert (printed.returncode, printed.stderr) == (0, "")
    assert "Tried" not in localdost("init", "--no-try", cwd=repo.path).stdout
    assert written(repo) == printed.stdout
    assert localdost("init", "--no-try", "--backend", "ollama", cwd=repo.path).returncode == 2


@pytest.mark.slow
def test_it_tries_the_default_branch_and_starts_the_app(repo, localdost):
    commit_project(repo, SITE)
    commit = repo.git("rev-parse", "HEAD")[:7]
    repo.branch("work")
    repo.commit({"test_more.py": "def test_c(): pass\n"})
    done = localdost("init", "--try", cwd=repo.path)
    assert f"Tried on main ({commit}):\n  pytest: 2 passed, 1 failed\n" in done.stdout
    assert "The app: started, and / answered 200" in done.stdout
    assert done.returncode == 0
    assert "http.server" in parse_config(written(repo)).app.command


@pytest.mark.slow
def test_a_failed_trial_gives_its_causes_and_still_writes_the_file(repo, localdost):
    commit_project(repo, NEEDS_A_FOLDER | {"Procfile": "web: python -m absent_server\n"})
    done = localdost("init", cwd=repo.path)
    assert done.returncode == 0
    assert "FileNotFoundError" in done.stdout
    assert parse_config(written(repo)).app is None
    assert "No module named absent_server" in written(repo)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "build", "status"), [([], [], 3), (["--accept-repair"], ["mkdir data"], 0)]
)
def test_a_repair_counts_only_once_it_is_accepted(repo, localdost, flags, build, status):
    commit_project(repo, NEEDS_A_FOLDER | {".env": "PLAIN=not for a model\n"})
    with ModelServer() as model:
        model.play(mends(build=["mkdir wrong"]), mends(build=["mkdir data"]))
        arguments = ("init", "--print", "--try", "--backend", "ollama", *flags)
        done = localdost(*arguments, cwd=repo.path, env=model.variables("ollama"), input="")
    assert "With this change 2 tests pass; without it, 0." in done.stderr
    assert (parse_config(done.stdout).suites[0].build, done.returncode) == (build, status)
    first, second = (str(request.body) for request in model.requests)
    assert "FileNotFoundError" in first
    assert "not for a model" not in first
    assert "mkdir wrong" in second
