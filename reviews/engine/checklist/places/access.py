"""Who gets in at a route, as its view, its layouts and the middleware say."""

import re

from reviews.engine.checklist.places.source import Source
from reviews.engine.checklist.places.views import Views
from reviews.engine.languages.references import SETTINGS
from reviews.engine.languages.routing.route import Route

ADMIN, SIGNED_IN, ANYONE = "an admin", "a signed-in user", "anyone"
PERMITTED = "a signed-in user who has the permission"
REFUSES = (
    r"[^\n]*\s*(?:return |throw |raise )?(?:redirect|notFound|unauthorized|forbidden|abort|PermissionDenied)"
)
OPEN = r"@login_not_required|@login_exempt|\bAllowAny\b|@Public\("
FOR_ADMINS = (
    r"staff_member_required|admin_view\(|IsAdminUser|(?:Staff|Superuser|Admin)(?:Only|Required)Mixin"
    r"|(?:admin|superuser|staff)_required|(?:require|ensure)_?(?:Super)?[aA]dmin\b"
    r"|user_passes_test\(lambda \w+: \w+\.is_(?:staff|superuser)\)"
    rf"|if \(?(?:!|not )[\w.]*(?:isAdmin|is_superuser|is_staff)\b(?![^\n]*(?:&&| and )){REFUSES}"
)
FOR_PERMITTED = r"PermissionRequiredMixin|permission_required"
FOR_USERS = (
    r"login_required|LoginRequiredMixin|IsAuthenticated\b|[.'\"](?:, )?isAuthenticated,"
    r"|(?:auth|jwt)_required|(?:require|ensure)(?:User(?:Id)?|Auth\w*|Session|Login|LoggedIn)\b|withPageAuthRequired"
    r"|Depends\(get_current_\w*user\)|\bCurrentUser\b|AuthGuard\b|<(?:Protected|Private)Route\b"
    rf"|if \(!(?:\w+\??\.)?(?:session|user|isAuthenticated)\b(?![^\n]*&&){REFUSES}"
)
CONDITIONAL = r"\bif \(.*\) \{\n.*\b(?:require|ensure)\w+"
GUARDED_FOLDER = r"/[(_](?:authenticated|protected|private|authed)[)+./]"
API_DEFAULT = r"DEFAULT_PERMISSION_CLASSES[^\])]{0,500}\.IsAuthenticated\b"
SIGN_IN = r"(?i)log-?in|sign-?(?:in|up)|register|password|/auth/"


def who_gets_in(source: Source, views: Views, route: Route) -> str:
    """Empty when the source does not say."""
    own = views.code_of(route) + "\n" + views.entry_of(route)[:300]
    layouts = [path for path in route.handlers[1:] if route.line == 1]
    code = re.sub(CONDITIONAL, "", "\n".join([own, *map(source.text, layouts)]))
    if re.search(OPEN, own):
        # A view set may open one action and guard the rest.
        return "" if re.search(FOR_USERS, own) or "get_permissions" in own else ANYONE
    is_door = re.search(SIGN_IN, route.path)
    if re.search(FOR_ADMINS, code) or (re.match(r"(?:/\[\w+\])?/admin\b", route.path) and not is_door):
        return ADMIN
    if re.search(FOR_PERMITTED, code):
        return PERMITTED
    if re.search(FOR_USERS, code) or re.search(GUARDED_FOLDER, route.file):
        return SIGNED_IN
    return SIGNED_IN if not is_door and _is_guarded_by_default(source, route, own) else ""


def _is_guarded_by_default(source: Source, route: Route, own: str) -> bool:
    if route.file.endswith(".py"):
        settings = map(source.text, source.graph.marked(SETTINGS)[:5])
        guard = API_DEFAULT if "/api/" in route.path else "LoginRequiredMiddleware"
        return "permission_classes" not in own and any(re.search(guard, text) for text in settings)
    root = re.split(r"\b(?:app|pages)/", route.file)[0]
    text = "".join(source.text(f"{root}{name}") for name in ("middleware.ts", "middleware.js", "proxy.ts"))
    matcher = re.search(r"matcher:\s*(\[[^\]]{0,2000}\]|.*)", text)
    if not matcher or "next-auth/middleware" not in text:
        return False
    starts = re.findall(r"""["'](/[\w/-]*\w)(?:/:\w+[*+])?["']""", matcher[1])
    return any(f"{route.path}/".startswith(f"{start}/") for start in starts)
