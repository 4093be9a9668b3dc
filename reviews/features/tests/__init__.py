"""Running a run's tests. Pages, the API and comment commands call what is listed here."""

from reviews.features.tests.asking import (
    approve,
    cancel_job,
    cancel_tests,
    request_chosen,
    request_item,
    request_pages,
    request_probe,
    request_tests,
    request_trial,
    waits_for_approval,
)

__all__ = [
    "approve",
    "cancel_job",
    "cancel_tests",
    "request_chosen",
    "request_item",
    "request_pages",
    "request_probe",
    "request_tests",
    "request_trial",
    "waits_for_approval",
]
