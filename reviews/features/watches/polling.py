"""Finding new commits in local folders and at git URLs."""

import logging
import time
from datetime import timedelta

from localdost.base.exclusive import exclusive
from reviews.engine.errors import InputError
from reviews.engine.redact import redact
from reviews.engine.wording import clip
from reviews.features.runs.repositories import fetched_repository
from reviews.features.runs.service import MAX_TITLE_LENGTH
from reviews.features.watches.merges import merges_since, release_branch_names
from reviews.jobs.heartbeat import error_line
from reviews.render.text import one_line
from reviews.repos.branches import Tip, list_branches
from reviews.repos.git import Git
from reviews.repos.mirror import verify_mirror_on_error
from watches.branches import observe_branches, observe_merges
from watches.health import back_off_if_failing, record_error, record_poll
from watches.models import Branch, Watch
from watches.signals import poll_due

BACKOFF_FACTOR = 5  # after a poll that failed, in multiples of the time that it held its worker

logger = logging.getLogger(__name__)


def poll_unless_busy(watch_id: int) -> None:
    """A source that hangs must hold one worker, and not another each minute."""
    with exclusive(f"poll-{watch_id}", wait=False) as is_free:
        if is_free and (watch := Watch.objects.filter(pk=watch_id).first()):
            started = time.monotonic()
            poll(watch)
            back_off_if_failing(watch, timedelta(seconds=time.monotonic() - started) * BACKOFF_FACTOR)


def poll(watch: Watch) -> None:
    """Asks whoever knows the watch's source to look, and records how that went."""
    if watch.paused:
        return  # what a poll has seen is never news again
    try:
        poll_due.send(Watch, watch=watch)
    except InputError as error:
        record_error(watch, error_line(str(error)))
    except Exception as error:
        logger.exception("Watch %s could not be polled.", watch.pk)
        record_error(
            watch, f"localdost met an error of its own ({type(error).__name__}). See the worker's log."
        )
    else:
        record_poll(watch)


def poll_branches(watch: Watch) -> None:
    # A slower poll must not record its older view over a newer one.
    with exclusive(f"branches-{watch.pk}"), verify_mirror_on_error(watch.location):
        git = fetched_repository(watch)
        default, others = branches_in(git, watch)
        moved = watch.branches.filter(name=default.name).exclude(commit=default.commit).first()
        # A reset to an earlier commit brings nothing to review.
        if moved and not git.is_ancestor(default.commit, of=moved.commit):
            observe_merges(watch, default, merges_since(watch, git, moved.commit, default.commit, others))
        release_branch_names(watch, git, default.commit, others)
        observe_branches(watch, default, others)


def branches_in(git: Git, watch: Watch) -> tuple[Branch, list[Branch]]:
    """The default branch and the others, as unsaved rows."""
    default, others = list_branches(git, watch.base_branch, watch.default_branch)
    return _branch(default), [_branch(tip) for tip in others]


def _branch(tip: Tip) -> Branch:
    title = clip(one_line(redact(tip.title)), MAX_TITLE_LENGTH)
    return Branch(**tip._replace(title=title, author=one_line(tip.author))._asdict())
