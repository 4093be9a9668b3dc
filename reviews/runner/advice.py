"""Tells what kind of fault an error is, and which setting mends it."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from reviews.runner.diagnosis import MAX_READ, error_line, plain_line
from reviews.runner.project.variables import NOT_COPIED

MAX_CAUSES = 2
SERVICES = {
    "postgres": r"\b5432\b|\bpostgres|psycopg|PGSQL",
    "redis": r"\b6379\b|\bredis",
    "mysql": r"\b3306\b|\bmysql|mariadb",
    "mongodb": r"\b27017\b|\bmongo",
    "mail": r"\b1025\b|\bsmtp",
}
VARIABLE = r"(?-i:([A-Z][A-Z0-9_]{2,60}))"


class Kind(NamedTuple):
    pattern: str  # its group, if any, is the name of what is missing
    fault: str
    setting: str


NO_SERVICE = Kind(
    r"ECONNREFUSED|Connection ?refused|could not connect to server|connection to server (?:at|on)"
    r"|Can't (?:reach database|connect to (?:local )?\w+) server",
    "a connection was refused",
    "Add {name} to the suite's `services`.",
)
NO_MODULE = Kind(
    r"No module named '?(\w+)|Cannot find (?:module|package) '((?:@[\w.-]+/)?\w[\w.-]*)",
    "a module is missing",
    "Declare its package as a dependency, or add it to the suite's `requirements`.",
)
NO_NETWORK = Kind(
    r"EAI_AGAIN|\bENOTFOUND|ENETUNREACH|Network is unreachable|in name resolution"
    r"|Name or service not known|Could not resolve host",
    "there is no network",
    "Download what it needs in the suite's `build`, or allow the network (`--allow-network`).",
)
# Some packages try their download again at first use, if the install was refused it.
ALLOW_ITS_HOST = "If a package downloads from `{}` as it installs, allow that host (`--allow-host`)."
KINDS = (
    NO_SERVICE,
    NO_NETWORK,
    Kind(
        r"\.h: No such file|cannot open shared object|cannot find -l|pkg-config"
        r"|\b(?:curl-|pg_|mysql_)config\b",
        "a system library is missing",
        "Install the system library and its headers on this machine, or in the suite's `image`.",
    ),
    Kind(
        r"requires (?:a different )?Python|Unsupported engine|engine \S+ is incompatible|requires go >="
        r"|NODE_MODULE_VERSION|Not compatible with your version",
        "the runtime is too old or too new",
        "Name the version that it needs in the suite's `runtimes`.",
    ),
    NO_MODULE,
    Kind(
        rf"(?:environment variable|env var)\w*(?: not found)?\W+{VARIABLE}|{VARIABLE}\W+env(?:ironment)? var"
        rf"|{VARIABLE}\W+(?:is required|is not set|must be set|unbound variable|parameter .{{0,8}}not set)"
        rf"|(?:please set|missing(?: required)? env\w*)\W+{VARIABLE}|{VARIABLE} not found\. Declare it as env"
        rf"|{VARIABLE}\W+(?:is )?(?:missing|not \w+) (?:in|from) (?:the )?env"
        r"|validation errors? for \w*Settings: (?-i:[a-z]\w*) is required",
        "a variable is not set",
        "Set {name} in the suite's `env`, or as a test variable.",
    ),
    Kind(
        r"([\w.+-]{1,60}): (?:command )?not found$|spawn (\S+) ENOENT|executable file not found",
        "a program is missing",
        "Declare {name} as a dependency, or install it in the suite's `setup` or on this machine.",
    ),
    Kind(
        # An old Jest takes Node's own modules for files.
        r"(?:No such file or directory|ENOENT)(?!.*'node:)|Cannot find module '[./]",
        "a file or folder is missing",
        "If a command makes it, add that to the suite's `build`.",
    ),
)


class Diagnosis(NamedTuple):
    said: str  # what follows "The step failed"; safe to publish
    error: str  # the error's own words, if `said` leaves them out


def diagnose(
    output: str,
    *,
    summary: str = "",
    is_private: bool = False,
    setting: str = "",
    left_out_packages: Mapping[str, str] | None = None,
    likely_causes: Sequence[str] = (),
) -> Diagnosis:
    """`output` is masked. If it is private, no word of it is said. `setting` is advice known to fit."""
    output = output[-MAX_READ:]
    line = error_line(summary) or error_line(output)
    # Any other KeyError looks the same.
    reads_variables = re.search(r'environ|(?:<frozen os>|/os\.py)", line', output)
    text = re.sub(r"^KeyError:", "environment variable", line) if reads_variables else line
    kind, name = _kind_of(text)
    if kind is NO_SERVICE:
        known = (n for part in (line, output) for n, sign in SERVICES.items() if re.search(sign, part, re.I))
        name = next(known, "")
    if kind is NO_MODULE and name:
        for package, why in (left_out_packages or {}).items():
            if name.lower() in (package.lower().replace("-", "_"), *re.split(r"[-_.]", package.lower())):
                setting = f"The package `{package}` would not install: {_sentence(plain_line(why))}"
    if kind and not setting:
        is_named = name and (kind is NO_SERVICE or not is_private)
        unnamed = "the server" if kind is NO_SERVICE else "it"
        setting = kind.setting.format(name=f"`{name}`" if is_named else unnamed)
        if kind is NO_NETWORK and not is_private and (host := re.search(r"https://([\w.-]+)", line)):
            setting = f"{ALLOW_ITS_HOST.format(host[1])} {setting}"
    error = (kind.fault if kind else "") if is_private else line
    if kind is NO_MODULE:  # no variable would bring it
        likely_causes = [cause for cause in likely_causes if not cause.startswith(NOT_COPIED)]
    causes = sorted(dict.fromkeys(likely_causes), key=lambda cause: not name or name not in cause)
    sentences = [_sentence(f": {error}" if error else ""), setting]
    if causes:
        sentences += ["Likely cause:", *map(plain_line, causes[:MAX_CAUSES])]
    return Diagnosis(" ".join(filter(None, sentences)), line if is_private else "")


def _kind_of(line: str) -> tuple[Kind | None, str]:
    for kind in KINDS:
        if found := re.search(kind.pattern, line, re.I):
            return kind, next(filter(None, found.groups()), "")
    return None, ""


def _sentence(text: str) -> str:
    return text if text.endswith((".", "?", "!", "…")) else f"{text}."
