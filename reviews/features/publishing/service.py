"""Makes GitHub show a run as it stands now. Each call starts from what is there, so it is safe to repeat."""

import hashlib
import logging

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from localdost.base.hosts import is_loopback
from reviews.features.publishing.replies import pull_number
from reviews.features.publishing.ticks import take_overwritten_ticks, take_ticks
from reviews.features.runs.evidence import assessed
from reviews.features.runs.options import block_on
from reviews.features.tests.service import waits_for_approval
from reviews.models import Publication, Run, StickyComment
from reviews.pipeline.posting import check_of, files_url, find_comment, put_comment
from reviews.render import comment as render
from watches.connections import repository_of
from watches.forges.github.checks import Check, put_check_run, put_status
from watches.forges.github.errors import GitHubError, Unavailable
from watches.forges.github.records import Comment
from watches.forges.github.repository import Repository
from watches.models import GitHubConnection, GitHubLink, KnownPull

UNSURE = "unsure"  # in place of a check's digest

logger = logging.getLogger(__name__)


def publish(publication: Publication, link: GitHubLink, repository: Repository) -> None:
    """A refused comment does not hold back the check."""
    if not link.publish and not publication.is_pending:
        return  # it was turned off after this was asked for
    run = Run.objects.select_related("watch", "subject").get(pk=publication.pk)
    has_comment = link.publish and run.subject.kind == "pr" and run.subject.latest_run_id == run.pk
    try:
        rewritten = _publish_comment(run, link, repository) if has_comment else None
    except GitHubError as error:
        if not isinstance(error, Unavailable):
            _publish_check(publication, run, link, repository)
        raise
    _publish_check(publication, run, link, repository)
    Publication.objects.filter(pk=run.pk).update(published_at=timezone.now())
    if rewritten:
        take_overwritten_ticks(StickyComment.objects.get(subject=run.subject), repository, rewritten)


def overtaken_runs() -> QuerySet[Run]:
    """Those that nobody is going to test: a newer commit has followed, or the pull request is closed."""
    same_watch, is_merge = OuterRef("watch"), Q(trigger=Run.Trigger.POST_MERGE)
    later_merges = Run.objects.filter(
        is_merge, watch=same_watch, head_ref=OuterRef("head_ref"), subject__gt=OuterRef("subject")
    )
    open_pulls = KnownPull.objects.filter(link=same_watch, head_commit=OuterRef("head_commit"))
    return Run.objects.filter((is_merge & Exists(later_merges)) | (~is_merge & ~Exists(open_pulls)))


def external_id(run: Run) -> str:
    """The time tells it from a run of the same number in a database that was since replaced."""
    return f"run-{run.pk}-{run.created_at.timestamp():.0f}"


def run_url(run: Run) -> str:
    return "" if is_loopback(settings.LOCALDOST_URL) else settings.LOCALDOST_URL + run.get_absolute_url()


def _notices(run: Run) -> list[str]:
    return [render.approval_notice(run.head_commit)] if waits_for_approval(run) else []


def _publish_comment(run: Run, link: GitHubLink, repository: Repository) -> Comment | None:
    """Returns the comment if it was there before, and so may have been ticked a moment ago."""
    number = pull_number(run)
    sticky, _ = StickyComment.objects.get_or_create(subject=run.subject)
    has_news = run.state in (Run.State.DONE, Run.State.FAILED)
    if not sticky.comment_id and not has_news:
        return None
    login = link.connection.login
    stored = repository.comment(sticky.comment_id) if sticky.comment_id else None
    inherited = stored if stored and stored.author.lower() != login.lower() else None
    # The search finds a comment whose id a crash kept us from storing.
    existing = stored if stored and not inherited else find_comment(repository, number, login)
    earlier = [comment for comment in (inherited, existing) if comment]
    if not earlier and not has_news:
        return None
    for comment in earlier:
        take_ticks(sticky, comment)  # writing replaces the whole body
    body = _comment_body(run, link, repository, number, earlier[-1].body if earlier else "")
    posted = put_comment(repository, number, existing, body)
    if inherited and (retired := _retire(inherited, posted, link)):
        take_overwritten_ticks(sticky, repository, retired)
    sticky.comment_id, sticky.url = posted.id, posted.html_url
    sticky.save(update_fields=["comment_id", "url"])
    return posted if existing else None


