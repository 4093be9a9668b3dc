"""The package scripts that a command runs, through a package manager or a task runner."""

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

from reviews.engine.change import Snapshot
from reviews.runner.manifests import join, table
from reviews.runner.project.files import resolve, text
from reviews.runner.project.jobs import Script, Step
from reviews.runner.project.shell import all_options, render, split_options, values_of
from reviews.runner.project.workspaces import package_of, packages, selected

MANAGERS = ("npm", "pnpm", "yarn", "bun")
FOLDERS = ("--prefix", "-C", "--dir", "--cwd")
FILTERS = ("--filter", "-F", "--workspace", "--scope", "--projects", "--include")
EVERY = ("-r", "--recursive", "--workspaces", "-ws")
VALUED = "|".join((*FOLDERS, *FILTERS, "--concurrency", "--workspace-concurrency", "--loglevel"))
# Any other word names a script, or an installed program.
OWN_VERBS = re.compile(
    r"i|ci|install|clean-install|add|remove|rm|uninstall|up(?:date|grade)?|link|rebuild|config|set"
    r"|cache|audit|ls"
    r"|list|pack|publish|version|store|dedupe|fetch|prune|dlx|why|info|view|outdated|global"
    r"|policies|env|focus"
)


def from_manager(step: Step, snapshot: Snapshot) -> list[Script]:
    tool = step.words[0]
    valued = VALUED + "|-w" * (tool == "npm")
    options, rest = split_options(step.words[1:], valued)
    if rest[:1] == ["workspace"] and rest[1:]:
        options, rest = [*options, ("--filter", rest[1])], rest[2:]
    elif rest[:1] in (["workspaces"], ["recursive"]):
        more, rest = split_options(rest[2:] if rest[1:2] == ["foreach"] else rest[1:], valued)
        options += [*more, ("-r", "")]
    verb = rest.pop(0) if rest[:1] in (["run"], ["run-script"], ["exec"]) else ""
    more, rest = split_options(rest, valued)
    if not rest or (not verb and (OWN_VERBS.fullmatch(rest[0]) or (tool, rest[0]) == ("bun", "test"))):
        return []
    name, arguments = "test" if rest[0] == "t" else rest[0], [word for word in rest[1:] if word != "--"]
    if tool == "npm":  # it keeps the options before `--` for itself
        later, plain, passed = all_options(rest[1:], valued)
        more, arguments = more + later, plain + passed
    options += more
    folder = resolve(step.folder, "".join(values_of(options, *FOLDERS)[:1]))
    filters = [each for each in values_of(options, *FILTERS, "-w") if each]
    folders = selected(snapshot, folder, filters) if filters or values_of(options, *EVERY) else [folder]
    scripts = [] if verb == "exec" else _scripts(snapshot, folders, [name], arguments)
    if scripts or tool == "npm" or (verb != "exec" and len(folders) > 1) or name == "test":
        return scripts
    return [Script(render([name, *arguments]), each, step.source) for each in folders]


def from_node(step: Step, snapshot: Snapshot) -> list[Script]:
    is_script = step.words[1:2] == ["--run"]
    return _scripts(snapshot, [step.folder], step.words[2:3], step.words[4:]) if is_script else []


def from_run_all(step: Step, snapshot: Snapshot) -> list[Script]:
    own = packages(snapshot).get(package_of(snapshot, step.folder) or "", {})
    patterns = [word.split()[0] for word in all_options(step.words[1:], "")[1] if word.strip()]
    names = [name for each in patterns for name in table(own, "scripts") if fnmatchcase(name, each)]
    return [Script("\n".join(render(["npm", "run", name]) for name in names), step.folder, step.source)]


def from_concurrently(step: Step, _: Snapshot) -> list[Script]:
    lines = all_options(step.words[1:], "-[ncsp]|--(?:names|prefix-colors|success|prefix)")[1]
    runs = (re.sub(r"^(npm|pnpm|yarn):", "run-s ", line) for line in lines)
    return [Script(f"{line} &", step.folder, step.source) for line in runs]


def from_task_runner(step: Step, snapshot: Snapshot) -> list[Script]:
    """Turborepo, Nx and Lerna."""
    options, plain, passed = all_options(step.words[1:], f"{VALUED}|-[tp]|--targets?")
    tasks = [word for word in plain if word not in ("run", "run-many", "affected")]
    filters = values_of(options, *FILTERS, "-p")
    if step.words[0] == "nx":
        if targets := values_of(options, "-t", "--target", "--targets"):
            tasks = [*",".join(targets).split(","), *tasks]
        elif tasks:
            project, _, task = tasks[0].partition(":")
            tasks, filters = ([task], [project]) if task else (tasks[:1], tasks[1:2])
    folders = selected(snapshot, step.folder, [one for each in filters for one in each.split(",")])
    return _scripts(snapshot, folders, tasks, passed)


def _scripts(
    snapshot: Snapshot, folders: Iterable[str], names: Sequence[str], arguments: Sequence[str]
) -> list[Script]:
    found = []
    owners = [own for folder in folders if (own := package_of(snapshot, folder)) is not None]
    for name in names:
        for folder in owners:
            scripts = table(packages(snapshot)[folder], "scripts")
            if line := text(scripts.get(name)):
                lines = f"({text(scripts.get('pre' + name))}\n)\n{line} {render(arguments)}"
                found.append(Script(lines, folder, join(folder, "package.json")))
    return found
