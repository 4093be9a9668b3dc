"""What the capturing hooks inside the sandbox are told, and what they leave."""

import json
import os
from collections.abc import Iterator

from pydantic import ValidationError

from reviews.engine.differences.captured import Capture, Captured
from reviews.engine.limits import MAX_CAPTURED_BODY_BYTES, MAX_CAPTURED_BYTES, MAX_REPORT_BYTES, MB
from reviews.runner.context import Capturing
from reviews.runner.files import read_within, write_within
from reviews.runner.masking import mask_json
from reviews.runner.workspace import Workspace

TEXTS = {"names", "url", "route", "location", "error", "action", "console", "content_type"}
TEXTS |= {"subject", "recipients"}


def start_capturing(capturing: Capturing, workspace: Workspace, folder: str) -> dict[str, str]:
    """The variables that turn the hooks on. `folder` is a free path in the scratch folder."""
    settings = {"root": workspace.root, "max_body": MAX_CAPTURED_BODY_BYTES, **capturing._asdict()}
    write_within(workspace.scratch, f"{folder}/settings.json", json.dumps(settings).encode())
    write_within(workspace.scratch, f"{folder}/bodies/.keep", b"")
    return {"LOCALDOST_CAPTURES": folder, "PYTHONHASHSEED": "0"}


def read_captured(workspace: Workspace, folder: str) -> Captured:
    captures, mask = [*_captures(workspace, folder)], workspace.context.mask
    bodies: dict[str, bytes] = {}
    room = MAX_CAPTURED_BYTES
    names = (name for each in captures for name in (each.body, each.html_body, each.shown_text) if name)
    for name in dict.fromkeys(names):
        data = read_within(workspace.scratch, f"{folder}/bodies/{name}", MAX_CAPTURED_BODY_BYTES)
        if data is not None and (masked := mask.in_file(data)) is not None:
            bodies[name] = masked
            if (room := room - len(masked)) < 0:
                captures.append(_gap(f"Only the first {MAX_CAPTURED_BYTES // MB} MB of responses were read."))
                break
    return Captured(captures, bodies)


def _captures(workspace: Workspace, folder: str) -> Iterator[Capture]:
    for name in sorted(os.listdir(folder)) if os.path.isdir(folder) else ():
        if not name.endswith(".jsonl"):
            continue
        data = read_within(workspace.scratch, f"{folder}/{name}", MAX_REPORT_BYTES)
        try:
            for line in (data or b"").split(b"\n")[:-1]:  # the last piece is empty, or not finished
                capture = Capture.model_validate_json(line)
                texts = capture.model_dump(mode="json", include=TEXTS, exclude_defaults=True)
                masked = mask_json(texts, workspace.context.mask)
                yield capture if masked == texts else Capture.model_validate({**dict(capture), **masked})
        except ValidationError:
            data = None
        if data is None:
            yield _gap("A record of responses is damaged or too large.")


def _gap(reason: str) -> Capture:
    return Capture(kind="gap", error=reason)
