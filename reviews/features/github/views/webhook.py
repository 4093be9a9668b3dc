import json
from urllib.parse import parse_qs
from uuid import UUID

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from reviews.engine.limits import MAX_WEBHOOK_BYTES
from watches.forges.github.events import is_signed
from watches.inbox import receive_webhook
from watches.models import GitHubConnection


@login_not_required
@csrf_exempt
@require_POST
def webhook(request: HttpRequest, hook_id: UUID) -> HttpResponse:
    """Only stores the event, since GitHub waits ten seconds and never tries again by itself."""
    if not (connection := GitHubConnection.objects.filter(hook_id=hook_id).first()):
        return _answer(404, "No connection has this address.")
    body = request.read(MAX_WEBHOOK_BYTES + 1)  # request.body has Django's lower limit, meant for forms
    if len(body) > MAX_WEBHOOK_BYTES:
        return _answer(413, "The payload is too large.")
    if not is_signed(body, connection.webhook_secret, request.headers.get("X-Hub-Signature-256", "")):
        return _answer(403, "The signature is wrong. Set the same secret on GitHub and in localdost.")
    try:
        # A form is what GitHub sends unless the hook's content type was changed.
        payload = json.loads(parse_qs(body.decode())["payload"][0] if body.startswith(b"payload=") else body)
        delivery, event = (request.headers.get(f"X-GitHub-{name}", "") for name in ("Delivery", "Event"))
        receive_webhook(connection, delivery, event, payload)
    except (ValueError, KeyError, RecursionError):
        return _answer(400, "The payload is not one of GitHub's.")
    return _answer(202, "Accepted.")


def _answer(status: int, text: str) -> HttpResponse:
    return HttpResponse(text, status=status, content_type="text/plain")


urlpatterns = [path("github/webhook/<uuid:hook_id>/", webhook, name="github-webhook")]
