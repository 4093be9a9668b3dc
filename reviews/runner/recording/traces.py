"""What the recorders inside the sandbox are told, and the traces that they leave."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

from reviews.engine.limits import MAX_REPORT_BYTES
from reviews.runner.context import Tracing
from reviews.runner.files import read_within, write_within
from reviews.runner.workspace import Workspace

SETTINGS = "settings.json"
NODE_SOURCES = (".js", ".cjs", ".mjs", ".jsx", ".ts", ".cts", ".mts", ".tsx", ".vue", ".svelte")


class Trace(BaseModel, defer_build=True):
    """One line of a recorder's `*.jsonl`. Paths are the repository's. Traces of one test add up."""

    test: str = ""  # the test's file; empty for what ran outside any, such as imports or a server
    names: list[str] = []  # as in the tool's report; none for the whole file
    lines: dict[str, Annotated[str, Field(pattern="^[0-9a-f]+$")]] = {}  # in hex: bit n is set if line n ran
    reads: list[str] = []  # files that it opened, and folders that it listed, ending in /
    measures: list[str] = []  # the suffixes of the files that this recorder would have seen run
    sees_app: bool = False  # it made a request, sent mail or drove a browser
    gap: str = ""  # why something may have run unseen


def start_tracing(
    tracing: Tracing, workspace: Workspace, folder: str, node_options: str = ""
) -> dict[str, str]:
    """The variables that turn the recorders on. `folder` is a free path in the scratch folder."""
    settings = {"root": workspace.root, "changed": [*tracing.changed], "everything": tracing.everything}
    write_within(workspace.scratch, f"{folder}/{SETTINGS}", json.dumps(settings).encode())
    # Any other script in the checkout was built, and is of use only with a source map.
    sources = [path for path in workspace.snapshot.files if path.endswith(NODE_SOURCES)]
    write_within(workspace.scratch, f"{folder}/node-sources.json", json.dumps(sources).encode())
    # Anywhere else, the recorder would count in the project's own coverage.
    for file in Path(workspace.support, "node").glob("*.cjs"):
        write_within(workspace.scratch, f"{folder}/node_modules/{file.name}", file.read_bytes())
    preload = json.dumps(f"{folder}/node_modules/record.cjs", ensure_ascii=False)
    return {"LOCALDOST_TRACES": folder, "NODE_OPTIONS": f"--require {preload} {node_options}".strip()}


def read_traces(scratch: str, folder: str) -> Iterator[Trace]:
    if not os.path.isdir(folder):
        yield Trace(gap="The traces were removed.")
        return
    for name in sorted(os.listdir(folder)):
        if name.endswith((".jsonl", ".pending")):  # the second is left by a process that was killed
            data = read_within(scratch, f"{folder}/{name}", MAX_REPORT_BYTES)
            try:
                yield from map(Trace.model_validate_json, (data or b"").splitlines())
            except ValidationError:
                data = None
            if data is None:
                yield Trace(gap="A trace is damaged or too large.")
