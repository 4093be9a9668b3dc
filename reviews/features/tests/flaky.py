"""The watch's memory of flaky tests: the reviewer does not lean on them, and no change is blamed for them."""

from reviews.engine.redact import redact
from reviews.engine.schema import TestRun
from reviews.engine.wording import clip
from reviews.models import Run
from reviews.render.text import one_line
from watches.models import Memory, Watch

MAX_REMEMBERED = 100
MAX_NAME_LENGTH = 300


def known_flaky(watch: Watch) -> list[str]:
    """What was learned, by its name, and what people wrote."""
    return [
        key or text
        for key, text in watch.memories.filter(kind=Memory.Kind.FLAKY_SPEC).values_list("key", "text")
    ]


def remember_flaky(run: Run, results: TestRun) -> None:
    """Not one that only this change makes unsteady: it would excuse itself at the next push."""
    if run.subject.is_fork:
        return  # a stranger's words would reach every later review of the watch
    memories = run.watch.memories
    for case in [case for case in results.cases if case.result == "flaky" and not case.doubt][
        :MAX_REMEMBERED
    ]:
        name = clip(one_line(redact(str(case))), MAX_NAME_LENGTH)
        text = f"{name} failed and then passed on a retry."
        memories.get_or_create(kind=Memory.Kind.FLAKY_SPEC, key=name, defaults={"text": text})
    learned = memories.filter(kind=Memory.Kind.FLAKY_SPEC, author=None).exclude(key="")
    for oldest in learned.order_by("-id")[MAX_REMEMBERED:]:
        oldest.delete()
