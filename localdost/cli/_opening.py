"""Lets git read a change while the engine loads. Nothing here may import pydantic, which takes as long."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module

from reviews.engine.change import Change
from reviews.engine.scope.build import read_files
from reviews.repos.ranges import open_change


@contextmanager
def open_while_loading(module: str, repo: str, base: str | None, head: str | None) -> Iterator[Change]:
    loading = threading.Thread(target=import_module, args=(module,))
    loading.start()
    with ExitStack() as stack:
        try:
            change = stack.enter_context(open_change(repo, base, head))
            read_files(change)
        finally:
            loading.join()
        yield change
