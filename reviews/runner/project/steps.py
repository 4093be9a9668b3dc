"""Sorts what a job does before its tests into the steps that they need, and the rest."""

import re
from collections.abc import Iterator, Mapping, Sequence

from reviews.engine.change import Snapshot
from reviews.runner.project.files import exists, is_outside, relative, resolve
from reviews.runner.project.jobs import Step
from reviews.runner.project.package_scripts import MANAGERS
from reviews.runner.project.services import Services
from reviews.runner.project.shell import UNKNOWN, quote, render
from reviews.runner.project.variables import holds_credential, suite_variables

MAX_STEPS = 30
# These only print, wait or steer the shell, unless their output is redirected.
HARMLESS = re.compile(
    r"(?:echo|printf|cat|ls|pwd|set|shopt|unset|trap|exit|return|true|false|:|!|sleep|wait|which"
    r"|command|type|env|printenv"
    r"|date|uname|whoami|id|df|du|free|nproc|tree|head|tail|grep|wc|local|readonly|declare|shift"
    r"|ulimit|umask|hash|break|continue)(?!\S)"
    r"|\S+ (?:--version|-[vV]|version)$"
)
INSTALLS = (
    r"pip[3x]?|pip-\w+|uv|poetry|pipenv|pdm|hatch|conda|virtualenv|tox|nox|make|corepack|nvm|pyenv"
    r"|bundle|gem|composer"
    r"|python (?:-m (?:venv|ensurepip|build|virtualenv)|setup\.py (?:develop|install|sdist|bdist\w*))"
    r"|go (?:mod|get|install|env|build|vet|fmt|tool)|(?:npm|pnpm|yarn|bun)(?! (?:run|run-script) )"
    r"|lerna bootstrap"
)
MACHINE = (
    r"sudo|apt(?:-\w+)?|add-apt-repository|dpkg|apk|yum|dnf|brew|snap|choco|docker\S*|podman"
    r"|systemctl|service|/etc/\S+|nx-cloud|tar(?= .*--strip)|curl|wget|git|gh|aws|gcloud|ssh\S*|source|\."
    r"|eval|kill|pkill|chown|nc|pg_isready|mysqladmin|redis-cli|dockerize|\S*wait-(?:on|for)\S*|timeout|Xvfb"
    r"|(?:python -m )?(?:playwright|cypress|puppeteer)\S* (?:install\S*|verify|browsers)"
)
CHECKS = (
    r"(?:python -m )?(?:\S*lint\S*|prettier|biome|xo|standard|semistandard|jshint|dprint|oxfmt|knip"
    r"|tsd|attw|size-limit"
    r"|(?:vue-)?tsc(?= .*--noEmit)|svelte-check|flow|ruff|flake8|pyflakes|pycodestyle|pydocstyle"
    r"|black|isort|autoflake"
    r"|pyupgrade|yapf|mypy|pyright|ty|bandit|safety|codespell|cspell|pre-commit|prek|husky"
    r"|check-manifest|twine|mkdocs"
    r"|sphinx-build|coverage|codecov|coveralls|\S*cc-test-reporter|gofmt|goimports|gofumpt"
    r"|staticcheck|govulncheck|gosec)"
    r"|\S+ (?:\w+:)?(?:lint|fmt|format|check|mypy)"
    r"|.* (?:--check|--fix|--dry-run|makemigrations|makemessages"
    r"|manage\.py check)|sed -i\S*"
)
UNWANTED = re.compile(rf"(?:{INSTALLS}|{MACHINE}|{CHECKS})(?!\S)")
CHECKING_NAME = re.compile(
    r"lint|format|fmt|prettier|type-?check|check|\btypes\b|audit|\bdocs?\b|coverage|spell|\bsize"
)
NEEDS_NO_SERVICE = re.compile(
    r"^(?:mkdir|cp|mv|ln|rm|touch|chmod|echo|printf|cat|tsc)\b|build|generate|compile|collectstatic|bundle"
)
NEEDS_A_SERVICE = re.compile(r"migrat|\bseed|\bdb\b|loaddata|alembic")
ON_ANY_PATH = re.compile(r"node|npm|pnpm|yarn|python|(?:ba)?sh|cp|mv|touch|chmod|echo|printf|cat|.*/.*")
CLIENTS = ("psql", "createdb", "createuser", "mysql", "mongosh", "mongo")


