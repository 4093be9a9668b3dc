"""A test that is honest about not being written: real imports, route and steps, under a skip."""

import json
import keyword
import posixpath
import re
import textwrap

from reviews.engine.analysis import Analysis
from reviews.engine.drafts.placing import Place
from reviews.engine.drafts.records import Scenario
from reviews.engine.drafts.unwritten import NOT_WRITTEN
from reviews.engine.languages.routing.route import Route
from reviews.engine.redact import MASK, redact
from reviews.engine.rules.subjects import Subjects

COMMENT_WIDTH = 88
MAX_NAME_WORDS = 10
IMPORTED = re.compile(
    r"(?m)^(?:import|const|let|var) (?P<names>[\w\s{},$]{1,2000}?)"
    r"""(?:\bfrom |= require\()["'](?P<source>[^"'\n]+)"""
)
# Imported by such a name, the application's code would be run as a test or a hook, or hide the skip.
RUNNERS_NAME = re.compile(r"(?i:test|set_?up|tear_?down|pytest)|load_tests$|skip$")


def write_skeleton(analysis: Analysis, scenario: Scenario, place: Place, framework: str, root: str) -> str:
    """`root` is the folder in which the test runs."""
    subject = place.module or next(iter(scenario.files), "")
    route = Subjects(analysis).route(subject, place.symbol) if scenario.type != "unit" else None
    notes = [
        *([f"Route: {route.label}"] if route else []),
        *(f"{number}. {step}" for number, step in enumerate(scenario.steps, 1)),
        *([f"Data: {scenario.data}"] if scenario.data else []),
        *([f"Expected: {scenario.expected}"] if scenario.expected else []),
    ]
    comments = [line for note in notes for line in textwrap.wrap(_plain(note), COMMENT_WIDTH)]
    if place.path.endswith(".py"):
        example = analysis.impact.inventory.get(place.example)
        if framework != "django" and example and example.framework == "unittest":
            framework = "unittest"  # pytest may not be installed
        lines = _python(scenario, _python_import(analysis, place, root), framework, comments, route)
    elif framework == "playwright":
        lines = _playwright(scenario, *_runner(analysis, place, "@playwright/test"), comments, route)
    else:
        word, runner = _runner(analysis, place, "vitest" if framework == "vitest" else "")
        lines = _script(scenario, word, [runner, _script_import(analysis, place, word)], comments)
    return "\n".join(lines).strip() + "\n"


def _plain(text: str) -> str:
    """On one line, so that it cannot leave its comment."""
    text = redact(text).replace(MASK, "…")
    return " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())


def _quoted(text: str) -> str:
    return json.dumps(_plain(text), ensure_ascii=False)


def _python(
    scenario: Scenario, imported: str, framework: str, comments: list[str], route: Route | None
) -> list[str]:
    words = re.findall(r"[a-z0-9]+", _plain(scenario.title).lower())[:MAX_NAME_WORDS] or ["scenario"]
    name = "_".join(words if words[0] == "test" and words[1:] else ["test", *words])
    body = [f"# {line}" for line in comments]
    if framework == "django" and route:
        body.append(f"self.client.{'post' if route.method == 'POST' else 'get'}({_quoted(route.path)})")
    body.append("raise NotImplementedError")
    own = [imported] if imported else []
    if framework not in ("django", "unittest"):
        top = ["import pytest", *(own and ["", *own]), "", "", f'@pytest.mark.skip(reason="{NOT_WRITTEN}")']
        return [*top, f"def {name}():", *(f"    {line}" for line in body)]
    area = "".join(word.title() for word in re.findall(r"[A-Za-z]+", scenario.area)[:3])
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


def _python_import(analysis: Analysis, place: Place, root: str) -> str:
    """The shortest name that starts at a top-level package and leads to the module."""
    steps = place.module.removesuffix(".py").removesuffix("/__init__").split("/")
    files = analysis.change.head.files
    start = len(root.split("/")) if root and place.module.startswith(f"{root}/") else 0
    packages = [n for n in range(start, len(steps)) if "/".join([*steps[: n + 1], "__init__.py"]) in files]
    if steps[start:][:1] == ["src"] and start not in packages:
        start += 1
    names = steps[start:]
    if not place.module.endswith(".py") or not names or not all(map(str.isidentifier, names)):
        return ""
    if any(map(keyword.iskeyword, names)):
        return ""
    module, name = ".".join(names), place.symbol.partition(".")[0]
    return f"from {module} import {name}" if name and not RUNNERS_NAME.match(name) else f"import {module}"


def _runner(analysis: Analysis, place: Place, package: str) -> tuple[str, str]:
    """The nearest test's word for a test, and its import. With none and no `package`, it is a global."""
    text = analysis.change.head.text(place.example) or ""
    for word in ("test", "it"):
        for taken in IMPORTED.finditer(text):
            is_named = re.search(rf"[{{,]\s*{word}\s*[,}}]", taken["names"])
            if is_named or taken["names"].partition(",")[0].strip() == word:
                name, source = f"{{ {word} }}" if is_named else word, _quoted(taken["source"])
                is_module = taken[0].startswith("import")
                return (
                    word,
                    f"import {name} from {source};" if is_module else f"const {name} = require({source});",
                )
    if package:
        return "test", f"import {{ test }} from {_quoted(package)};"
    return "it" if re.search(r"(?m)^[ \t]*it[.(]", text) else "test", ""


def _script_import(analysis: Analysis, place: Place, runners_word: str) -> str:
    if not place.module:
        return ""
    target = posixpath.relpath(f"/{place.module}", f"/{posixpath.dirname(place.path)}")
    target = re.sub(r"\.tsx?$", "", target if target.startswith("..") else f"./{target}")
    name, text = place.symbol.partition(".")[0], analysis.change.head.text(place.module) or ""
    name = "" if name == runners_word else name
    is_commonjs = not re.search(r"(?m)^(?:import|export)\b", text)
    if is_commonjs and not re.search(r"(?m)^import\b", analysis.change.head.text(place.example) or ""):
        is_given = name and re.search(rf"exports\b[^;]{{0,2000}}\b{re.escape(name)}\b", text)
        return f"const {f'{{ {name} }}' if is_given else 'subject'} = require({_quoted(target)});"
    if name and re.search(rf"export default (?:async )?(?:function |class )?{re.escape(name)}\b", text):
        taken = name
    else:
        taken = (
            f"{{ {name} }}" if name in analysis.impact.graph.exported_names(place.module) else "* as subject"
        )
    return f"import {taken} from {_quoted(target)};"


def _playwright(
    scenario: Scenario, word: str, runner: str, comments: list[str], route: Route | None
) -> list[str]:
    visit = [f"await page.goto({_quoted(route.path)});"] if route and route.method in ("", "GET") else []
    body = [*visit, *(f"// {line}" for line in comments), f'throw new Error("{NOT_WRITTEN}");']
    return [
        *(runner, "", f"{word}.describe({_quoted(scenario.area or 'New scenario')}, () => {{"),
        f"  {word}.fixme({_quoted(scenario.title)}, async ({{ page }}) => {{",
        *(f"    {line}" for line in body),
        *("  });", "});"),
    ]


def _script(scenario: Scenario, word: str, imports: list[str], comments: list[str]) -> list[str]:
    return [
        *(*filter(None, imports), "", f"{word}.skip({_quoted(scenario.title)}, () => {{"),
        *(f"  // {line}" for line in comments),
        *(f'  throw new Error("{NOT_WRITTEN}");', "});"),
    ]
