"""The supervisor's children: `web SOCKET` and `queue NAME`."""

import gc
import os
import sys
from importlib import import_module
from typing import Any

from localdost.server.startup import load_django

WEB_PROCESSES = 2
WEB_THREADS = 6
PRELOADED = {
    "reviews": ("reviews.features.reviewing.working", "github"),
    "chores": ("reviews.features.github.turn", "github"),
    "polls": ("reviews.features.github.upkeep", "github"),
}


def serve_pages(descriptor: str) -> None:
    from django.core.wsgi import get_wsgi_application
    from gunicorn.app.base import BaseApplication

    class Server(BaseApplication):  # type: ignore[misc]
        def load_config(self) -> None:
            options = {
                "bind": f"fd://{descriptor}",
                "workers": WEB_PROCESSES,
                "threads": WEB_THREADS,
                "graceful_timeout": 3,
                "loglevel": "warning",
                "control_socket_disable": True,
            }
            for name, value in options.items():
                self.cfg.set(name, value)

        def load(self) -> Any:
            return get_wsgi_application()

    _load("localdost.urls")
    Server().run()


def serve_queue(name: str) -> None:
    os.environ["Q_CLUSTER_NAME"] = name  # django-q2 reads it when it is first imported
    _load("reviews.tasks", *PRELOADED.get(name, ()))
    from localdost.server.cluster import Cluster

    Cluster().run()


def _load(*modules: str) -> None:
    """Once, before the forks. Frozen, what they inherit is left out of their garbage collections."""
    load_django()
    for module in modules:
        import_module(module)
    gc.freeze()


if __name__ == "__main__":
    role, argument = sys.argv[1:]
    {"web": serve_pages, "queue": serve_queue}[role](argument)
