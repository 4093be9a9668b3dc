"""Strips what only starts another command: the environment is active, and coverage is measured our way."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from reviews.runner.project.shell import ASSIGNMENT, split_options, values_of

UV_VALUED = (
    r"-[pw]|--(?:with(?:-requirements|-editable)?|(?:no-|only-)?group|extra|python|package|project|directory"
    r"|env-file|resolution|from|index(?:-url)?)"
)
# Each launcher, and its options that take a value.
LAUNCHERS = {
    "uv run": UV_VALUED,
    "uv tool run": UV_VALUED,
    "uvx": UV_VALUED,
    **dict.fromkeys(("poetry run", "pipenv run", "pipx run", "bundle exec", "cross-env", "time", "exec"), ""),
    "pdm run": "-p",
    "env": "-u",
    "npx": "-p|--package",
    "npm exec": "-p|--package",
    "pnpx": "",
    "bunx": "",
    "dotenv": "-[efv]",
    "dotenvx run": "-f|--env-file",
    "env-cmd": "-f|--file",
    "xvfb-run": "-[sn]|--server-args",
    "nyc": "-[rxni]|--(?:reporter|exclude|include|require|report-dir|lines|branches|functions|statements)",
    "c8": "-[rxnoc]|--(?:reporter|exclude|include|config|reports-dir|src|lines|branches|functions)",
    "istanbul cover": "-x|--report",
    "coverage run": "--(?:source|rcfile|omit|include|data-file|context|concurrency)",
}
MODULES = ("pip", "coverage", "tox", "nox", "uv", "poetry", "pipenv", "pdm")
INSTALLED = re.compile(r"(?:.*/)?(?:node_modules/\.bin|\.?v?env[\w.-]*/bin|\.local/bin)/|(?:/usr)?/bin/")


class Launched(NamedTuple):
    words: list[str]
    env: dict[str, str]
    env_files: list[str]
    folder: str
    install: list[str]  # what `uv run` would install first, as a command


def launched(command: Sequence[str]) -> Launched:
    words, env, files, folder, install = [*command], {}, [], "", []
    while words:
        if ASSIGNMENT.match(words[0]):
            name, _, env[name] = words.pop(0).partition("=")
            continue
        if prefix := INSTALLED.match(words[0]):
            words[0] = words[0][prefix.end() :]
        if re.fullmatch(r"python[\d.]*|py", words[0]):
            words[0] = "python"
            options, rest = split_options(words[1:], "-[mWXc]")
            if (module := "".join(values_of(options, "-m")[:1])) in MODULES and "-m" in words:
                words = [module, *words[words.index("-m") + 2 :]]
        if words[:2] == ["hatch", "run"] and "".join(words[2:3]).endswith("pytest"):  # after its environment
            words[:3] = ["pytest"]
        if words[0] in ("docker", "docker-compose") and "exec" in words:  # our server takes the same client
            inside = split_options(words[words.index("exec") + 1 :], "-[euw]|--(?:env|user|workdir)")[1][1:]
            words = inside if inside[:1] in (["psql"], ["createdb"], ["mysql"]) else words
        size = next((n for n in (3, 2, 1) if " ".join(words[:n]) in LAUNCHERS), 0)
        if not size:
            break
        name = " ".join(words[:size])
        options, rest = split_options(words[size:], f"{LAUNCHERS[name]}|-m")
        if module := "".join(values_of(options, "-m")[:1]):
            rest = ["python", "-m", module, *words[words.index("-m") + 2 :]] if "-m" in words else []
        elif rest and (rest[0].endswith(".py") or name == "coverage run") and rest[0] != "pytest":
            rest = ["python", *rest]
        if name == "uv run":
            install = ["uv", "sync", *(f"{key}={value}".rstrip("=") for key, value in options)]
            folder = "".join(values_of(options, "--directory")[:1])
        if "env" in name.split()[0].replace("pipenv", "") or name == "uv run":
            named = values_of(options, "-e", "-f", "--file", "--env-file")
            files += named or [".env"] * name.startswith(("dotenv", "env-cmd"))
        if name in ("nyc", "c8") and rest[:1] in (["report"], ["check-coverage"], ["merge"]):
            rest = []
        words = rest[1:] if name == "dotenv" and rest[:1] == ["run"] else rest
        words = words[1:] if words[:1] == ["--"] else words
    return Launched(words, env, files, folder, install)
