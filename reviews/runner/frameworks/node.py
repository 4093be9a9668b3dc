"""`node --test`. A preloaded script takes over each file's process, whichever launcher started it."""

import re

from reviews.runner.frameworks.framework import Invocation, Progress, Request
from reviews.runner.frameworks.line_report import hook_variables, read_lines

NO_TESTS: tuple[int, ...] = ()
PROGRESS: Progress = "each test"
# Each file needs its own process, and a part of a suite cannot meet the whole suite's coverage threshold.
UNWANTED_FLAGS = r" --(?:experimental-)?test-(?:isolation|coverage-(?:lines|branches|functions))[= ]\S+"
read_report = read_lines


def invocation(request: Request) -> Invocation:
    command = re.sub(UNWANTED_FLAGS, "", request.suite.command or "node --test")
    command = re.sub(r"\bNODE_OPTIONS=", 'NODE_OPTIONS="$NODE_OPTIONS "', command)
    if request.capturing:  # files that run at once would meet in a shared database in another order each time
        command = re.sub(r" --test-concurrency[= ]\S+", "", command)
        command = re.sub(r" --test(?!\S)", " --test --test-concurrency=1", command)
    preload = r'export NODE_OPTIONS="--require \"$LOCALDOST_PRELOAD\" ${NODE_OPTIONS:-}"'
    files = [request.from_folder(target.path) for target in request.targets if not request.discovers]
    return Invocation(
        f"{preload}\n{command}",
        [f"./{file}" if file.startswith("-") else file for file in files],
        hook_variables(request)
        | {"LOCALDOST_PRELOAD": f"{request.workspace.support}/reporters/node_file.cjs"},
    )


def listing(request: Request) -> Invocation:
    run = invocation(request)
    return run._replace(env={**run.env, "LOCALDOST_LIST_ONLY": "1"})


def read_listing(request: Request) -> list[str]:
    return [*map(request.absolute, read_lines(request).listed)]
