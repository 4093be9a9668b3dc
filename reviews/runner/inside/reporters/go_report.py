"""Runs `go test` with the arguments that it is given, narrowed to the chosen tests, and reports each one."""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import sys
import threading
import time
from collections import defaultdict
from typing import Any, Iterator

from localdost_report import announce, is_done, record, should_load  # type: ignore[import-not-found]

SWITCHES = (
    "a|artifacts|asan|benchmem|buildvcs|c|cover|failfast|fullpath|json|linkshared|modcacherw|msan|n|race"
    "|short|trimpath|v|work|x"
)
TAKE_ANY_VALUE = r"\w+flags|\w+profile|coverpkg|exec|modfile|o|outputdir|overlay|toolexec|trace"
CHOOSE_FILES = ("tags", "mod", "modfile", "race", "overlay")
TEST = re.compile(r"func ((?:Test|Fuzz|Example)(?![a-z])\w*)\(")
FRAMING = re.compile(r"\s*(?:=== [A-Z]+|--- [A-Z]+:) ")
PLACE = re.compile(r"(?m)^\s*\S+\.go:\d+(?::\d+)?: ?")
PANIC = re.compile(r"(?m)^(?:panic|fatal error): .*?(?= \[recovered|$)")
HEARTBEAT_SECONDS = 10


class Arguments:
    def __init__(self, words: list[str]) -> None:
        self.flags: dict[str, str] = {}
        self.patterns: list[str] = []
        self.for_tests: list[str] = []
        while words:
            word, *words = words
            name = word.lstrip("-").partition("=")[0]
            if not word.startswith("-"):
                self.patterns.append(word)
            elif name == "args":
                self.for_tests, words = [word, *words], []
            elif "=" in word or not words or re.fullmatch(SWITCHES, name):
                self.flags[name] = word
            elif words[0].startswith(("-", "./")) and not re.fullmatch(TAKE_ANY_VALUE, name):
                self.flags[name] = word  # a switch of the tests' own
            else:
                self.flags[name], words = f"{word}={words[0]}", words[1:]


class Package:
    def __init__(self, listed: dict[str, Any], titles: dict[str, list[list[str]]]) -> None:
        self.name = listed["ImportPath"]
        self.uses = {self.name, f"{self.name}_test"}
        self.uses.update(*(listed.get(key, ()) for key in ("Deps", "TestImports", "XTestImports")))
        self.places: dict[str, tuple[str, int]] = {}
        self.files: list[str] = []  # the chosen ones
        self.waiting: dict[str, None] = {}
        for name in (*listed.get("TestGoFiles", ()), *listed.get("XTestGoFiles", ())):
            file = os.path.join(listed["Dir"], name)
            with open(file, encoding="utf-8-sig", errors="replace") as source:
                found = {
                    m[1]: n for n, m in enumerate(map(TEST.match, source), 1) if m and m[1] != "TestMain"
                }
            self.places.update({test: (file, line) for test, line in found.items()})
            if found and should_load(file):
                self.files.append(file)
                named = {title[0] for title in titles.get(file, ())} or found
                self.waiting.update({t: None for t in found if t in named and not is_done(file, [t])})
        self.reset()

    def reset(self) -> None:
        self.output: dict[str, list[str]] = defaultdict(list)  # by test; "" for the package's own
        self.running: dict[str, None] = {}
        self.has_started = self.has_failure = False

    def file_of(self, test: str) -> str:
        return self.places.get(test.partition("/")[0], (self.files[0], 0))[0]

    def take(self, action: str, test: str, event: dict[str, Any]) -> None:
        if action == "output" and not FRAMING.match(event["Output"]):
            self.output[test].append(event["Output"])
        elif test and action in ("run", "cont"):
            self.has_started, self.running[test] = True, None
        elif action == "pause":
            self.running.pop(test, None)
            if test in self.waiting:  # a hang is laid to the first test that is announced and has no result
                self.take_back(test)
                announce([(self.file_of(test), [test])])
        elif test and action in ("pass", "skip", "fail"):
            self.running.pop(test, None)
            self.conclude(test, action, seconds=event.get("Elapsed", 0))

    def conclude(self, test: str, action: str, **details: object) -> None:
        file, line = self.file_of(test), self.places.get(test.partition("/")[0], ("", None))[1]
        self.waiting.pop(test, None)
        if action == "fail":
            self.has_failure = True
            text = "".join(self.output[test])
            at = re.search(rf"\b{re.escape(os.path.basename(file))}:(\d+)", text)
            line, panic = int(at[1]) if at else line, PANIC.search(text)
            summary = (
                panic[0] if panic else PLACE.sub("", text).strip() or "It failed, or a subtest of it did."
            )
            details = {"summary": summary, "message": text, "assertion": not panic, **details}
        result = {"pass": "passed", "skip": "skipped", "fail": "failed"}[action]
        record(file, test.split("/"), result, line=line, **details)

    def end(self, has_failed: bool, compiler: dict[str, list[str]]) -> bool:
        """Whether its process died with tests left, which are worth another start."""
        own = "".join(self.output[""])
        died = has_failed and (self.running or any(PANIC.search("".join(o)) for o in self.output.values()))
        for test in list(self.running):
            self.output[test].append(own)
            self.conclude(test, "fail", crashed=True)
        if has_failed and not self.has_failure:
            blocks = [lines for name, lines in compiler.items() if name in self.uses] or compiler.values()
            text = ("" if self.has_started else "".join(map("".join, blocks))) + own
            summary = next(filter(None, (PLACE.sub("", line).strip() for line in text.splitlines())), "")
            for file in self.files:
                record(file, [], "failed", setup=True, summary=summary or "Its package failed.", message=text)
        if died and self.has_failure and self.waiting:
            self.take_back(*self.waiting)
            announce((self.file_of(test), [test]) for test in self.waiting)
            return True
        self.take_back(*self.waiting)  # such as an example with no output, or a test that a flag leaves out
        return False

    def take_back(self, *tests: str) -> None:
        for test in tests:
            record(self.file_of(test), [test], "not_run", loaded=True)


