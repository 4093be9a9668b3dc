"""An item's key is its identity across pushes, so it leaves out line numbers and positions."""

import hashlib
import re

from reviews.engine.schema import Claim, Risk, TestAtRisk, TestGap, TestToRun
from reviews.engine.scope.records import ChangeScope


def make_key(*parts: str) -> str:
    """Letter case, spacing and punctuation make no difference."""
    words = "\0".join(" ".join(re.findall(r"\w+", part.casefold())) for part in parts)
    return hashlib.sha256(words.encode()).hexdigest()[:12]


APP_START = make_key("app", "start")  # of the risk that the app no longer starts


def derive_key(claim: Claim, scope: ChangeScope) -> str:
    match claim:
        case Risk(evidence=[first, *_]):
            file = scope.by_path.get(first.file)
            cited = file.new_lines[first.line - 1 : first.line] if file else ()
            return make_key("risk", claim.kind, first.file, *(cited or [claim.title]))
        case TestToRun(existing_test=str(path)):
            return make_key("run", path, claim.existing_title or "")
        case TestToRun():
            return make_key("scenario", claim.scenario)
        case TestAtRisk():
            return make_key("at risk", claim.path, claim.title or "", claim.old_value or "")
        case TestGap():
            return make_key("gap", claim.missing)
    raise ValueError(f"{claim.id} is of no known kind, or cites nothing")
