"""Removes what a killed worker left on this machine."""

import shutil
from pathlib import Path

from localdost.base.paths import home
from reviews.models import TestJob
from reviews.repos.scratch import sweep_scratch

STAGING = "artifacts-in-progress"  # under LOCALDOST_HOME


def staging_folder(job: TestJob) -> str:
    """One for each claim, since a worker that has lost the job may still be writing."""
    return home(STAGING, f"{job.pk}-{job.claims}")


def remove_leftovers() -> None:
    sweep_scratch()
    folders = list(Path(home(STAGING)).glob("*"))  # first, so that a job that starts now is not among them
    in_use = {staging_folder(job) for job in TestJob.running().only("claims")}
    for folder in folders:
        if str(folder) not in in_use:
            shutil.rmtree(folder, ignore_errors=True)  # a cancelled job's worker may be removing it too
