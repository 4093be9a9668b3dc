"""Writes the detected suites down as review.yml."""

import yaml

from reviews.engine.change import Snapshot
from reviews.engine.config.suites import Suite
from reviews.runner.detect import SuiteFinder
from reviews.runner.project.detected import DetectedSuite

HEADER = "# How localdost runs this repository's tests. It is read from the base branch.\n"
NO_SUITE = """\
# No Playwright, Vitest, Jest, pytest or Django tests were found. Any tool that writes JUnit XML works:
# suites:
#   - name: unit
#     command: make test
#     junit: reports/*.xml
"""


def propose_config(snapshot: Snapshot) -> str:
    suites = SuiteFinder(snapshot).all()
    if not suites:
        return HEADER + NO_SUITE
    return HEADER + "suites:\n" + "".join(map(_entry, suites))


def _entry(suite: Suite) -> str:
    fields = suite.model_dump(exclude_defaults=True, include=set(Suite.model_fields))
    comments = []
    if isinstance(suite, DetectedSuite):
        comments = [f"From {', '.join(suite.sources)}."] * bool(suite.sources) + [*suite.left_out]
    if "services" in fields:
        fields["services"] = [each if len(each) > 1 else each["name"] for each in fields["services"]]
    body = yaml.safe_dump([fields], sort_keys=False, width=1000)
    lines = [*(f"# {' '.join(comment.split())}" for comment in comments), *body.splitlines()]
    return "".join(f"  {line}\n" for line in lines)
