from django import template

from reviews.models import OutboxMessage
from watches.models import KnownPull, Watch

register = template.Library()

MAX_PULLS_SHOWN = 20


@register.simple_tag
def unreviewed_pulls(watch: Watch) -> list[KnownPull]:
    """The newest open pull requests whose head has no run."""
    pulls = KnownPull.objects.filter(link=watch.pk).exclude(head_commit__in=watch.runs.values("head_commit"))
    return list(pulls.order_by("-number")[:MAX_PULLS_SHOWN])


@register.simple_tag
def stuck_event(watch: Watch) -> OutboxMessage | None:
    """The latest event from GitHub that could not be handled, and waits for another try."""
    waiting = watch.outbox.filter(kind=OutboxMessage.Kind.EVENT, due_at__isnull=False)
    return waiting.exclude(error="").order_by("pk").last()
