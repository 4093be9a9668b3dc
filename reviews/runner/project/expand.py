"""Follows shell text as a shell would, into the scripts that it calls, and lists its simple commands."""

import posixpath
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from reviews.engine.change import Snapshot
from reviews.runner.manifests import join
from reviews.runner.project import package_scripts
from reviews.runner.project.commands import read_command
from reviews.runner.project.files import CHECKOUT, exists, is_outside, read_dotenv, read_text, resolve
from reviews.runner.project.jobs import Script, Step
from reviews.runner.project.launchers import launched
from reviews.runner.project.makefile import from_make
from reviews.runner.project.nox import from_nox
from reviews.runner.project.shell import ASSIGNMENT, EACH, MAX_WORDS, UNKNOWN, Command, expand, split_commands
from reviews.runner.project.steps import is_harmless, is_unwanted
from reviews.runner.project.tox import from_tox

MAX_DEPTH = 8
MAX_COMMANDS = 5000
MAX_CHARACTERS = 2_000_000
MAX_VARIABLES = 300
SHELLS = ("sh", "bash", "zsh", "source", ".")
BLOCKS = {"if": "fi", "for": "done", "while": "done", "until": "done", "case": "esac", "{": "}"}
# As in `export $(cat .env | xargs)`.
EXPORTED_FILE = re.compile(r"^export \$\((?:cat|xargs <|e?grep -v \S+) ?([^\s|)]+)")
SET_BY_CI = {"CI": "true", "GITHUB_ACTIONS": "true", "RUNNER_OS": "Linux", "GITHUB_ENV": "GITHUB_ENV"}
SET_BY_CI |= dict.fromkeys(("GITHUB_WORKSPACE", "CI_PROJECT_DIR", "TRAVIS_BUILD_DIR"), CHECKOUT)
SET_BY_CI |= dict.fromkeys(("HOME", "PATH", "GITHUB_OUTPUT", "GITHUB_PATH", "GITHUB_STEP_SUMMARY"), UNKNOWN)
SET_BY_CI |= {"BASH_ENV": "GITHUB_ENV"}  # CircleCI's


def from_shell(step: Step, snapshot: Snapshot) -> list[Script]:
    words = [*step.words]
    if is_named := words[0] in SHELLS:
        words.pop(0)
        while words and words[0].startswith("-"):
            if words.pop(0).endswith("c") and words:
                return [Script(words[0], step.folder, step.source)]
    if not words or not (is_named or "/" in words[0]):
        return []
    content = read_text(snapshot, path := resolve(step.folder, words[0]))
    is_shell = is_named or path.endswith(".sh") or re.match(r"#!.{0,40}\b(?:ba|z)?sh\b", content)
    # Scripts find their own folder in many ways, which all come to this.
    own = r"""\$\(dirname (?:-- )?"?\$(?:0|\{0\}|\{?BASH_SOURCE(?:\[0\])?\}?)"?\)|\$\{0%/\*\}"""
    content = re.sub(own, lambda _: join("${GITHUB_WORKSPACE}", posixpath.dirname(path)), content)
    content = re.sub(r"""\$\( ?cd "?([^\s"()]{1,200})"? (?:&?> ?/dev/null )?&& pwd ?\)""", r"\1", content)
    return [Script(content, step.folder, path, arguments=words[1:])] if content and is_shell else []


CALLERS: dict[str, Callable[[Step, Snapshot], list[Script]]] = {
    **dict.fromkeys(package_scripts.MANAGERS, package_scripts.from_manager),
    **dict.fromkeys(("run-s", "run-p", "npm-run-all", "npm-run-all2"), package_scripts.from_run_all),
    **dict.fromkeys(("turbo", "nx", "lerna"), package_scripts.from_task_runner),
    "concurrently": package_scripts.from_concurrently,
    "node": package_scripts.from_node,
    "make": from_make,
    "tox": from_tox,
    "nox": from_nox,
}


@dataclass
class Budget:
    """Shared by all that one file leads to, since scripts may call each other without end."""

    commands: int = MAX_COMMANDS
    characters: int = MAX_CHARACTERS

    def spend(self, characters: int = 0) -> bool:
        self.commands -= 1
        self.characters -= characters
        return self.commands > 0 and self.characters > 0


