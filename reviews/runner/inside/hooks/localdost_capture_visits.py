"""What happens around each request of a test: the doors before it, and its assets after it."""

# mypy: allow-untyped-decorators, disable-error-code="import-not-found"
from __future__ import annotations

import contextlib
import threading
from typing import Any, Iterator

import localdost_capture_steady as steady
from localdost_capture_assets import capture_assets
from localdost_capture_doors import try_doors, try_neighbours, try_routes
from localdost_capture_exchanges import Answer, Exchange, Request, note_error
from localdost_capture_mail import restart_record
from localdost_capture_undo import undo
from localdost_captures import gap, guarded

visits: list[Visit] = []
MAIN_THREAD = threading.get_ident()


def _step() -> None:
    with guarded("Fixing the clock and the seeds"):
        steady.step()
        restart_record()


class Visit:
    def __init__(self, request: Request, is_async: bool = False) -> None:
        self.request = request
        self.exchange: Exchange | None = None
        # Requests of our own would disturb any that the test sends at the same time.
        self.is_alone = not visits and (is_async or threading.get_ident() == MAIN_THREAD)
        for other in visits:
            other.is_alone = False

    @contextlib.contextmanager
    def open(self) -> Iterator[Visit]:
        visits.append(self)
        try:
            yield self
        except Exception as error:
            if self.exchange:
                with guarded("Recording a response"):
                    note_error(error)
                    self.exchange.write(Answer(500))
            raise
        finally:
            visits.remove(self)
            if self.exchange:
                self.exchange.stop()
            _step()

    async def begin(self) -> None:
        request = self.request
        if undo.is_active:
            gap("A request was sent while another was being repeated, and was not recorded.")
            return
        with guarded("Finding a request's route"):
            request.look_up()
        if self.is_alone:
            with guarded("Trying the routes that no test visits"):
                await try_routes(request)
            with guarded("Repeating a request as someone else"):
                await try_doors(request)
        _step()
        fields: dict[str, Any] = {"method": request.method, "url": request.url, "route": request.route}
        self.exchange = Exchange(**fields, is_signed_in=request.is_signed_in)

    async def end(self, answer: Answer) -> None:
        exchange, self.exchange = self.exchange, None
        if exchange:
            with guarded("Recording a response"):
                exchange.write(answer)
            with guarded("Recording a page's assets"):
                await capture_assets(self.request, self.request.url, answer, may_ask=self.is_alone)
            if self.is_alone:
                with guarded("Trying the routes that no test visits"):
                    await try_neighbours(self.request, answer)
