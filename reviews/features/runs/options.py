"""From a watch's settings to the engine's options."""

from typing import Any, cast

from reviews.engine.options import MemoryItem, ReviewOptions
from reviews.engine.schema import Severity
from reviews.features.runs.dismissals import dismissals_of
from reviews.features.runs.spending import money_left
from reviews.models import Run, StoredReview
from watches.models import Watch


def review_options(run: Run) -> ReviewOptions:
    watch = run.watch
    of_change = StoredReview.objects.filter(run__subject__in=run.subject.of_same_change())
    earlier = of_change.filter(run__lt=run.pk).order_by("pk").last()
    return ReviewOptions(
        verify=watch.verify,
        min_confidence=watch.min_confidence,
        show_from=cast(Severity, watch.show_from),
        block_on=block_on(watch),
        tool_mode=cast(Any, watch.tool_mode),
        max_prompt_kb=watch.max_prompt_kb,
        max_cost_usd=money_left(watch),
        mission=watch.mission,
        must_not=watch.must_not_rules,
        memory=tuple(MemoryItem(cast(Any, memory.kind), memory.text) for memory in watch.memories.all()),
        dismissals=dismissals_of(watch),
        earlier=earlier.review if earlier else None,
    )


def block_on(watch: Watch) -> Severity | None:
    return cast(Severity, watch.block_on) or None