@dataclass
class Block:
    end: str
    runs: bool
    has_run: bool = True  # one of its branches
    header: Sequence[str] = ()  # of a `for` loop that is reached
    body: list[Command] = field(default_factory=list)
    is_nested: bool = False  # it holds another block


class Shell:
    def __init__(self, snapshot: Snapshot, script: Script, budget: Budget, depth: int = 0) -> None:
        self.snapshot, self.script, self.budget, self.depth = snapshot, script, budget, depth
        self.folder, self.env = script.folder, dict(script.env)
        self.variables: dict[str, str] = {}  # not exported
        self.for_later_steps: dict[str, str] = {}
        self.steps: list[Step] = []
        self._blocks: list[Block] = []
        self._folders: list[str] = []
        self._functions: set[str] = set()
        self._exports_all = False
        self._status: bool | None = None  # of the last command, where it can be told

    def run(self) -> list[Step]:
        if self.depth > MAX_DEPTH or not self.budget.spend(len(self.script.text)):
            return []
        is_function = False
        for command in split_commands(self.script.text):
            if not self.budget.spend():
                break
            if command.words[:1] == ["function"]:
                is_function = True
                self._functions.update(command.words[1:2])
            if command.after == "(" and len(command.words) == 1 and command.words[0] not in BLOCKS:
                is_function = True
                self._functions.add(command.words[0])
            elif command.words:
                self._follow(command, is_function)
                is_function = is_function and "{" not in command.words
            if command.after == "(":
                self._folders.append(self.folder)
            elif command.after == ")" and self._folders:
                self.folder = self._folders.pop()
        return self.steps

    def _follow(self, command: Command, is_function: bool) -> None:
        """Functions and waiting loops are passed over. An `if` that cannot be told takes its first branch."""
        words, blocks = [*command.words], self._blocks
        loop = next((block for block in blocks if block.header), None)
        is_cut = {"&&": self._status is False, "||": self._status is not False}.get(command.before, False)
        if is_function and "{" in words:
            words = words[words.index("{") :]
        while words and words[0] in (*BLOCKS, *BLOCKS.values(), "then", "else", "elif", "do"):
            keyword = words.pop(0)
            if keyword in BLOCKS:
                runs = keyword in ("if", "{") and not (is_function or is_cut)
                is_loop = keyword == "for" and not is_cut and all(block.runs for block in blocks)
                blocks.append(Block(BLOCKS[keyword], runs, not runs, words if is_loop else ()))
                if loop:
                    loop.is_nested = True
                if keyword == "for":
                    return
            elif blocks and keyword == blocks[-1].end:
                if (ended := blocks.pop()).header:
                    self._repeat(ended)
            elif blocks and keyword == "then":
                blocks[-1].runs = not blocks[-1].has_run and self._status is not False
                blocks[-1].has_run |= blocks[-1].runs
            elif blocks and keyword in ("else", "elif"):
                blocks[-1].runs = not blocks[-1].has_run
        if words and not is_cut and all(block.runs for block in blocks):
            self._status = None
            self._simple(command._replace(words=words))
        elif words and loop:
            loop.body.append(command._replace(words=words))

    def _repeat(self, loop: Block) -> None:
        """Its body is read once, for the steps that prepare. The words stay as written: files come and go."""
        shell = Shell(self.snapshot, self.script, self.budget, self.depth)
        shell.folder, shell.env, shell._functions = self.folder, dict(self.env), self._functions
        shell.variables = self.variables | {loop.header[0]: EACH}
        for command in loop.body:
            shell._simple(command)
        busy = [step for step in shell.steps if step.words and not is_harmless(step)]
        items = self._expand(loop.header[2:])
        is_plain = (
            len(busy) == 1
            and not loop.is_nested
            and not any({"&&", "||"} & {command.before, command.after} for command in loop.body)
            and busy[0].folder == self.folder
            and bool(items)
            and not re.search("[$`]", "".join(loop.header))
        )
        for step in busy:
            inside = (each for each in step.walk() if each.words and not each.inner)
            if not any(is_unwanted(each) or read_command(each, self.snapshot) for each in inside):
                is_repeatable = is_plain and step.is_plain
                self.steps.append(step._replace(inner=(), repeated_for=items, is_plain=is_repeatable))

    def _expand(self, written: Sequence[str]) -> list[str]:
        known = {**SET_BY_CI, **self.env, **self.variables, "PWD": join(CHECKOUT, self.folder)}
        words = [word for raw in written for word in expand(raw, known, self.script.arguments)][:MAX_WORDS]
        self.budget.spend(sum(map(len, words)))
        return words

    def _simple(self, command: Command) -> None:
        words = self._expand(command.words)
        files = [(sign, "".join(self._expand([file]))) for sign, file in command.redirects]
        output = next((pair for pair in files if pair[0] in (">", ">>") and pair[1] != "/dev/null"), ())
        name = words[0] if words else ""
        if name == "export" and (listing := EXPORTED_FILE.search(" ".join(command.words))):
            self.env |= self._dotenv(listing[1])
        elif name == "set" and (option := re.search(r"([-+])(?:[a-z]*a|o allexport)", " ".join(words))):
            self._exports_all = option[1] == "-"
        elif name == "cat" and output and output[-1] == "GITHUB_ENV":
            self.for_later_steps |= self._dotenv(words[-1])
        elif name == "export" or all(map(ASSIGNMENT.match, words)):
            self._assign(words, name == "export")
        elif name in ("[", "[[", "test"):
            self._status = self._holds([word for word in words[1:] if word not in ("]", "]]")])
        elif name in ("cd", "pushd", "popd"):
            self._folders += [self.folder] * (name == "pushd")
            is_back = name == "popd" and self._folders
            self.folder = self._folders.pop() if is_back else resolve(self.folder, words[-1])[:500]
        elif name == "echo" and output and output[-1] == "GITHUB_ENV":
            key, _, value = " ".join(words[1:]).removeprefix("export ").partition("=")
            self.for_later_steps[key] = value
        elif name not in self._functions and not is_outside(self.folder):
            is_plain = "|" not in (command.before, command.after) and command.after != "&"
            given = next((file for sign, file in files if sign == "<"), "")
            self._call(words, output, given, is_plain and not any("<<" in sign for sign, _ in files))

    def _dotenv(self, path: str) -> dict[str, str]:
        return read_dotenv(self.snapshot, resolve(self.folder, path.strip("'\"")))

    def _assign(self, words: list[str], is_exported: bool) -> None:
        for name, is_given, value in (word.partition("=") for word in words[is_exported:]):
            if len(self.env) + len(self.variables) < MAX_VARIABLES and (is_given or name in self.variables):
                earlier = self.variables.pop(name, "")
                into = self.env if is_exported or self._exports_all or name in self.env else self.variables
                into[name] = value if is_given else earlier

    def _holds(self, words: list[str]) -> bool | None:
        if any(UNKNOWN in word for word in words):
            return None
        match words:
            case ["!", *rest]:
                return None if (holds := self._holds(rest)) is None else not holds
            case ["-f" | "-d" | "-e" | "-x", path]:
                return exists(self.snapshot, resolve(self.folder, path))
            case ["-z" | "-n" as sign, *value]:
                return any(value) == (sign == "-n")
            case [left, "=" | "==" | "!=" as sign, right] if "*" not in right:
                return (left == right) == (sign != "!=")
        return None

    def _call(self, written: list[str], output: tuple[str, ...], given: str, is_plain: bool) -> None:
        words, env, env_files, moved, install = launched(written)
        folder, source = resolve(self.folder, moved), self.script.source
        for path in env_files:
            env = read_dotenv(self.snapshot, resolve(folder, path)) | self.env | env
        if install:
            self.steps.append(Step(install, folder, self.env, source))
        if not words or is_outside(folder):
            return
        is_from_npm = source.endswith("package.json") or bool(re.search("npx|node_modules/", written[0]))
        step = Step(words, folder, self.env | env, source, (), output, is_plain, is_from_npm, given)
        inner = []
        for script in CALLERS.get(words[0], from_shell)(step, self.snapshot):
            script = script._replace(env={**step.env, **script.env})
            shell = Shell(self.snapshot, script, self.budget, self.depth + 1)
            shell._exports_all = self._exports_all and words[0] in ("source", ".")
            inner.append(Step((), script.folder, script.env, script.source, shell.run()))
            self.for_later_steps |= shell.for_later_steps
            if words[0] in ("source", "."):
                self.env, self.variables = shell.env, self.variables | shell.variables
                self._functions |= shell._functions
        self.steps.append(step._replace(inner=inner))
