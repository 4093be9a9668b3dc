"""A skipped test for Playwright, Vitest, Jest, Mocha or node:test."""

import posixpath
import re

from reviews.engine.languages.literals import quoted
from reviews.engine.languages.testing.records import NOT_WRITTEN, SkeletonRequest

IMPORTED = re.compile(
    r"(?m)^(?:import|const|let|var) (?P<names>[\w\s{},$]{1,2000}?)"
    r"""(?:\bfrom |= require\()["'](?P<source>[^"'\n]+)"""
)
PACKAGES = {"playwright": "@playwright/test", "vitest": "vitest", "node": "node:test"}
SPEC_ENDING = re.compile(r"[._-](?:test|spec|e2e|e2e-spec)\.[cm]?[jt]sx?$")


def file_name(words: list[str], example: str, module: str) -> str:
    ending = SPEC_ENDING.search(example)
    return "-".join(words) + (ending[0] if ending else ".test" + posixpath.splitext(example or module)[1])


def write(request: SkeletonRequest) -> list[str]:
    word, runner = _runner(request.example_text, PACKAGES.get(request.framework, ""))
    word = "it" if request.framework == "mocha" and not runner else word
    route, title = request.route, quoted(request.title)
    body = [*(f"// {line}" for line in request.comments), f'throw new Error("{NOT_WRITTEN}");']
    if request.framework != "playwright":
        imports = filter(None, [runner, _import(request, word)])
        return [*imports, "", f"{word}.skip({title}, () => {{", *(f"  {line}" for line in body), "});"]
    visit = [f"await page.goto({quoted(route.path)});"] if route and route.method in ("", "GET") else []
    return [
        *(runner, "", f"{word}.describe({quoted(request.area or 'New scenario')}, () => {{"),
        f"  {word}.fixme({title}, async ({{ page }}) => {{",
        *(f"    {line}" for line in (*visit, *body)),
        *("  });", "});"),
    ]


def _runner(text: str, package: str) -> tuple[str, str]:
    """The nearest test's word for a test, and its import. With none and no `package`, it is a global."""
    for word in ("test", "it"):
        for taken in IMPORTED.finditer(text):
            is_named = re.search(rf"[{{,]\s*{word}\s*[,}}]", taken["names"])
            if is_named or taken["names"].partition(",")[0].strip() == word:
                name, source = f"{{ {word} }}" if is_named else word, quoted(taken["source"])
                is_module = taken[0].startswith("import")
                return (
                    word,
                    f"import {name} from {source};" if is_module else f"const {name} = require({source});",
                )
    if package:
        return "test", f"import {{ test }} from {quoted(package)};"
    return "it" if re.search(r"(?m)^[ \t]*it[.(]", text) else "test", ""


def _import(request: SkeletonRequest, runners_word: str) -> str:
    if not request.module:
        return ""
    target = posixpath.relpath(f"/{request.module}", f"/{posixpath.dirname(request.path)}")
    target = re.sub(r"\.tsx?$", "", target if target.startswith("..") else f"./{target}")
    name, text = request.symbol, request.module_text
    name = "" if name == runners_word else name
    is_commonjs = not re.search(r"(?m)^(?:import|export)\b", text)
    if is_commonjs and not re.search(r"(?m)^import\b", request.example_text):
        is_given = name and re.search(rf"exports\b[^;]{{0,2000}}\b{re.escape(name)}\b", text)
        return f"const {f'{{ {name} }}' if is_given else 'subject'} = require({quoted(target)});"
    if name and re.search(rf"export default (?:async )?(?:function |class )?{re.escape(name)}\b", text):
        taken = name
    else:
        taken = f"{{ {name} }}" if name and request.is_exported else "* as subject"
    return f"import {taken} from {quoted(target)};"
