import psutil
import pytest

from reviews.repos.git import Git, GitError


def test_a_git_that_hangs_is_ended_with_its_helpers(repo, tmp_path):
    noted = tmp_path / "pid"
    alias = f"alias.hang=!echo $$ > '{noted}' && exec sleep 600"
    seconds = 0.2
    while not (noted.exists() and noted.read_text()):  # a busy machine may not get that far in time
        with pytest.raises(GitError, match="no answer"):
            Git(str(repo.path)).run("-c", alias, "hang", timeout=seconds)
        seconds *= 2
    assert ends(int(noted.read_text()))


def ends(pid):
    try:
        helper = psutil.Process(pid)
        for _ in range(300):
            if helper.status() == psutil.STATUS_ZOMBIE or psutil.wait_procs([helper], timeout=0.1)[0]:
                return True
    except psutil.NoSuchProcess:
        return True
    return False


def test_a_nul_in_a_revision_is_bad_input(repo):
    with pytest.raises(GitError, match="NUL"):
        Git(str(repo.path)).run("rev-parse", "a\0b")
