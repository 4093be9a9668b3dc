"""What one suite's runs on the head left behind."""

from dataclasses import dataclass, field

from reviews.engine.config.suites import Suite
from reviews.runner.recording.traces import Trace
from reviews.runner.results import Case


@dataclass
class SuiteRecord:
    suite: Suite
    traces: list[Trace] = field(default_factory=list)
    cases: dict[tuple[str, str], Case] = field(default_factory=dict)  # as the tool reported them, unmasked
    is_whole: bool = False  # every test of the suite had its turn
    seconds: float = 0  # that the tool took for the last run that was not split
