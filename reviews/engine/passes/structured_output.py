"""Structured output: one pydantic model gives a schema that every backend takes, and reads the reply."""

import json
import re
from typing import Any, Literal, TypeVar, get_origin

from pydantic import BaseModel, ConfigDict, model_validator
from pydantic.alias_generators import to_camel

OBJECT_START = re.compile(r'\{\s*"')
EMPTY_OBJECT = re.compile(r"(?:```\w*\s*)?\{\s*\}(?:\s*```)?")  # alone: in prose, `{}` is quoted code
PORTABLE_KEYWORDS = ("type", "enum", "description")


class AnswerSchema(BaseModel):
    """Use an empty string or list for "none". A model must write every field; a default forgives it."""

    model_config = ConfigDict(
        alias_generator=to_camel, validate_by_name=True, defer_build=True, allow_inf_nan=False
    )

    @model_validator(mode="before")
    @classmethod
    def _accept_nulls_and_capitals(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        choices = {f.alias for f in cls.model_fields.values() if get_origin(f.annotation) is Literal}
        return {
            key: value.lower() if key in choices and isinstance(value, str) else value
            for key, value in data.items()
            if value is not None
        }


S = TypeVar("S", bound=AnswerSchema)


class UnreadableReply(Exception):
    def __init__(self, broken: bool) -> None:
        self.broken = broken  # it began as JSON; otherwise it is prose


def portable_schema(schema: type[AnswerSchema]) -> dict[str, Any]:
    """Closed objects with every property required, and no references, bounds or defaults."""
    full = schema.model_json_schema()

    def portable(node: dict[str, Any]) -> dict[str, Any]:
        if "$ref" in node:
            node = full["$defs"][node["$ref"].rpartition("/")[2]]
        if "properties" in node:
            properties = {name: portable(value) for name, value in node["properties"].items()}
            return {
                "type": "object",
                "properties": properties,
                "required": list(properties),
                "additionalProperties": False,
            }
        kept = {key: node[key] for key in PORTABLE_KEYWORDS if key in node}
        if "const" in node:
            kept["enum"] = [node["const"]]
        if "items" in node:
            kept["items"] = portable(node["items"])
        if "anyOf" in node:
            kept["anyOf"] = [portable(option) for option in node["anyOf"]]
        return kept

    return portable(full)


def extract_json(reply: str) -> Any:
    """The largest whole JSON object, whatever words or code fences stand around it.

    The search never enters an object, so a part of a broken answer cannot pass for the answer.
    """
    decoder = json.JSONDecoder(strict=False)
    largest, size, position = None, 0, 0
    while start := OBJECT_START.search(reply, position):
        try:
            found, position = decoder.raw_decode(reply, start.start())
        except (ValueError, RecursionError):
            raise UnreadableReply(broken=True) from None
        if position - start.start() > size:
            largest, size = found, position - start.start()
    if largest is None and EMPTY_OBJECT.fullmatch(reply.strip()):
        return {}
    if largest is None:
        raise UnreadableReply(broken=reply.lstrip().startswith("{"))
    return largest
