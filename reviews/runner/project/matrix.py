"""Chooses one plain combination from a CI matrix, or from tox's environments."""

import re
from collections.abc import Mapping, Sequence
from itertools import islice, product
from typing import Any

from reviews.runner.manifests import table
from reviews.runner.project.files import listed

Combination = Mapping[str, Any]
MAX_COMBINATIONS = 256  # GitHub's own limit
WEIGHTS = {
    r"windows|macos|\bosx|\bwin\b": 100,
    r"lint|docs|style|typing|mypy|pyright|flake8|ruff|format|pre-commit|packag|bench": 50,
    r"pypy|graal|nightly|canary|main\b|master|dev\b|next\b|alpha|beta|\d(?:rc|a|b)\d|\dt\b|\barm"
    r"|\bbun|deno": 20,
    r"experimental=true|min(?:imal|imum)?\b|lowest|oldest|firefox|webkit": 10,
    r"oracle|mssql|cockroach|gis\b": 6,
    r"mysql|maria": 4,
    r"postg|psycopg|\bpg": 2,
}
RUNTIME_KEY = re.compile(r"(?i)python|node|^go(?:lang)?(?:[-_]?v|$)|^py(?:[-_]?v|$)|^(?:version|name)$")


def combinations(matrix: Mapping[str, Any]) -> list[Combination]:
    axes = {key: listed(each) for key, each in matrix.items() if key not in ("include", "exclude") and each}
    rows = islice(product(*axes.values()), MAX_COMBINATIONS) if axes else ()
    found = [dict(zip(axes, row, strict=True)) for row in rows]
    for gone in filter(None, map(table, listed(matrix.get("exclude")))):
        found = [row for row in found if any(_shown(row.get(key)) != _shown(gone[key]) for key in gone)]
    added = []
    for more in map(table, listed(matrix.get("include"))):
        shared = {key: _shown(more[key]) for key in more if key in axes}
        fitting = [row for row in found if all(_shown(row[key]) == shared[key] for key in shared)]
        for row in fitting:
            row.update(more)
        added += [] if fitting else [more]
    return [*found, *added] or [{}]


def plainest(rows: Sequence[Combination]) -> list[Combination]:
    """The choice first, then those that differ from it only in their runtime.

    Of equally plain ones, that which runs on the most runtimes is the likeliest to fit an installed one.
    """
    weights = [weight(describe(row)) for row in rows]
    least = min(weights, default=0)
    groups: dict[str, list[Combination]] = {}
    for row in (row for row, each in zip(rows, weights, strict=True) if each == least):
        rest = describe({key: value for key, value in row.items() if not RUNTIME_KEY.search(key)})
        groups.setdefault(re.sub(r"\bpy3[\d.]*", "", rest), []).append(row)
    best = max(groups, key=lambda rest: (len(groups[rest]), -len(rest.split()), numbers(rest)), default="")
    return sorted(groups.get(best, [{}]), key=lambda row: numbers(describe(row)), reverse=True)


def weight(description: str) -> int:
    return sum(cost for pattern, cost in WEIGHTS.items() if re.search(pattern, description.lower()))


def describe(row: Combination) -> str:
    return " ".join(
        f"{key}=true" if key == "experimental" and value == "true" else _shown(value)
        for key, value in islice(row.items(), 20)
    )


def numbers(version: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"[0-9]{1,6}", version)]


def _shown(value: object) -> str:
    parts = islice(value.values(), 20) if isinstance(value, dict) else [value]
    return " ".join(part[:100] for part in parts if isinstance(part, str))
