"""From a watch's settings to the engine's options."""

from datetime import timedelta
from typing import Any, cast

from django.db.models import Sum
from django.utils import timezone

from reviews.engine.options import MemoryItem, ReviewOptions
from reviews.engine.schema import Severity
from reviews.models import Run, StoredReview
from watches.models import Watch


def review_options(run: Run) -> ReviewOptions:
    watch = run.watch
    earlier = StoredReview.objects.filter(run__subject=run.subject_id, run__lt=run.pk).order_by("pk").last()
    return ReviewOptions(
        verify=watch.verify,
        min_confidence=watch.min_confidence,
        show_from=cast(Severity, watch.show_from),
        block_on=block_on(watch),
        tool_mode=cast(Any, watch.tool_mode),
        max_prompt_kb=watch.max_prompt_kb,
        max_cost_usd=_budget(watch),
        mission=watch.mission,
        must_not=watch.must_not_rules,
        memory=tuple(MemoryItem(cast(Any, memory.kind), memory.text) for memory in watch.memories.all()),
        earlier=earlier.review if earlier else None,
    )


def block_on(watch: Watch) -> Severity | None:
    return cast(Severity, watch.block_on) or None


def _budget(watch: Watch) -> float | None:
    ceilings = [] if watch.max_run_cost_usd is None else [watch.max_run_cost_usd]
    if watch.max_daily_cost_usd is not None:
        recent = watch.runs.filter(started_at__gte=timezone.now() - timedelta(days=1))
        spent = recent.aggregate(spent=Sum("cost_usd", default=0))["spent"]
        ceilings.append(max(0, watch.max_daily_cost_usd - spent))
    return min(ceilings, default=None)
