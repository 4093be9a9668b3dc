"""How to start the app: as review.yml says, or as Playwright's `webServer` does. The config is never run."""

import posixpath
import re
from typing import Any
from urllib.parse import urlsplit

from reviews.engine.change import Snapshot
from reviews.engine.config.app import App
from reviews.engine.config.file import ReviewConfig
from reviews.engine.errors import InputError
from reviews.engine.languages.registry import language_of

CONFIG_FILE = re.compile(r"(?:^|/)playwright\.config\.[cm]?[jt]s$")
NOT_SAID = "Nothing says how to start the app. Add `app:` with its `command` to .localdost/review.yml."


def find_app(config: ReviewConfig, base_tip: Snapshot) -> App:
    if config.app and config.app.command:
        return config.app
    own = config.app.model_dump(exclude_defaults=True, by_alias=False) if config.app else {}
    paths = sorted(filter(CONFIG_FILE.search, base_tip.files), key=lambda path: (path.count("/"), path))
    for path in paths:
        language, text = language_of(path), base_tip.text(path) or ""
        values = language.read_settings(path, text, ("webServer", "baseURL")) if language else {}
        if "webServer" in values:
            try:
                found = _app_settings(values, posixpath.dirname(path))
                return App.model_validate(found | own | {"env": found["env"] | own.get("env", {})})
            except (ValueError, TypeError, KeyError):
                raise InputError(
                    f"The webServer of {path} has no plain command and local address. "
                    "Add `app:` with its `command` to .localdost/review.yml."
                ) from None
    raise InputError(NOT_SAID)


def _app_settings(values: dict[str, Any], folder: str) -> dict[str, Any]:
    """Of several servers, the one at `baseURL` is the app, and the others are its services."""
    found = values["webServer"]
    servers = {
        int(server.get("port") or urlsplit(server["url"]).port or 0): server
        for server in (found if isinstance(found, list) else [found])
        if isinstance(server, dict) and server["command"]
    }
    base_port = urlsplit(str(values.get("baseURL"))).port
    port = base_port if base_port in servers else max(servers, key=list(servers).index)
    app = servers.pop(port)
    home = posixpath.join(folder, app.get("cwd") or "")

    def in_its_folder(server: dict[str, Any]) -> str:
        way = posixpath.relpath(f"/{folder}/{server.get('cwd') or ''}", f"/{home}")
        return f'cd "{way}"; {server["command"]}'

    return {
        "command": app["command"],
        "url": f"http://{urlsplit(app.get('url') or '').hostname or 'localhost'}:{port}",
        "folder": home,
        "env": {name: value for name, value in (app.get("env") or {}).items() if value is not None},
        "services": [
            {"name": f"server{n}", "command": in_its_folder(s), "port": n} for n, s in servers.items()
        ],
    }
