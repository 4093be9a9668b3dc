"""The OpenAPI document, and the same laid out for a person to read."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

Json = dict[str, Any]


class Field(NamedTuple):
    name: str
    kind: str
    shape: str  # the named shape that it holds, if any
    required: bool
    help: str


class Operation(NamedTuple):
    method: str
    path: str
    description: str
    role: str
    query: list[Field]
    body: list[Field]
    answers: list[Field]


@cache
def document() -> Json:
    from drf_spectacular.generators import SchemaGenerator

    return dict(SchemaGenerator().get_schema(public=True))  # type: ignore[no-untyped-call]


def operations() -> dict[str, list[Operation]]:
    """By tag."""
    groups: dict[str, list[Operation]] = {}
    for path, methods in document()["paths"].items():
        for method, operation in methods.items():
            query = [
                _field(each["name"], each["schema"] | each, each.get("required", False))
                for each in operation.get("parameters", ())
                if each["in"] == "query"
            ]
            answers = [
                _field(status, _content(answer))
                if _content(answer)
                else Field(status, "no body", "", False, "")
                for status, answer in operation["responses"].items()
                if status < "400"
            ]
            body = _fields(_resolved(_content(operation.get("requestBody", {}))))
            description, role = operation.get("description", ""), operation["x-role"]
            groups.setdefault(operation["tags"][0], []).append(
                Operation(method.upper(), path, description, role, query, body, answers)
            )
    return groups


def shapes() -> dict[str, list[Field]]:
    """The objects that answers hold."""
    named = document()["components"]["schemas"].items()
    return {
        name: _fields(shape)
        for name, shape in named
        if "properties" in shape and not name.endswith("Request") and not name.startswith("Paginated")
    }


def _content(part: Json) -> Json:
    return next((content["schema"] for content in part.get("content", {}).values()), {})


def _resolved(shape: Json) -> Json:
    name = shape.get("$ref", "").rpartition("/")[2]
    return document()["components"]["schemas"][name] if name else shape


def _fields(shape: Json) -> list[Field]:
    required = shape.get("required", ())
    return [_field(name, part, name in required) for name, part in shape.get("properties", {}).items()]


def _field(name: str, shape: Json, required: bool = False) -> Field:
    kinds = list(_kinds(shape))
    held = next((named for _, named in kinds if named), "")
    return Field(name, " or ".join(kind for kind, _ in kinds), held, required, shape.get("description", ""))


def _kinds(shape: Json) -> Iterator[tuple[str, str]]:
    """Each thing that a value may be: in words, and the named shape in it."""
    name, shape = shape.get("$ref", "").rpartition("/")[2], _resolved(shape)
    if name.startswith("Paginated"):
        for kind, named in _kinds(shape["properties"]["results"]["items"]):
            yield f"a page of {kind}", named
    elif choices := shape.get("enum"):
        yield ", ".join("null" if choice is None else f'"{choice}"' for choice in choices), ""
    elif name:
        yield name, name
    elif parts := shape.get("anyOf") or shape.get("oneOf") or shape.get("allOf"):
        for part in parts:
            yield from _kinds(part)
    elif "items" in shape:
        for kind, named in _kinds(shape["items"]):
            yield f"a list of {kind}", named
    else:
        types = shape.get("type", "any")
        for kind in [types] if isinstance(types, str) else types:
            yield kind, ""
