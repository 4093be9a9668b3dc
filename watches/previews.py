"""The address of a watch's preview or staging site, which may hold {branch} and {number}."""

import re
from urllib.parse import quote

BRANCH, NUMBER = "{branch}", "{number}"
MAX_LABEL_LENGTH = 63
MAX_PORT = 65535
NEVER_REGISTERED = ("localhost", "test", "local", "internal")

_FILLED = r"\{branch\}|\{number\}"
TEMPLATE = re.compile(
    rf"(?P<scheme>https?://)(?P<host>(?:[\w.-]|{_FILLED})+|\[[0-9a-f:]+\])(?P<port>:\d{{1,5}})?"
    rf"(?P<path>(?:/(?:[\w.~%+=,@-]|{_FILLED})*)*)",
    re.ASCII | re.IGNORECASE,
)


def template_fault(template: str) -> str:
    """Why this is no address for a preview site. Empty if it is one."""
    found = TEMPLATE.fullmatch(template)
    if not found or int((found["port"] or ":0")[1:]) > MAX_PORT or "{" in re.sub(_FILLED, "", template):
        return (
            "Give an address that starts with http:// or https://, with no password and no query. "
            "Only {branch} and {number} are filled in."
        )
    labels = found["host"].removesuffix(".").split(".")
    domain = labels[-1:] if labels[-1].lower() in NEVER_REGISTERED else labels[-2:]
    if not all(labels) or "{" in "".join(domain):
        return (
            "Put {branch} and {number} in a subdomain or the path, so that no branch can choose the domain."
        )
    return ""


def preview_site(template: str, branch: str, number: str) -> str:
    """With no slash at its end. Empty if the template needs a value that the change lacks."""
    if template_fault(template) or not (found := TEMPLATE.fullmatch(template)):
        return ""
    slug = re.sub(r"[^a-z0-9]+", "-", branch.lower()).strip("-")
    lacking = [
        (NUMBER, template, number),
        (BRANCH, found["host"], slug),
        (BRANCH, template, branch.strip(".")),
    ]
    if any(name in part and not value for name, part, value in lacking):
        return ""
    host = ".".join(_label(label.replace(NUMBER, number), slug) for label in found["host"].split("."))
    path = found["path"].replace(NUMBER, number).replace(BRANCH, quote(branch, safe="", errors="replace"))
    return f"{found['scheme']}{host}{found['port'] or ''}{path}".rstrip("/")


def _label(label: str, slug: str) -> str:
    room = (MAX_LABEL_LENGTH - len(label.replace(BRANCH, ""))) // max(label.count(BRANCH), 1)
    return label.replace(BRANCH, slug[: max(room, 1)].rstrip("-"))
