"""YAML that people write, checked against a model, with errors that name the key and its line."""

import difflib
from typing import Any, TypeVar, get_args

import yaml
from pydantic import ValidationError
from pydantic.alias_generators import to_camel
from pydantic_core import ErrorDetails

from reviews.engine.change import encoding_problem
from reviews.engine.config.settings import Settings
from reviews.engine.errors import InputError
from reviews.engine.limits import KB, MAX_CONFIG_BYTES, MAX_EXPANDED_CHARS
from reviews.engine.wording import clip

Location = tuple[int | str, ...]
S = TypeVar("S", bound=Settings)


class _TextLoader(yaml.SafeLoader):
    """Leaves values as text for the model to read. YAML would change `No`, `1.10`, `0755` and `12:30`."""


def _as_text(loader: _TextLoader, node: yaml.ScalarNode) -> str:
    return loader.construct_scalar(node)


for _tag in ("bool", "int", "float", "timestamp", "value", "binary"):
    _TextLoader.add_constructor(f"tag:yaml.org,2002:{_tag}", _as_text)


def parse_settings(model: type[S], text: str, name: str, first_line: int = 1) -> S:
    if len(text) > MAX_CONFIG_BYTES:
        raise InputError(f"{name} is over {MAX_CONFIG_BYTES // KB} KB. Shorten it.")
    if problem := encoding_problem(f"{name} cannot be read as YAML: it", text):
        raise InputError(problem)
    try:
        # Text copied from a web page has no-break spaces, which YAML does not take for spaces.
        loader = _TextLoader(text.replace("\N{NO-BREAK SPACE}", " "))
        root = loader.get_single_node()
        _refuse_repeats(root)
        return model.model_validate((loader.construct_document(root) if root else None) or {})
    except yaml.MarkedYAMLError as error:
        line = first_line + (error.problem_mark.line if error.problem_mark else 0)
        raise InputError(f"{name} line {line}: {_yaml_problem(error)}") from None
    except ValidationError as error:
        # A mistyped key also leaves the right one missing; the typo is the one to name.
        first = min(error.errors(), key=lambda details: details["type"] != "extra_forbidden")
        line = first_line + _line_of(root, first["loc"])
        raise InputError(f"{name} line {line}: {_explain(model, first)}") from None
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"{name} cannot be read as YAML ({cause}). Save it as plain UTF-8 text.") from None


def parse_bundled(model: type[S], text: str) -> S:
    """For our own files only: libyaml is ten times as fast, but deep nesting can crash it."""
    return model.model_validate(yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)))


def _refuse_repeats(root: yaml.Node | None) -> None:
    """YAML lets a repeated key silently win, and lets aliases multiply a small file into a huge one."""
    pending, size = [root] if root else [], 0
    for node in pending:
        size += len(node.value) + 1
        if size > MAX_EXPANDED_CHARS:
            raise yaml.MarkedYAMLError(problem="its aliases expand too far")
        if isinstance(node, yaml.SequenceNode):
            pending.extend(node.value)
        elif isinstance(node, yaml.MappingNode):
            seen = set()
            for key, value in node.value:
                if not isinstance(key, yaml.ScalarNode):
                    raise yaml.MarkedYAMLError(problem="a key must be text", problem_mark=key.start_mark)
                if key.value in seen:
                    problem = f"the key {clip(key.value, 60)!r} stands twice"
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                seen.add(key.value)
                pending += key, value


def _yaml_problem(error: yaml.MarkedYAMLError) -> str:
    if "alias" in f"{error.context}{error.problem}" and error.problem_mark:
        return "a value starts with *, which YAML reads as an alias. Put it in quotes."
    if "'`'" in str(error.problem):
        return "YAML does not allow a backtick here. Remove the code fence, or put the value in quotes."
    if "'\\t'" in str(error.problem):
        return "YAML does not allow a tab here. Indent with spaces."
    return f"{error.problem}. Correct the YAML there."


def _line_of(node: yaml.Node | None, location: Location) -> int:
    line = 0
    for step in location:
        if isinstance(node, yaml.MappingNode):
            for key, value in node.value:
                if to_camel(str(key.value)) == to_camel(str(step)):
                    line, node = key.start_mark.line, value
                    break
        elif isinstance(node, yaml.SequenceNode) and isinstance(step, int) and step < len(node.value):
            node = node.value[step]
            line = node.start_mark.line
    return line


def _explain(model: type[Settings], details: ErrorDetails) -> str:
    keys = [step for step in details["loc"] if isinstance(step, str)]
    key = clip(" ".join(keys[-1].split()), 60) if keys else "the file"
    if details["type"] == "extra_forbidden":
        known = _keys_at(model, keys[:-1])
        if close := difflib.get_close_matches(key.lower(), known, n=1):
            return f"unknown key {key!r}. Did you mean {close[0]!r}?"
        return f"unknown key {key!r}. The keys here are {', '.join(known)}."
    if details["type"] == "missing":
        return f"the key {key!r} is missing. Add it."
    if details["type"] == "model_type":
        return f"{key} should hold `key: value` lines."
    message = details["msg"].removeprefix("Value error, ").rstrip(".")
    return (
        f"{key} {message.removeprefix('Input ')}." if message.startswith("Input ") else f"{key}: {message}."
    )


def _keys_at(model: type[Settings], keys: list[str]) -> list[str]:
    for key in keys:
        for name, field in model.model_fields.items():
            if key in (name, field.alias):
                model = _settings_in(field.annotation) or model
    return [field.alias or name for name, field in model.model_fields.items()]


def _settings_in(annotation: Any) -> type[Settings] | None:
    if isinstance(annotation, type) and issubclass(annotation, Settings):
        return annotation
    return next(filter(None, map(_settings_in, get_args(annotation))), None)
