"""gunicorn, on a socket that is listening already."""

from typing import Any

from django.core.wsgi import get_wsgi_application
from gunicorn.app.base import BaseApplication

WEB_THREADS = 12  # in all processes together


class WebServer(BaseApplication):  # type: ignore[misc]
    def __init__(self, descriptor: int, processes: int) -> None:
        self.descriptor, self.processes = descriptor, processes
        self.application = get_wsgi_application()
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": f"fd://{self.descriptor}",
            "workers": self.processes,
            "threads": WEB_THREADS // self.processes,
            "graceful_timeout": 3,
            "loglevel": "warning",
            "control_socket_disable": True,
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        return self.application
