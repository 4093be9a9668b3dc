"""Marks the tests that drive a browser. The capturing is done in Playwright's driver, by the Node hooks."""

# mypy: allow-untyped-decorators, disable-error-code="import-not-found"
from __future__ import annotations

from typing import Any

from localdost_captures import IS_CAPTURING, sees_app
from localdost_traces import recorder, wrap


def _follow(transport: Any) -> None:
    """The sync and the async API both send each call through here."""

    @wrap(transport.Transport, "serialize_message")
    def serialize(original: Any, self: Any, message: dict[str, Any]) -> Any:
        if str(message.get("guid")).startswith(("frame@", "page@")) or message.get("method") == "fetch":
            sees_app()
        if IS_CAPTURING:
            message = {**message, "localdost": recorder.set_up_owner or recorder.owner}
        return original(self, message)


FOLLOWERS = dict.fromkeys(("playwright._impl._transport", "playwright._impl.transport"), _follow)
