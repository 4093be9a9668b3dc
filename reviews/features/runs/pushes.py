"""A run beside the push before it."""

from functools import cache

from reviews.engine.schema import CodeRef, QaReview
from reviews.engine.since import Since, since
from reviews.features.runs.evidence import assessed
from reviews.features.runs.file_lines import FileLines
from reviews.models import Run, StoredFile, StoredReview
from reviews.render.restored import is_restored


def since_last_push(run: Run, review: QaReview) -> Since | None:
    """Takes the run's assessed review. None for the first push."""
    done = run.subject.runs.filter(pk__lt=run.pk, state=Run.State.DONE)
    previous = (
        done.exclude(head_commit=run.head_commit).select_related("watch", "subject").order_by("id").last()
    )
    if not previous or not (earlier := assessed(previous)):
        return None

    @cache
    def changed_files() -> tuple[dict[str, StoredFile], dict[str, StoredFile], set[str]]:
        """Each push's by both of their names, and the paths that are the same in the two."""
        before, now = (
            {
                path: file
                for file in each.files.exclude(status="unchanged").defer("lines")
                for path in (file.old_path, file.path)
            }
            for each in (previous, run)
        )
        then, blobs = (
            StoredReview.objects.filter(run__in=[previous, run])
            .order_by("pk")
            .values_list("blobs", flat=True)
        )
        return before, now, {path for path, blob in then.items() if blobs.get(path) == blob}

    def restored(ref: CodeRef, at_base: bool) -> bool:
        before, now, same = changed_files()
        # A file that is as it was has left the diff only because the base has taken it.
        if not (old := before.get(ref.file)) or old.path in same:
            return False
        if not (new := now.get(old.old_path) or now.get(old.path)):
            return True
        then, lines = FileLines(previous, old), FileLines(run, new)
        is_whole = lines.has_every_change and not new.note
        return is_whole and is_restored(then.stored, lines.stored, ref, at_base, earlier.base == review.base)

    return since(earlier, review, restored)
