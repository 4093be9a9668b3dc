"""The recipes that a `make` command runs, those of its prerequisites first."""

import posixpath
import re
from typing import NamedTuple

from reviews.engine.change import Snapshot
from reviews.runner.manifests import join
from reviews.runner.project.files import CHECKOUT, read_text, resolve
from reviews.runner.project.jobs import Script, Step
from reviews.runner.project.shell import MAX_WORD_LENGTH, UNKNOWN, all_options, values_of

NAMES = ("GNUmakefile", "makefile", "Makefile")
MAX_TARGETS = 50
ALL = "*"  # among the exported names, for a bare `export`
STAMP = re.compile(r"@?touch \$@")  # only tells make that the target is done
REFERENCE = re.compile(r"\$\$|\$[({]((?:[^(){}]|[({][^(){}]*+[)}])*+)[)}]|\$[@<^*]")


class Makefile(NamedTuple):
    variables: dict[str, str]
    defaults: dict[str, str]  # set with ?=
    exported: list[str]
    rules: dict[str, tuple[list[str], list[str]]]  # prerequisites and recipe


def from_make(step: Step, snapshot: Snapshot) -> list[Script]:
    options, plain, _ = all_options(step.words[1:], "-[Cf]|--directory|--file")
    folder = resolve(step.folder, "".join(values_of(options, "-C", "--directory")[:1]))
    paths = (resolve(folder, name) for name in values_of(options, "-f", "--file") or NAMES)
    if not (path := next((path for path in paths if path in snapshot.files), "")):
        return []
    makefile = snapshot.once(f"makefile {path}", lambda: _parse(_with_includes(snapshot, path, folder)))
    given = dict(word.split("=", 1) for word in plain if "=" in word)
    here = dict.fromkeys(("CURDIR", "PWD", "shell pwd"), join(CHECKOUT, folder))
    known = {"MAKE": "make", **here, **makefile.defaults, **step.env, **makefile.variables, **given}
    rules = {name: rule for names, rule in makefile.rules.items() for name in _expand(names, known).split()}
    lines: list[str] = []
    seen: set[str] = set()

    def visit(target: str) -> None:
        if target in rules and target not in seen and len(seen) < MAX_TARGETS:
            seen.add(target)
            prerequisites, recipe = rules[target]
            needed = _expand(" ".join(prerequisites), known).split()
            for other in needed:
                if resolve(folder, other) not in snapshot.files:
                    visit(other)
            own = known | {"@": target, "@D": posixpath.dirname(target) or "."}
            own |= {"<": "".join(needed[:1]), "^": " ".join(needed)}
            busy = (line for line in recipe if not STAMP.fullmatch(line))
            lines.extend(f"({_expand(line, own).lstrip('@+- ')}\n)" for line in busy)

    for target in [word for word in plain if "=" not in word] or [n for n in rules if n[0] != "."][:1]:
        visit(target)
    exported = [*makefile.defaults, *makefile.variables] if ALL in makefile.exported else makefile.exported
    env = {name: _expand(known.get(name, ""), known) for name in exported}
    return [Script("\n".join(lines), folder, path, env | given)] if lines else []


def _with_includes(snapshot: Snapshot, path: str, folder: str) -> str:
    def included(line: re.Match[str]) -> str:
        return "\n".join(read_text(snapshot, resolve(folder, name)) for name in line[1].split()[:5])

    return re.sub(r"(?m)^[-s]?include ([^#\n]*).*", included, read_text(snapshot, path), count=10)


def _parse(content: str) -> Makefile:
    """Of a conditional, the first branch is read."""
    found = Makefile({}, {}, [], {})
    recipe: list[str] = []
    is_skipped = False
    for line in content.replace("\\\n", " ").split("\n")[:3000]:
        word = "" if line.startswith("\t") else line.strip().partition(" ")[0]
        if word in ("else", "define", "endif", "endef") or is_skipped:
            is_skipped = word not in ("endif", "endef")
        elif line.startswith("\t"):
            recipe.append(line.strip())
        elif variable := re.match(r" *+(export +)?(\w++) *+([:?+!]*+)= *+([^#]*)", line):
            name, kind, value = variable[2], variable[3], variable[4].strip()
            value = f"{found.variables.get(name, '')} {value}" if kind == "+" else value
            into = found.defaults if kind == "?" else found.variables
            into[name] = UNKNOWN if kind == "!" else value[:MAX_WORD_LENGTH]
            found.exported.extend([name] if variable[1] else [])
        elif word == "export":
            found.exported.extend(line.partition("#")[0].split()[1:] or [ALL])
        elif rule := re.fullmatch(r"([^:#=]++)::?([^#=;]*+)(?:;(.*)|#.*)?", line):
            prerequisites, recipe = found.rules.setdefault(rule[1].strip(), ([], []))
            prerequisites.append(rule[2])
            recipe += filter(None, [rule[3]])
    return found


def _expand(line: str, known: dict[str, str]) -> str:
    def replace(match: re.Match[str]) -> str:
        name = match[1] or match[0][1:]
        is_function = name not in known and not re.fullmatch(r"\w+", name)
        return "\0" if match[0] == "$$" else UNKNOWN if is_function else known.get(name, "")

    for _ in range(6):
        line = REFERENCE.sub(replace, line, count=50) if len(line) <= MAX_WORD_LENGTH else UNKNOWN
    return line.replace("\0", "$") if len(line) <= MAX_WORD_LENGTH else UNKNOWN
