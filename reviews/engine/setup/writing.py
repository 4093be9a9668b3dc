"""Settings as the text of a review.yml."""

import re
import sys
import textwrap
from contextlib import suppress
from typing import Any

import yaml

from reviews.engine.config.app import App
from reviews.engine.config.file import ReviewConfig
from reviews.engine.config.reading import parse_settings
from reviews.engine.config.suites import Suite
from reviews.engine.errors import InputError
from reviews.engine.passes.prompt_text import HIDDEN
from reviews.engine.redact import redact
from reviews.engine.wording import clip

NAME = "review.yml"
MAX_COMMENT_LENGTH = 500


class _Dumper(yaml.SafeDumper):
    """Every value stays on one line, in ASCII, so that a `#` before each line comments it all out."""

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def ignore_aliases(self, data: Any) -> bool:
        return True


_Dumper.add_representer(
    str, lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", text, '"' * ("\n" in text))
)


def parse_config(text: str) -> ReviewConfig:
    return parse_settings(ReviewConfig, text, NAME)


def fields_of(settings: Suite | App) -> dict[str, Any]:
    keys = (Suite if isinstance(settings, Suite) else App).model_fields
    fields = settings.model_dump(exclude_defaults=True, by_alias=True, include=set(keys))
    if "services" in fields:
        fields["services"] = [each if len(each) > 1 else each["name"] for each in fields["services"]]
    return fields


def as_yaml(data: object) -> str:
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, width=sys.maxsize)


def comment(text: str) -> str:
    line = " ".join(re.sub("[\ufffe\uffff]", " ", HIDDEN.sub(" ", redact(text))).split())
    return f"# {clip(line, MAX_COMMENT_LENGTH)}\n"


def with_suite(text: str, suite: Suite) -> str:
    """Replaces the suite of that name, or adds it. The rest keeps its comments, where its layout allows."""
    config, fields = parse_config(text), fields_of(suite)
    names = [each.name for each in config.suites]
    index = names.index(suite.name) if suite.name in names else len(names)
    suites = [*config.suites[:index], Suite.model_validate(fields), *config.suites[index + 1 :]]
    wanted = config.model_copy(update={"suites": suites})
    with suppress(InputError, yaml.YAMLError):
        spliced = _spliced(text, index, fields)
        if parse_config(spliced).model_dump() == wanted.model_dump():
            return spliced
    return as_yaml(wanted.model_dump(exclude_defaults=True, by_alias=True))


def _spliced(text: str, index: int, fields: dict[str, Any]) -> str:
    root = yaml.compose(text, yaml.SafeLoader)
    fields_there = {key.value: value.value for key, value in (root.value if root else ())}
    entries = fields_there.get("suites")
    if not entries:
        return f"{text.rstrip()}\n{as_yaml({'suites': [fields]})}".lstrip()
    entry = last = entries[min(index, len(entries) - 1)]
    # A block's own end lies past the comments that follow it.
    while isinstance(last, yaml.CollectionNode) and not last.flow_style:
        last = last.value[-1][1] if isinstance(last, yaml.MappingNode) else last.value[-1]
    margin, end = " " * entry.start_mark.column, len(text[: last.end_mark.index].rstrip())
    body = textwrap.indent(as_yaml(fields), margin).strip()
    if index < len(entries):
        return text[: entry.start_mark.index] + body + text[end:]
    return f"{text[:end]}\n{margin[2:]}- {body}{text[end:]}"