def _retire(old: Comment, new: Comment, link: GitHubLink) -> Comment | None:
    """An earlier connection's comment must not look current. GitHub may let only its author edit it."""
    authors = GitHubConnection.objects.filter(site=link.connection.site, login__iexact=old.author)
    same_repository = {"full_name": link.full_name, "repository_id": link.repository_id}
    for editor in (link, *(GitHubLink(connection=author, **same_repository) for author in authors)):
        try:
            return repository_of(editor).edit_comment(old.id, render.replaced_by(new.html_url))
        except Unavailable:
            raise
        except GitHubError as error:
            logger.warning("%s could not mark %s as replaced: %s", editor.connection, old.html_url, error)
    return None


def _comment_body(run: Run, link: GitHubLink, repository: Repository, number: int, earlier: str) -> str:
    known = link.pulls.filter(number=number).first()
    if known and known.head_commit != run.head_commit:
        return render.with_notice(earlier, render.not_reviewed_notice(known.skipped_because))
    if review := assessed(run):
        links = {
            "files_url": files_url(repository, review),
            "run_url": run_url(run),
            "site": run.preview_site,
        }
        return render.render_comment(
            review, earlier=earlier, notices=_notices(run), testing=run.status == "testing", **links
        )
    if run.state == Run.State.FAILED:
        return render.with_notice(earlier, render.failure_notice(run.head_commit, run_url(run)))
    if run.is_active:
        return render.with_notice(earlier, render.OUT_OF_DATE)
    return render.with_notice(earlier, render.not_reviewed_notice("its run was cancelled"))


def _publish_check(publication: Publication, run: Run, link: GitHubLink, repository: Repository) -> None:
    check, is_app = _check(run, repository), link.connection.is_app
    # A commit shows one status, and the check that was made last. Both belong to its newest run.
    is_replaced = run.watch.runs.filter(
        head_commit=run.head_commit, pk__gt=run.pk, publication__isnull=False
    ).exists()
    awaits_testers = check.shortfall == "pending" and not is_app and not is_replaced
    if awaits_testers and overtaken_runs().filter(pk=run.pk).exists():
        check, awaits_testers = (
            check._replace(shortfall="error", title=f"Left untested. {check.title}"),
            False,
        )
    is_pending = awaits_testers or not check.conclusion
    digest = hashlib.sha256(repr(check).encode()).hexdigest()
    row = Publication.objects.filter(pk=run.pk)
    has_own_check = is_app and (publication.is_pending or publication.check_digest)
    if digest != publication.check_digest and (has_own_check or not is_replaced):
        # Noted first, so that after a crash we know that GitHub may show either.
        row.update(is_pending=is_pending or publication.is_pending, check_digest=UNSURE)
        (put_check_run if is_app else put_status)(repository, check)
    row.update(is_pending=is_pending, check_digest=digest)


def _check(run: Run, repository: Repository) -> Check:
    if not run.is_active and (review := assessed(run)):
        return check_of(
            review,
            repository,
            external_id(run),
            block_on(run.watch),
            run_url(run),
            _notices(run),
            run.status == "testing",
        )
    check = Check(
        run.head_commit, external_id(run), None, "Reviewing", "The review is under way.", url=run_url(run)
    )
    if run.state == Run.State.FAILED:
        return check._replace(
            conclusion="failure" if block_on(run.watch) else "neutral",
            shortfall=None if block_on(run.watch) else "error",
            title="Incomplete: the review did not finish",
            summary=render.failure_notice(run.head_commit, run_url(run)),
        )
    if not run.is_active:
        why = (
            "A newer run replaced this one" if run.state == Run.State.SUPERSEDED else "The run was cancelled"
        )
        return check._replace(conclusion="cancelled", title=why, summary="This commit was not reviewed.")
    return check
