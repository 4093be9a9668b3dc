"""Captures the mail that a test sends, from any thread."""

# mypy: allow-untyped-decorators, disable-error-code="import-not-found"
from __future__ import annotations

from typing import Any, Iterable

from localdost_capture_undo import undo
from localdost_captures import guarded, keep_body, what_ran, write
from localdost_traces import Record, recorder, wrap

TASK = "Recording a mail"
# A mail is drawn before it is sent, so it gets all that ran since the test or a request began or ended.
since = [Record()]


def restart_record() -> None:
    recorder.end_capture(since[0])
    since[0] = recorder.begin_capture()


recorder.on_switch.append(restart_record)


def _write(subject: Any, recipients: Iterable[Any], text: Any, html: Any) -> None:
    recorder.collect()
    bodies = [
        part if isinstance(part, bytes) else str(part or "").encode(errors="replace") for part in (text, html)
    ]
    write(
        "mail",
        subject=str(subject or ""),
        recipients=sorted({str(each[-1] if isinstance(each, tuple) else each) for each in recipients}),
        body=keep_body(bodies[0]),
        html_body=keep_body(bodies[1]),
        **what_ran(since[0]),
    )


def follow_django(locmem: Any) -> None:
    @wrap(locmem.EmailBackend, "send_messages")
    def send_messages(original: Any, backend: Any, *args: Any, **options: Any) -> Any:
        messages = args[0] if args else options["messages"]
        if undo.is_active:
            return len(messages)
        sent = original(backend, *args, **options)
        with guarded(TASK):
            for message in messages:
                parts = {kind: content for content, kind in getattr(message, "alternatives", ())}
                parts.setdefault(f"text/{message.content_subtype}", message.body)
                _write(message.subject, message.recipients(), parts.get("text/plain"), parts.get("text/html"))
        return sent


def follow_smtplib(smtplib: Any) -> None:
    @wrap(smtplib.SMTP, "sendmail")
    def sendmail(
        original: Any, server: Any, from_addr: Any, to_addrs: Any, msg: Any, *more: Any, **options: Any
    ) -> Any:
        if undo.is_active:
            return {}
        refused = original(server, from_addr, to_addrs, msg, *more, **options)
        with guarded(TASK):
            from email import message_from_bytes, policy

            message = message_from_bytes(msg.encode() if isinstance(msg, str) else msg, policy=policy.default)
            parts: list[Any] = [message.get_body((kind,)) for kind in ("plain", "html")]
            text, html = (part.get_content() if part is not None else "" for part in parts)
            _write(message["subject"], [to_addrs] if isinstance(to_addrs, str) else to_addrs, text, html)
        return refused


def follow_flask_mail(flask_mail: Any) -> None:
    @wrap(flask_mail.Connection, "send")
    def send(original: Any, connection: Any, message: Any, *more: Any, **options: Any) -> None:
        if undo.is_active:
            return
        is_suppressed = not connection.host  # any other goes through smtplib
        original(connection, message, *more, **options)
        if is_suppressed:
            with guarded(TASK):
                _write(message.subject, message.send_to, message.body, message.html)
