"""From a command's options to what the pipeline's steps take."""

import os
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from reviews.engine.change import Change, decode
from reviews.engine.limits import MAX_CONFIG_BYTES
from reviews.engine.options import CoverageReport, ReviewOptions, SourceText
from reviews.engine.schema import Severity
from reviews.llm.choice import BackendChoice, choose_backend
from reviews.repos.local_files import named_report, read_file, working_tree_reports
from reviews.repos.ranges import git_of, open_change

if TYPE_CHECKING:
    from reviews.runner.options import RunOptions


@dataclass(frozen=True)
class Request:
    """Fields are named after the options. A command leaves out those that it does not offer."""

    repo: str = "."
    base: str | None = None
    head: str | None = None
    config: str | None = None
    coverage: tuple[str, ...] = ()
    base_coverage: tuple[str, ...] = ()
    fail_on: Severity | None = None
    backend: str | None = None
    model: str | None = None
    verify_model: str | None = None
    effort: str | None = None
    max_cost: float | None = None
    tool_mode: Literal["none", "read"] = "none"
    max_prompt_kb: int = ReviewOptions.max_prompt_kb
    only_reached: bool = False
    pages: bool | None = None  # None compares only what the tests see
    probe: bool = False
    no_sandbox: bool = False
    allow_host: tuple[str, ...] = ()
    allow_network: bool = False
    artifacts: str | None = None

    def open_change(self) -> AbstractContextManager[Change]:
        return open_change(self.repo, self.base, self.head)

    def backend_choice(self) -> BackendChoice | None:
        return choose_backend(self.backend, self.model, self.verify_model, self.effort)

    def review_options(self, change: Change, found: tuple[CoverageReport, ...] = ()) -> ReviewOptions:
        reports = [named_report(path, "head", change) for path in self.coverage]
        reports += [named_report(path, "base", change) for path in self.base_coverage]
        if not reports and not self.head and self._working_tree(change):
            reports = working_tree_reports(change)
        text = decode(read_file(self.config, MAX_CONFIG_BYTES)) if self.config else ""
        return ReviewOptions(
            block_on=self.fail_on,
            tool_mode=self.tool_mode,
            max_prompt_kb=self.max_prompt_kb,
            max_cost_usd=self.max_cost,
            config=SourceText(self.config, text) if self.config else None,
            coverage_reports=tuple(reports) or found,
        )

    def run_options(self, change: Change) -> "RunOptions":
        from reviews.runner.options import RunOptions

        return RunOptions(
            sandbox="trusted" if self.no_sandbox else "auto",
            network=self.allow_network,
            only_reached=self.only_reached,
            allowed_hosts=self.allow_host,
            artifact_folder=self.artifacts and os.path.abspath(self.artifacts),
            head_scope=_cache_scope("head", change, self.head or "HEAD"),
            base_scope=_cache_scope("base", change, self.base) if self.base else "default branch",
            local_path=self._working_tree(change),
            map_name=git_of(change).folder,
            keeps_map=True,
        )

    @staticmethod
    def _working_tree(change: Change) -> str | None:
        folder = git_of(change).folder
        return folder if os.path.exists(os.path.join(folder, ".git")) else None


def _cache_scope(side: str, change: Change, revision: str) -> str:
    """Only a branch shares installs between its commits: FETCH_HEAD, say, is another change each time."""
    answer = git_of(change).ask("rev-parse", "--verify", "--symbolic-full-name", "--end-of-options", revision)
    return f"{side} {answer}" if answer and answer.startswith("refs/") else ""
