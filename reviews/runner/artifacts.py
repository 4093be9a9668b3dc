"""Keeps what a failing test left: screenshots, traces and video."""

import os
import secrets
from collections.abc import Sequence
from typing import Literal

from reviews.engine.limits import MAX_ARTIFACT_BYTES, MAX_ARTIFACTS_PER_TEST, MAX_RUN_BYTES
from reviews.engine.schema import Artifact
from reviews.runner.context import RunContext
from reviews.runner.errors import DiskFull
from reviews.runner.files import read_within
from reviews.runner.sandbox.disk import naming_a_full_disk
from reviews.runner.workspace import Workspace

Kind = Literal["log", "screenshot", "trace", "video", "other"]
KINDS: dict[str, Kind] = {
    **dict.fromkeys((".png", ".jpg", ".jpeg"), "screenshot"),
    **dict.fromkeys((".txt", ".log", ".md", ".json"), "log"),
    **dict.fromkeys((".webm", ".mp4"), "video"),
    ".zip": "trace",
}


class ArtifactStore:
    def __init__(self, context: RunContext) -> None:
        self.context = context
        self.room = MAX_RUN_BYTES

    def collect(self, workspace: Workspace, paths: Sequence[str]) -> list[Artifact]:
        if not self.context.options.artifact_folder:
            return []
        kept = []
        for path in paths[:MAX_ARTIFACTS_PER_TEST]:
            root = workspace.scratch if path.startswith(workspace.scratch) else workspace.root
            data = read_within(root, path, min(MAX_ARTIFACT_BYTES, self.room))
            suffix = os.path.splitext(path)[1].lower()
            if data is None:
                self.context.note(
                    "Some attachments were not kept: too large, a link, or outside the checkout."
                )
            elif (masked := self._masked(data, suffix)) is None:
                self.context.note(
                    "Some archives were not kept, as they could not be searched for test variables."
                )
            else:
                try:
                    kept.append(self.keep(masked, suffix))
                except DiskFull as full:
                    self.context.note(f"Some attachments were not kept. {full.detail}")
        return kept

    def _masked(self, data: bytes, suffix: str) -> bytes | None:
        if KINDS.get(suffix) == "log":
            return self.context.mask(data.decode(errors="replace")).encode()
        return data if KINDS.get(suffix) in ("screenshot", "video") else self.context.mask.in_file(data)

    def keep(self, data: bytes, suffix: str) -> Artifact:
        """The name is ours, and never ends in something that a browser would run."""
        folder = self.context.options.artifact_folder
        assert folder
        kind = KINDS.get(suffix, "other")
        name = f"{kind}-{secrets.token_hex(6)}" + {"log": ".txt", "other": ".bin"}.get(kind, suffix)
        with naming_a_full_disk(folder):
            os.makedirs(folder, mode=0o700, exist_ok=True)
            with open(os.path.join(folder, name), "xb") as file:
                file.write(data)
        self.room -= len(data)
        return Artifact(kind=kind, name=name, size=len(data))
