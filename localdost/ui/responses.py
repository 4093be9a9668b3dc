"""Answers that are no page."""

from django.http import HttpResponse


def refusal(reason: str, status: int = 400) -> HttpResponse:
    """The page's script shows a plain-text answer to the person."""
    return HttpResponse(reason, "text/plain; charset=utf-8", status=status)


def download(text: str, name: str, kind: str) -> HttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return HttpResponse(text, f"text/{kind}; charset=utf-8", headers=headers)