class Run:
    def __init__(self, arguments: Arguments) -> None:
        self.arguments = arguments
        self.under_way: set[str] = set()
        self.status = 0

    def packages(self) -> Iterator[Package]:
        flags = [flag for name, flag in self.arguments.flags.items() if name in CHOOSE_FILES]
        command = ["go", "list", "-e", "-json", *flags, *self.arguments.patterns]
        listing = subprocess.run(command, stdout=subprocess.PIPE, check=False)
        if listing.returncode:
            sys.exit(listing.returncode)
        with open(os.environ["LOCALDOST_CHOICE"], encoding="utf-8") as choice:
            titles = json.load(choice)["titles"]
        for text in re.findall(r"(?ms)^\{$.*?^\}$", listing.stdout.decode(errors="replace")):
            listed = json.loads(text)
            if "Error" in listed and not os.path.isdir(listed.get("Dir", "")):
                sys.exit(listed["Error"]["Err"])
            yield Package(listed, titles)

    def all(self) -> int:
        if "race" in self.arguments.flags and not _can_compile_c():
            print("The tests run without -race, which needs a C compiler.", flush=True)
            del self.arguments.flags["race"]
        packages = [package for package in self.packages() if package.waiting]
        whole = [package for package in packages if len(package.waiting) == len(package.places)]
        parts = [package for package in packages if len(package.waiting) < len(package.places)]
        announce((each.file_of(test), [test]) for each in (*parts, *whole) for test in each.waiting)
        if packages:
            threading.Thread(target=self.beat, args=(packages[0].files[0],), daemon=True).start()
        for package in parts:
            self.rest_of(package)
        for package in self.test(whole, {}) if whole else ():
            self.rest_of(package)
        return self.status

    def beat(self, file: str) -> None:
        """Compiling is silent and may take long, and a report that stands still is taken for a hang."""
        while True:
            time.sleep(HEARTBEAT_SECONDS)
            if not self.under_way:
                record(file, [], "not_run", listed=True)

    def rest_of(self, package: Package) -> None:
        own, slash, below = self.arguments.flags.get("run", "").partition("=")[2].partition("/")
        while True:
            left = len(package.waiting)
            names = "|".join(test for test in package.waiting if re.search(own, test))
            has_died = self.test([package], {"run": f"-run=^({names})${slash}{below}"})
            if not has_died or len(package.waiting) == left:
                return

    def test(self, packages: list[Package], narrowing: dict[str, str]) -> list[Package]:
        """Those that have tests left."""
        by_name = {package.name: package for package in packages}
        flags = {"json": "-json", "count": "-count=1", **self.arguments.flags, **narrowing}
        flags.pop("failfast", None)
        command = ["go", "test", *by_name, *flags.values(), *self.arguments.for_tests]
        compiler: dict[str, list[str]] = defaultdict(list)
        compiled, unfinished = "", []
        for package in packages:
            package.reset()
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
            for event in map(_event, process.stdout or ()):
                action, name, test = (event.get(key, "") for key in ("Action", "Package", "Test"))
                text = event.get("Output", "")
                if action == "build-output" and text.startswith("# "):
                    compiled = text.split()[1].strip("[]")
                elif action == "build-output":
                    compiler[compiled].append(text)
                elif name in by_name:
                    by_name[name].take(action, test, event)
                    self.under_way.add(name)
                    if not test and action in ("pass", "skip", "fail"):
                        self.under_way.discard(name)
                        package = by_name.pop(name)
                        unfinished += [package] if package.end(action == "fail", compiler) else []
                if not FRAMING.match(text):
                    print(text, end="", flush=True)
        self.status = self.status or process.returncode
        return unfinished + [package for package in by_name.values() if package.end(True, compiler)]


def _can_compile_c() -> bool:
    words = subprocess.run(
        ["go", "env", "CGO_ENABLED", "CC"], capture_output=True, check=False
    ).stdout.split()
    return len(words) > 1 and words[0] == b"1" and bool(shutil.which(words[1].decode()))


def _event(line: bytes) -> dict[str, Any]:
    """Before Go 1.24, the compiler's words come as plain text."""
    text = line.decode(errors="replace")
    try:
        return dict(json.loads(text))
    except (ValueError, TypeError):
        return {"Action": "build-output", "Output": text}


if __name__ == "__main__":
    sys.exit(Run(Arguments(sys.argv[1:])).all())
