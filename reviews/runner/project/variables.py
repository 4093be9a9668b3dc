"""Which of a job's variables a suite gets. Nothing that looks like a real credential is among them."""

import re
from collections.abc import Mapping

from reviews.engine.redact import redact
from reviews.runner.project.services import LOCAL_HOSTS, URL, Services
from reviews.runner.project.shell import UNKNOWN

# These are about CI's own machine, its installers or its reports.
NOT_FOR_TESTS = re.compile(
    r"(?i)CI|PATH|HOME|TERM|PYTHONDONTWRITEBYTECODE|NOX\w*"
    r"|VIRTUAL_ENV|TOXENV|PYTEST_ADDOPTS|GOFLAGS|GOPROXY|GOPATH|GOTOOLCHAIN"
    r"|\w*_PROXY|\w*COLORS?"
    r"|(?:PLAYWRIGHT_BROWSERS|PIP|UV|POETRY|PIPENV|PDM|TOX|NPM|YARN|PNPM|COREPACK|TURBO|NX|GITHUB|GH|CODECOV"
    r"|COVERALLS|COVERAGE|DOCKER|COMPOSE|LOCALDOST|LD)_\w*|(?:NODE|PYTHON|GO)_VERSION"
)
NOT_COPIED = "Not copied; set as test variables if needed"
RANDOM = re.compile(r"(?=[A-Za-z+/_-]*\d)(?=[\d+/_-]*[A-Za-z])[\w+/=-]{20,}")


def suite_variables(given: Mapping[str, str], services: Services) -> tuple[dict[str, str], list[str]]:
    """The variables, and a sentence for each kind that is not taken as it is."""
    env, withheld, replaced = {}, [], []
    for name, written in given.items():
        if NOT_FOR_TESTS.fullmatch(name) or not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII):
            continue
        value = services.pointed(name, written)
        if name == "PYTHONPATH":
            value = ":".join(filter(None, value.split(":")))
        if UNKNOWN in value or "\0" in value or holds_credential(value):
            withheld.append(name)
        elif _is_key(name, value):
            replaced.append(name)  # most tests need only some key of the right length
            env[name] = re.sub(r"[^=]", "a", value)
        elif value != f"${{{name}}}":
            env[name] = value
    notes = [f"{NOT_COPIED}: {', '.join(withheld)}."] * bool(withheld)
    return env, notes + [f"Given a placeholder, as it looks like a key: {', '.join(replaced)}."] * bool(
        replaced
    )


def holds_credential(text: str) -> bool:
    """A short password for a server on this machine is a dummy."""

    def without_dummy(url: re.Match[str]) -> str:
        return "" if url["host"] in LOCAL_HOSTS and not RANDOM.search(url[0]) else url[0]

    rest = URL.sub(without_dummy, text)
    return redact(rest) != rest


def _is_key(name: str, value: str) -> bool:
    is_wordy = len(re.findall(r"[-_][a-z]{3,}(?![^-_])", value)) > 1
    return bool(
        re.search("(?i)secret|pass|token|key|credential|salt", name) and RANDOM.search(value) and not is_wordy
    )
