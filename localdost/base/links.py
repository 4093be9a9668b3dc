"""Links that are opened on another device."""

from urllib.parse import urljoin

from django.conf import settings

from localdost.base.hosts import is_loopback


def link_to(path: str, opened_at: str = "") -> str:
    """While our own address names only this machine, the one at which a person opened us is used."""
    is_better = is_loopback(settings.LOCALDOST_URL) and not is_loopback(opened_at)
    return urljoin(opened_at if is_better else settings.LOCALDOST_URL, path)
