"""Whether an edit touches only comments and layout, in files that are not compared as syntax trees."""

import json
import re
import time
from collections.abc import Callable, Sequence

from reviews.engine.languages.comments import is_directive
from reviews.engine.limits import MAX_LEXED_CHARS, MAX_LEXED_LINE_CHARS, MAX_LEXING_SECONDS
from reviews.engine.paths import extension

LEXERS = {
    **{name: name for name in ("css", "scss", "less", "go", "java", "php", "sql", "graphql", "swift")},
    "rb": "ruby",
    "rs": "rust",
    "kt": "kotlin",
    "cs": "csharp",
    "tf": "terraform",
    "sh": "bash",
    "prisma": "protobuf",
    "proto": "protobuf",
    "html": "html+django",
    "dockerfile": "docker",
}
LINE_LISTS = r"(?:^|/)(?:requirements[^/]*\.(?:txt|in)|\.env[^/]*|\.\w+ignore|CODEOWNERS)$"
LINES_MATTER = {"typescript", "go", "ruby", "kotlin", "swift", "terraform", "bash", "docker", "protobuf"}
COMMENT_OR_LAYOUT = re.compile(
    r"/\*.*?(?:\*/|\Z)|<!--.*?(?:-->|\Z)|\{#[^\n]*|(?://|#|-- |^[ \t]*\*)[^\n]*|[\s'\"]",
    re.DOTALL | re.MULTILINE,
)


def means_the_same(path: str, texts: tuple[str, str], hunks: Sequence[tuple[Sequence[str], ...]]) -> bool:
    """Each pair has the old side first."""
    if max(map(len, texts)) >= MAX_LEXED_CHARS:
        return False
    if max(len(line) for text in texts for line in text.split("\n")) > MAX_LEXED_LINE_CHARS:
        return False
    # A cheap look first: most edits plainly change more, and need no lexer.
    if "".join(_bare(removed) for removed, _ in hunks) != "".join(_bare(added) for _, added in hunks):
        return False
    read = _without_hash_lines if re.search(LINE_LISTS, path) else _reader(extension(path))
    if not read:
        return False
    try:
        meaning = read(texts[1])
        return meaning is not None and meaning == read(texts[0])
    except (ValueError, RecursionError):  # malformed data
        return False


def _bare(lines: Sequence[str]) -> str:
    return COMMENT_OR_LAYOUT.sub("", "\n".join(lines))


def _reader(kind: str) -> Callable[[str], object] | None:
    if kind in LEXERS:
        return lambda text: _tokens(LEXERS[kind], text)
    if kind in ("vue", "svelte"):
        return _component
    return {"json": _json, "jsonc": _json, "yml": _yaml, "yaml": _yaml, "toml": _toml}.get(kind)


def _without_hash_lines(text: str) -> object:
    if any(line.count('"') % 2 or line.endswith("\\") for line in text.split("\n") if line[:1] != "#"):
        return None  # a value spans lines
    return [line for line in text.split("\n") if line.strip() and not line.startswith("#")]


def _component(text: str) -> object:
    """Markup without its comments, and the tokens of each script and style."""
    pieces = re.split(r"(<(script|style)\b[^>]{0,500}>)(.*?)(?=</\2>|\Z)", text, flags=re.DOTALL)
    markup = [re.sub(r"(?m)^[ \t]*<!--(?:(?!-->)[\s\S]){0,2000}-->\n", "", piece) for piece in pieces[::4]]
    blocks = [
        _tokens("typescript" if tag == "script" else "scss", body)
        for tag, body in zip(pieces[2::4], pieces[3::4], strict=True)
    ]
    return None if None in blocks else (markup, pieces[1::4], blocks)


def _json(text: str) -> object:
    """Files such as tsconfig.json may hold comments."""
    return repr(json.loads(re.sub(r"(?m)^[ \t]*//.*", "", text)))


def _toml(text: str) -> object:
    import tomllib

    return repr(tomllib.loads(text))


def _yaml(text: str) -> object:
    """Events, not values: aliases stay unexpanded. Quotes count only where they decide a value's type."""
    import yaml

    if "{{" in text.replace("${{", ""):  # a template, whose layout is its output
        return None
    try:
        events = list(yaml.parse(text + "\n", yaml.SafeLoader))
    except yaml.YAMLError:
        return None
    resolver = yaml.SafeLoader("")
    return [
        (
            event.anchor,
            event.tag or resolver.resolve(yaml.ScalarNode, event.value, event.implicit),
            event.value,
        )
        if isinstance(event, yaml.ScalarEvent)
        else repr(event)
        for event in events
    ]


def _tokens(lexer: str, text: str) -> object:
    from pygments.lexers import get_lexer_by_name
    from pygments.token import Comment, String, is_token_subtype

    if re.search(r"<pre\b|<textarea\b|<<[-~<]?['\"]?\w|\\\n", text):  # white space is content there
        return None
    tokens: list[str] = []
    gap, stream = "", get_lexer_by_name(lexer).get_tokens(text)
    deadline = time.thread_time() + MAX_LEXING_SECONDS
    for kind, value in stream:
        if time.thread_time() > deadline:
            return None
        is_comment = (
            is_token_subtype(kind, Comment)
            and kind is not Comment.Preproc
            and kind is not Comment.PreprocFile
            and not is_directive(value)
        )
        if is_comment and not (lexer == "html+django" and value.startswith("<!--") and "{" in value):
            gap += "\n" * value.endswith("\n")
        elif not is_token_subtype(kind, String) and not value.strip():
            gap += value
        else:
            if gap and tokens:
                tokens.append(_separator(lexer, gap, tokens[-1], value))
            tokens.append(value)
            gap = ""
    return list(filter(None, tokens))


def _separator(lexer: str, gap: str, before: str, after: str) -> str:
    if lexer in LINES_MATTER:
        return "\n" if "\n" in gap else " "
    is_free = lexer != "html+django" and (before in ("{", "}", ";", ",", ":") or after in ("{", "}", ";"))
    return "" if is_free else " "
