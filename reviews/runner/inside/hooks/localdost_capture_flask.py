"""What Flask tells of a request: its route, its user, and the app's other routes."""

# mypy: allow-untyped-decorators, disable-error-code="import-not-found"
from __future__ import annotations

import contextlib
import re
import sys
from typing import Any, Iterator

import localdost_capture_sqlalchemy as sqlalchemy
from localdost_capture_doors import sample
from localdost_capture_environ import EnvironRequest, cookies_in
from localdost_capture_exchanges import Route, note_error
from localdost_capture_undo import undo
from localdost_traces import wrap

SIGNALS = ("template_rendered", "before_render_template", "message_flashed", "got_request_exception")
ANYONES_SESSION = re.compile(r"(?i)_(flashes|fresh|id|permanent)$|.*(csrf|lang|locale|next)")
PARAMETER = re.compile(r"<(?:[^<>]*:)?(\w+)>")


def follow_errors(module: Any) -> None:
    @wrap(module.Flask, "handle_exception")
    def handle_exception(original: Any, *args: Any) -> Any:
        note_error(args[-1])
        return original(*args)


class FlaskRequest(EnvironRequest):  # type: ignore[misc]
    def look_up(self) -> None:
        self.values: dict[str, str] = {}
        self.route = self._route(self.environ.get("PATH_INFO", ""), self.method)
        with contextlib.suppress(Exception):  # it has no route
            self.values = self._adapter().match()[1]
        super().look_up()
        if [*self.cookies] == [self.app.config["SESSION_COOKIE_NAME"]] and not self.keys:
            self.is_signed_in = not all(map(ANYONES_SESSION.match, self._session(self.environ)))

    def _adapter(self) -> Any:
        return self.app.create_url_adapter(self.app.request_class(dict(self.environ)))

    def _route(self, path: str, method: str) -> str:
        try:
            return str(
                self._adapter().match(path.encode("latin-1").decode(), method, return_rule=True)[0].rule
            )
        except Exception:  # noqa: BLE001 - not found, not allowed or moved
            return ""

    def _session(self, environ: dict[str, Any]) -> Any:
        return self.app.session_interface.open_session(self.app, self.app.request_class(dict(environ))) or {}

    def can_undo(self, method: str) -> bool:
        return bool(sqlalchemy.can_undo(method))

    @contextlib.contextmanager
    def undone(self) -> Iterator[None]:
        with contextlib.ExitStack() as steps:
            for signal in (getattr(sys.modules["flask"], name) for name in SIGNALS):
                if hasattr(signal, "muted") and not signal.is_muted:
                    steps.enter_context(signal.muted())
            # Before 2.2, Flask keeps a request's context for the test, and ends it at the next request.
            kept = getattr(vars(sys.modules["flask.globals"]).get("_request_ctx_stack"), "top", None)
            if hasattr(kept, "preserved"):
                undo.replace(kept, "preserved", False)
            if "PRESERVE_CONTEXT_ON_EXCEPTION" in self.app.config:
                setting = {"PRESERVE_CONTEXT_ON_EXCEPTION": self.app.config["PRESERVE_CONTEXT_ON_EXCEPTION"]}
                steps.callback(self.app.config.update, setting)
                self.app.config.update(dict.fromkeys(setting, False))
            # Flask would use the test's, where `g` holds its user and its database session.
            steps.enter_context(self.app.app_context())
            yield

    def credentials(self, visitor: str) -> Any:
        if visitor == "signed_out":
            return {}
        own_id = self._session(self.environ).get("_user_id")
        load = getattr(getattr(self.app, "login_manager", None), "_user_callback", None)
        other = sqlalchemy.other_user(load(own_id)) if load and own_id else None
        if other is None:
            return None
        interface, response = self.app.session_interface, self.app.response_class()
        with self.app.request_context(self.repeated({}, "/")):
            session = sys.modules["flask"].session._get_current_object()
            identify = self.app.login_manager._session_identifier_generator
            session.update(self._session(self.environ), _user_id=other, _id=identify())
            interface.save_session(self.app, session, response)
        return cookies_in(";".join(each.split(";")[0] for each in response.headers.getlist("Set-Cookie")))

    def routes(self) -> list[Route]:
        """All of them: what guards a view may be anywhere."""
        rules = [rule for rule in self.app.url_map.iter_rules() if "GET" in (rule.methods or ["GET"])]
        return [Route(rule.rule, self._url(rule)) for rule in rules if not rule.endpoint.endswith("static")]

    def _url(self, rule: Any) -> str:
        values = {name: sample(name, each.regex, self.values) for name, each in rule._converters.items()}
        if None in values.values():
            return ""
        return str(
            self.environ.get("SCRIPT_NAME", "") + PARAMETER.sub(lambda found: values[found[1]], rule.rule)
        )
