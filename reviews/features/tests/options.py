"""From a watch's test settings to the runner's options."""

import os
from dataclasses import replace

from localdost.base.encrypted import Unreadable
from reviews.engine.errors import InputError
from reviews.features.runs.evidence import assessed
from reviews.features.tests.flaky import known_flaky
from reviews.models import Run, TestJob
from reviews.runner.options import RunOptions
from watches.models import Watch


def run_options(job: TestJob, artifact_folder: str) -> RunOptions:
    run, watch = job.run, job.run.watch
    is_fork, is_trial = run.subject.is_fork, job.kind == TestJob.Kind.TRIAL
    head_scope, base_scope = (f"trial {job.pk}",) * 2 if is_trial else _cache_scopes(run)
    return replace(
        watch_options(watch, is_fork),
        suite_modes={} if is_trial else watch.suite_modes,
        failed_before=() if is_trial else _failed_before(run),
        artifact_folder=artifact_folder,
        head_scope=head_scope,
        base_scope=base_scope,
        keeps_map=not is_trial and run.subject.kind == "merge" and run.head_ref == watch.default_branch,
    )


def watch_options(watch: Watch, is_fork: bool = False) -> RunOptions:
    if isinstance(watch.test_variables, Unreadable) and not is_fork:
        raise InputError("The test variables cannot be decrypted. Enter them again in the test settings.")
    has_working_tree = watch.source == Watch.Source.LOCAL and os.path.exists(f"{watch.location}/.git")
    return RunOptions(
        sandbox="trusted" if watch.trusted and not is_fork else "auto",
        variables={} if is_fork else watch.variables,
        network=watch.test_network,
        allowed_hosts=tuple(watch.allowed_hosts.split()),
        suite_modes=watch.suite_modes,
        only_reached=watch.only_reached,
        known_flaky=known_flaky(watch),
        local_path=watch.location if has_working_tree else None,
        map_name=watch.map_name,
    )


def _failed_before(run: Run) -> set[str]:
    """Running a test until it passes must not turn the verdict green."""
    review = assessed(run)
    cases = review.test_run.cases if review and review.test_run else []
    return {str(case) for case in cases if case.cause == "change" or case.doubt == "unsteady"}


def _cache_scopes(run: Run) -> tuple[str, str]:
    """Who may share installed dependencies with the head, and who with the base."""
    if run.subject.kind == "merge":
        return f"merged:{run.head_ref}", run.head_ref
    if run.subject.kind == "range":
        return "", ""  # either end may be anybody's commit
    return run.subject.key, run.base_ref
