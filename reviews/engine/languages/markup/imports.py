"""Finds the files that templates, style sheets, requirements and the configs of tools name."""

import re

from reviews.engine.languages.javascript.imports import scan_script
from reviews.engine.languages.references import FILE, NAMED, ROUTE, SCRIPT, STYLE, WHOLE, Scan

FILE_NAME = r"""["']/?([\w./-]{1,200}\.[A-Za-z]\w{0,9})["'?]"""
LOADED_TAGS = r"\{%-?\s*load\s([\w\s.]+)"
ROUTE_NAME = r"""url(?:_for)?[\s(]+["']([\w:.-]+)["']"""
STYLE_IMPORT = (
    r"""(?:@(?:import|use|forward|config|plugin)\s+(?:url\()?|\bfrom\s+|url\()["']?([\w@~./-]+)[?#"');]"""
)
INCLUDED_REQUIREMENTS = r"(?m)^(?:-[rc]|--requirement|--constraint)[ =]*(\S+)"
RUNNER_FILES = (
    r"""(?:setupFiles(?:AfterEnv)?|global(?:Setup|Teardown)|supportFile|snapshotSerializers|testEnvironment|presets?)"""
    r"""["']?\s*:\s*(\[[^\]]{0,2000}|.*)"""
)


def scan_template(text: str) -> Scan:
    """Django and Jinja name a file in quotes, whether they extend, include, import or link it."""
    names = re.findall(FILE_NAME, text)
    for libraries in re.findall(LOADED_TAGS, text):
        names += [f"templatetags/{library.replace('.', '/')}.py" for library in libraries.split()]
    marks = [ROUTE + name for name in re.findall(ROUTE_NAME, text)]
    return [(FILE, name, NAMED) for name in dict.fromkeys(names)], marks, ""


def scan_style(text: str) -> Scan:
    return [(STYLE, name, WHOLE) for name in re.findall(STYLE_IMPORT, text)], [], ""


def scan_runner_config(text: str) -> Scan:
    references, marks, exported = scan_script(text)
    for value in re.findall(RUNNER_FILES, text):
        for name in re.findall(r"""["'`]([^"'`\s]++)["'`]""", value):
            if "." in name or "/" in name:
                references.append((SCRIPT, "./" + name.removeprefix("<rootDir>/"), NAMED))
            if not name.startswith((".", "<")):  # it may be another package of the workspace
                references += [(SCRIPT, name, NAMED), (SCRIPT, f"{name}/jest-preset", NAMED)]
    return references, marks, exported


def scan_requirements(text: str) -> Scan:
    return [(FILE, f"./{name}", NAMED) for name in re.findall(INCLUDED_REQUIREMENTS, text)], [], ""
