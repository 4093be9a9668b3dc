"""Finds the files that templates name."""

import re

from reviews.engine.languages.references import FILE, NAMED, ROUTE, Scan

FILE_NAME = r"""["']/?([\w./-]{1,200}\.[A-Za-z]\w{0,9})["'?]"""
LOADED_TAGS = r"\{%-?\s*load\s([\w\s.]+)"
ROUTE_NAME = r"""url(?:_for)?[\s(]+["']([\w:.-]+)["']"""


def scan_template(text: str) -> Scan:
    """Django and Jinja name a file in quotes, whether they extend, include, import or link it."""
    names = re.findall(FILE_NAME, text)
    for libraries in re.findall(LOADED_TAGS, text):
        names += [f"templatetags/{library.replace('.', '/')}.py" for library in libraries.split()]
    marks = [ROUTE + name for name in re.findall(ROUTE_NAME, text)]
    return [(FILE, name, NAMED) for name in dict.fromkeys(names)], marks
