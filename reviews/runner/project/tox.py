"""What tox installs and runs in its plainest environment, as a script."""

import configparser
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from reviews.engine.change import Snapshot
from reviews.runner.manifests import join, read_manifest, table
from reviews.runner.project.files import CHECKOUT, listed, read_text, resolve, strings, text
from reviews.runner.project.jobs import Script, Step
from reviews.runner.project.matrix import MAX_COMBINATIONS, plainest
from reviews.runner.project.shell import MAX_WORD_LENGTH, UNKNOWN, all_options, render, values_of

Sections = dict[str, dict[str, str]]  # keys have no underscores, as tox takes most in both spellings


def from_tox(step: Step, snapshot: Snapshot) -> list[Script]:
    options, _, passed = all_options(step.words[1:], "-[ecfm]|--(?:installpkg|workdir|conf)")
    named = values_of(options, "-c", "--conf") or ["tox.ini", "setup.cfg", "pyproject.toml", "tox.toml"]
    for path in (resolve(step.folder, name) for name in named):
        if sections := snapshot.once(f"tox {path}", lambda: _read(snapshot, path)):  # noqa: B023
            break
    else:
        return []
    asked = ",".join(values_of(options, "-e")) or step.env.get("TOXENV", "")
    names = _names(asked.replace(UNKNOWN, "") or sections.get("tox", {}).get("envlist", "")) or ["py"]
    if wanted := values_of(options, "-f"):
        factors = {each for each in wanted[0].split("-") if not each.startswith("py")}
        names = [name for name in names if factors <= {*name.split("-")}] or names
    usual = [name for name in names if re.match(r"py(?:\d|\b)", name)] or names
    name = plainest([{"env": name} for name in usual])[0]["env"]
    environment = _Environment(sections, name, step, render(passed))
    if values_of(options, "--notest"):
        return []
    return [Script(environment.script(), step.folder, path, environment.variables())]


class _Environment:
    def __init__(self, sections: Sections, name: str, step: Step, arguments: str) -> None:
        self.sections, self.name, self.step, self.arguments = sections, name, step, arguments
        own = [
            each for title, each in sections.items() if title[:8] == "testenv:" and name in _names(title[8:])
        ]
        self.settings = sections.get("testenv", {}) | (own[0] if own else {})

    def script(self) -> str:
        lines = [f"pip install {_requirement(line)}" for line in self.lines("deps")]
        groups = ",".join(self.lines("dependencygroups")).replace(" ", "").split(",")
        lines += [render(["pip", "install", "--group", group]) for group in groups if group]
        skips = [*self.lines("skipinstall"), self.sections.get("tox", {}).get("skipsdist", "")]
        if "true" not in map(str.lower, skips) or self.lines("usedevelop"):
            extras = ",".join(self.lines("extras")).replace(" ", "")
            lines.append(render(["pip", "install", "-e", f".[{extras}]" if extras else "."]))
        lines += [render(["cd", folder]) for folder in self.lines("changedir")]
        commands = self.lines("commandspre") + self.lines("commands")
        return "\n".join([*lines, *(line.lstrip("-! ") for line in commands)])

    def variables(self) -> dict[str, str]:
        pairs = (line.split("=", 1) for line in self.lines("setenv") if "=" in line)
        return {name.strip(): value.strip() for name, value in pairs}

    def lines(self, key: str) -> list[str]:
        value = self._applying(self.settings.get(key, ""))
        for _ in range(4):  # the innermost first
            value = re.sub(r"(?<!\$)\{([^{}]*+)\}", self._substitute, value[: 4 * MAX_WORD_LENGTH], count=100)
        return [line.strip() for line in value[: 4 * MAX_WORD_LENGTH].split("\n") if line.strip()]

    def _applying(self, value: str) -> str:
        factors, kept = {*self.name.split("-")}, []
        for line in value[: 4 * MAX_WORD_LENGTH].replace("\\\n", " ").split("\n"):
            if condition := re.match(r"((?:[\w.!{}-]|, ?)++) ?:(?:\s+|$)", line):
                choices = (name.split("-") for name in _names(condition[1]))
                if not any(all((f.lstrip("!") in factors) != (f[:1] == "!") for f in c) for c in choices):
                    continue
            kept.append(line[condition.end() if condition else 0 :].partition(" #")[0])
        return "\n".join(kept)

    def _substitute(self, match: re.Match[str]) -> str:
        if other := re.fullmatch(r"\[(.*)\](\w+)", match[1]):
            return self._applying(self.sections.get(other[1], {}).get(other[2].replace("_", ""), ""))
        kind, _, rest = match[1].partition(":")
        if kind == "env":
            name, _, default = rest.partition(":")
            return self.step.env.get(name, default)
        known = dict.fromkeys(("toxinidir", "toxroot"), join(CHECKOUT, self.step.folder))
        known |= {"posargs": self.arguments or rest, "envpython": "python", "envname": self.name, "/": "/"}
        known |= {"envbindir": "venv/bin", "tty": "", "": ":"}
        return known.get(kind.replace("_", ""), UNKNOWN)


def _requirement(line: str) -> str:
    option = re.match(r"(-[rce]|--[\w-]+)[ =]?(.*)", line)
    return render(filter(None, option.groups()) if option else [line])


def _names(written: str) -> list[str]:
    """`py{311,312}-a, docs` names three."""
    names = re.findall(r"(?:\{[^{}]*+\}|[^\s,{}])++", written[:MAX_WORD_LENGTH])
    for _ in range(6):
        split = (re.split(r"\{([^{}]*)\}", name, maxsplit=1) for name in names[:MAX_COMBINATIONS])
        names = [
            parts[0] + each.strip() + "".join(parts[2:])
            for parts in split
            for each in "".join(parts[1:2]).split(",")[:30]
        ]
    return names[:MAX_COMBINATIONS]


def _read(snapshot: Snapshot, path: str) -> Sections:
    found: Mapping[str, Mapping[str, Any]]
    ini = read_text(snapshot, path)
    if path.endswith(".toml"):
        toml = table(read_manifest(snapshot, path), *(("tool", "tox") if "pyproject" in path else ()))
        ini = text(toml.get("legacy_tox_ini"))
        found = {"tox": toml, "testenv": table(toml, "env_run_base")}
        found |= {f"testenv:{name}": table(each) for name, each in table(toml, "env").items()}
    if ini or not path.endswith(".toml"):
        parser = configparser.ConfigParser(interpolation=None, strict=False)
        with suppress(configparser.Error):
            parser.read_string(ini)
        found = {title.removeprefix("tox:"): parser[title] for title in parser.sections()[:100]}
    sections = {
        title: {key.replace("_", ""): _as_ini(value) for key, value in each.items()}
        for title, each in found.items()
    }
    return sections if any("commands" in each for each in sections.values()) else {}


def _as_ini(value: Any) -> str:
    if isinstance(value, dict):
        return "\n".join(f"{name}={each}" for name, each in value.items() if isinstance(each, str))
    if not isinstance(value, list):
        return str(value)
    lines = (
        " ".join(map(_toml_word, line)) if isinstance(line, list) else text(line) for line in listed(value)
    )
    return "\n".join(lines)


def _toml_word(word: Any) -> str:
    if table(word).get("replace") == "posargs":
        return f"{{posargs:{render(strings(word.get('default')))}}}"
    return text(word) if "{" in text(word) else render(strings(word))
