"""A repository's branches, and which of them have commits that the default branch lacks."""

from datetime import UTC, datetime
from typing import NamedTuple

from reviews.engine.errors import InputError
from reviews.repos.git import Git
from reviews.repos.ranges import default_branch

LOCAL, ORIGIN = "refs/heads/", "refs/remotes/origin/"
FIELDS = "%(refname)%00%(objectname)%00%(committerdate:unix)%00%(authorname)%00%(contents:subject)"


class Tip(NamedTuple):
    name: str
    commit: str
    committed_at: datetime
    author: str
    title: str
    is_ahead: bool = False


def list_branches(git: Git) -> tuple[Tip, list[Tip]]:
    """The default branch, and the others."""
    default_ref = default_branch(git)
    name = default_ref.removeprefix(LOCAL).removeprefix(ORIGIN)
    tips = _tips(git, LOCAL, f"{ORIGIN}{name}")
    local, fetched = tips.pop(f"{LOCAL}{name}", None), tips.pop(f"{ORIGIN}{name}", None)
    # In a clone, either copy of the default branch may lag behind, and would make old work look new.
    if local and fetched and git.ask("merge-base", "--is-ancestor", fetched.commit, local.commit) is None:
        local = None
    default = local or fetched
    if not default:
        raise InputError(
            f"The default branch, {name}, has no commit. Run `git remote set-head origin --auto`."
        )
    ahead = _tips(git, f"--no-merged={default.commit}", LOCAL)
    return default, [tip._replace(is_ahead=ref in ahead) for ref, tip in tips.items()]


def describe_commit(git: Git, commit: str) -> tuple[str, str]:
    """Its author and the first line of its message."""
    line = git.run("rev-list", "-1", "--no-commit-header", "--format=%an%x00%s", commit)
    author, _, title = line.decode(errors="replace").strip().partition("\0")
    return author, title


def _tips(git: Git, *selection: str) -> dict[str, Tip]:
    listing = git.run("for-each-ref", f"--format={FIELDS}", *selection).decode(errors="replace")
    tips = {}
    for row in filter(None, listing.split("\n")):
        ref, commit, seconds, author, title = row.split("\0")[:5]
        moment = datetime.fromtimestamp(min(int(seconds or 0), 2**35), UTC)  # a commit may claim any date
        tips[ref] = Tip(ref.removeprefix(LOCAL).removeprefix(ORIGIN), commit, moment, author, title)
    return tips
