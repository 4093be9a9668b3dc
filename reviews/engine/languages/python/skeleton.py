"""A skipped test for pytest, unittest or Django's runner."""

import keyword
import re

from reviews.engine.languages.literals import quoted
from reviews.engine.languages.testing.records import NOT_WRITTEN, SkeletonRequest

MAX_NAME_WORDS = 10
# Imported by such a name, the application's code would be run as a test or a hook, or hide the skip.
RUNNERS_NAME = re.compile(r"(?i:test|set_?up|tear_?down|pytest)|load_tests$|skip$")


def file_name(words: list[str], example: str, module: str) -> str:
    name = "_".join(words)
    return f"{name}_test.py" if example.endswith("_test.py") else f"test_{name}.py"


def write(request: SkeletonRequest) -> list[str]:
    framework, route, imported = request.framework, request.route, _import(request)
    if framework != "django" and request.example_framework == "unittest":
        framework = "unittest"  # pytest may not be installed
    words = re.findall(r"[a-z0-9]+", request.title.lower())[:MAX_NAME_WORDS] or ["scenario"]
    name = "_".join(words if words[0] == "test" and words[1:] else ["test", *words])
    body = [f"# {line}" for line in request.comments]
    if framework == "django" and route:
        body.append(f"self.client.{'post' if route.method == 'POST' else 'get'}({quoted(route.path)})")
    body.append("raise NotImplementedError")
    own = [imported] if imported else []
    if framework not in ("django", "unittest"):
        top = ["import pytest", *(own and ["", *own]), "", "", f'@pytest.mark.skip(reason="{NOT_WRITTEN}")']
        return [*top, f"def {name}():", *(f"    {line}" for line in body)]
    area = "".join(word.title() for word in re.findall(r"[A-Za-z]+", request.area)[:3])
    top = ["from unittest import TestCase, skip"]
    if framework == "django":
        top = ["from unittest import skip", "", "from django.test import TestCase"]
    return [
        *(*top, *(own and ["", *own]), "", ""),
        f"class {area or 'Scenario'}Tests(TestCase):",
        f'    @skip("{NOT_WRITTEN}")',
        f"    def {name}(self):",
        *(f"        {line}" for line in body),
    ]


def _import(request: SkeletonRequest) -> str:
    """The shortest name that starts at a top-level package and leads to the module."""
    steps = request.module.removesuffix(".py").removesuffix("/__init__").split("/")
    files, root = request.files, request.root
    start = len(root.split("/")) if root and request.module.startswith(f"{root}/") else 0
    packages = [n for n in range(start, len(steps)) if "/".join([*steps[: n + 1], "__init__.py"]) in files]
    if steps[start:][:1] == ["src"] and start not in packages:
        start += 1
    names = steps[start:]
    if not request.module.endswith(".py") or not names or not all(map(str.isidentifier, names)):
        return ""
    if any(map(keyword.iskeyword, names)):
        return ""
    module, name = ".".join(names), request.symbol
    return f"from {module} import {name}" if name and not RUNNERS_NAME.match(name) else f"import {module}"