class Steps:
    """For a suite in this folder, whose tests get these variables."""

    def __init__(self, snapshot: Snapshot, folder: str, env: Mapping[str, str], services: Services) -> None:
        self.snapshot, self.folder, self.env, self.services = snapshot, folder, env, services
        self.build: list[str] = []
        self.prepare: list[str] = []
        self.kept: list[Step] = []
        self.left_out: list[str] = []

    def add(self, steps: Sequence[Step]) -> None:
        for step in (each for outer in steps for each in self._needed(outer)):
            line = self._line(step)
            if (
                UNKNOWN in line
                or "\0" in line
                or holds_credential(line)
                or not step.is_plain
                or len(self.kept) >= MAX_STEPS
            ):
                name = step.words[0] if re.fullmatch(r"[\w./-]{1,40}", step.words[0]) else "a command"
                self.left_out.append(
                    f"A step of {step.source} that runs {name} is left out: it cannot be repeated here."
                )
            elif line not in (*self.build, *self.prepare):
                inside = [" ".join(each.words) for each in step.walk() if each.words]
                is_build = NEEDS_NO_SERVICE.search(inside[0]) and not any(map(NEEDS_A_SERVICE.search, inside))
                is_late = self.prepare or (self.services.services and not is_build)
                (self.prepare if is_late else self.build).append(line)
                self.kept.append(step)

    def _needed(self, step: Step) -> Iterator[Step]:
        """A script is kept whole, unless it also does something unwanted."""
        if not step.inner:
            yield from [step] if self._is_wanted(step) else []
        elif not is_check(step):
            leaves = [each for each in step.walk() if each.words and not each.inner]
            busy = [each for each in leaves if not is_harmless(each)]
            is_whole = step.words and step.words[0] not in ("make", "tox", "nox", "source", ".")
            if is_whole and busy and all(map(self._is_wanted, busy)):
                yield step
            else:
                yield from (each for inner in step.inner for each in self._needed(inner))

    def _is_wanted(self, step: Step) -> bool:
        if not step.words or is_harmless(step) or is_unwanted(step):
            return False
        if step.words[0] in CLIENTS:
            return bool(self.services.services)
        plain = [word for word in step.words[1:] if not word.startswith("-")]
        written = {
            "cp": plain[-1:],
            "ln": plain[-1:],
            "mv": plain,
            "rm": plain,
            "rimraf": plain,
            "mkdir": plain,
        }
        paths = [resolve(step.folder, path) for path in (*written.get(step.words[0], ()), *step.output[1:])]
        removes = step.words[0] in ("rm", "rimraf")
        return not any(
            path in self.snapshot.files
            or is_outside(path)
            or (removes and exists(self.snapshot, path.split("*")[0].rstrip("/")))
            for path in paths
        )

    def _line(self, step: Step) -> str:
        words = [*step.words]
        if words[0] in ("mkdir", "rm", "ln"):  # a step may run twice in one checkout
            flag = "-p" if words[0] == "mkdir" else "-f"
            words[1:1] = [] if any(re.fullmatch(rf"-\w*{flag[1]}\w*", word) for word in words) else [flag]
        elif words[0].endswith("manage.py"):
            words.insert(0, "python")
        elif step.is_from_npm and not ON_ANY_PATH.fullmatch(words[0]):
            words.insert(0, "npx")
        if "collectstatic" in words and not {"--noinput", "--no-input"} & {*words}:
            words.append("--noinput")
        own = suite_variables(step.env, self.services)[0]
        parts = [f"{name}={quote(value)}" for name, value in own.items() if self.env.get(name) != value]
        words = [self.services.pointed("", word) if "://" in word else word for word in words]
        parts += [render(words), *(["<", quote(step.input)] if step.input else [])]
        parts += [*step.output[:1], *map(quote, step.output[1:])]
        if step.repeated_for:
            parts = [f"for each in {render(step.repeated_for)}; do", *parts, "|| exit; done"]
        away = relative(step.folder, self.folder)
        return " ".join(parts if away == "." else ["cd", quote(away), "&&", *parts])


def is_harmless(step: Step) -> bool:
    return bool(HARMLESS.match(" ".join(step.words))) and (not step.output or UNKNOWN in step.output[1])


def is_unwanted(step: Step) -> bool:
    return bool(UNWANTED.match(" ".join(step.words)[:500]))


def is_check(step: Step) -> bool:
    """A script that is named for linting or the like, whatever it runs."""
    names = [word for word in step.words if not word.startswith("-")]
    if len(names) > 2 and names[0] not in MANAGERS:  # it may call several
        return False
    return bool(CHECKING_NAME.search(line := " ".join(names))) and not re.search(
        "build|generate|install", line
    )
