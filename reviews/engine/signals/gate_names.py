"""The names of what stands in front of a handler to refuse a caller."""

import re

from reviews.engine.signals.code_lines import IMPORT

# Decorators, mixins, middleware and calls whose whole job is to refuse a caller.
GATE = re.compile(
    r"\b(?:(?:login|permission|staff_member|admin|auth|jwt|roles?|superuser|sudo)_required|user_passes_test"
    r"|(?:Login|Permission)RequiredMixin|UserPassesTestMixin|Is(?:Authenticated|AdminUser)"
    r"|\w*(?:Auth|Roles)Guard"
    r"|(?:protected|private|admin|authenticated)Procedure|with(?:Auth|Admin)|auth(?:enticate"
    r"|orize)(?=[,)!])|authorize(?=\()"
    r"|\w*(?:LoginRequired|Auth)Middleware"
    r"|_?(?:require|ensure|assert|verify|check)_?(?:[iI]s_?)?"
    r"(?i:auth|admin|log(?:in|ged)|permission|role|owner|access|sudo|staff|csrf|signature)\w*)\b"
)
MOUNTS = re.compile(r"\b(?:app|server|\w*[rR]outer?)\.(?:get|post|put|patch|delete|all|use)\(")
# Names that are a gate only in a certain place: the place, then the name.
GATES_IN_PLACE = (
    (
        MOUNTS,
        re.compile(
            r"\b(?:is(?:Admin|Auth\w*|LoggedIn)|auth\w*Middleware|(?:verify|authenticate)(?:Token|J[wW][tT])"
            r"|passport\.authenticate|require(?:User|Session)|protect|adminOnly)(?=[,()])"
        ),
    ),
    (re.compile(r"\b(?:Depends|Security)\("), re.compile(r"\b(?:get_)?current_\w*(?:user|admin)(?=\))")),
    (
        re.compile(r"(?:get_object_or_404|\.filter|\.get)\(|\bwhere: \{"),
        re.compile(r"\b\w+(?:=|: )(?:(?:self\.)?request|req|(?:ctx\.)?session)\.user\b(?:\.id)?(?= ?[,)}])"),
    ),
)


def gate_in(code: str) -> str:
    if IMPORT.match(code) or re.search(r"\brequire\(", code):
        return ""
    patterns = (GATE, *(name for place, name in GATES_IN_PLACE if place.search(code)))
    return next((found[0] for pattern in patterns if (found := pattern.search(code))), "")
