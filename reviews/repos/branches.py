"""A repository's branches, and which of them have commits that the default branch lacks."""

from datetime import UTC, datetime
from typing import NamedTuple

from reviews.engine.errors import InputError
from reviews.repos.git import Git, GitError
from reviews.repos.ranges import default_branch

LOCAL, ORIGIN = "refs/heads/", "refs/remotes/origin/"
FIELDS = "%(refname)%00%(objectname)%00%(committerdate:unix)%00%(authorname)%00%(contents:subject)"
MAX_BRANCHES_NAMED = 8


class NoBase(InputError):
    """A person has to name the base branch."""


class Tip(NamedTuple):
    name: str
    commit: str
    committed_at: datetime
    author: str
    title: str
    is_ahead: bool = False


def list_branches(git: Git, chosen: str = "", earlier: str = "") -> tuple[Tip, list[Tip]]:
    """The base branch, and the others. With none chosen it is the default one, or else the earlier base."""
    name = chosen or _default_name(git) or earlier
    tips = _tips(git, LOCAL, f"{ORIGIN}{name}")
    local, fetched = tips.pop(f"{LOCAL}{name}", None), tips.pop(f"{ORIGIN}{name}", None)
    # In a clone, either copy of the default branch may lag behind, and would make old work look new.
    if local and fetched and not git.is_ancestor(fetched.commit, of=local.commit):
        local = None
    default = local or fetched
    if not default:
        raise _no_base(git, name)
    ahead = _tips(git, f"--no-merged={default.commit}", LOCAL)
    return default, [tip._replace(is_ahead=ref in ahead) for ref, tip in tips.items()]


def _default_name(git: Git) -> str:
    try:
        return default_branch(git).removeprefix(LOCAL).removeprefix(ORIGIN)
    except GitError:
        raise
    except InputError:
        return ""


def _no_base(git: Git, name: str) -> InputError:
    newest_first = _tips(git, "--sort=-committerdate", LOCAL, ORIGIN).values()
    names = list(dict.fromkeys(tip.name for tip in newest_first if tip.name != "HEAD"))
    if not names:
        return InputError("This repository has no branch with a commit. Commit something first.")
    cause = (
        f"There is no branch named {name}" if name else "Nothing says which branch changes are merged into"
    )
    return NoBase(f"{cause}. Name the base branch, such as one of: {', '.join(names[:MAX_BRANCHES_NAMED])}.")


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
