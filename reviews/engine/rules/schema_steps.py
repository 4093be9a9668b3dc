"""What a migration does to tables, in Django, Alembic, Rails, a JavaScript library or Prisma."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from reviews.engine.languages.comments import lines_of
from reviews.engine.line_numbers import line_finder
from reviews.engine.scope.records import FileScope
from reviews.engine.signals.code_lines import all_removed, new_side, old_side

Action = Literal["creates", "fills", "requires_new", "requires_old", "adds", "drops"]
MAX_ARGUMENT_CHARS = 20_000
# The half of a migration that undoes it drops things by design.
UNDO = re.compile(
    r"\bdef (?:self\.)?down(?:grade)?\b|\bexports\.down\b|\b(?:function|const|async) down\b"
    r"|^\s*down\s*[:(]|dir\.down\b"
    r"|^--\s*(?:\+goose |\+migrate |migrate:)[dD]own"
)
REDO = re.compile(
    r"\bdef (?:self\.)?up(?:grade)?\b|\bexports\.up\b|\b(?:function|const|async) up\b|^\s*up\s*[:(]"
)
PYTHON_CALL = re.compile(r"\b(migrations|\w*op)\.(\w+)\(")
SCRIPT_CALL = re.compile(
    r"""\.(createTable\w*|alterTable|table|dropTable\w*|addColumn|removeColumn"""
    r"""|dropColumn)\((?=\s*["'`](\w+))"""
    r"""|\b(?:table|t|tb|tbl|builder)\s*\.(\w+)\(\s*\[?["'`](\w+)((?:[^;\n]|\n\s*\.)*)"""  # Knex's columns
)
RAILS_CALL = re.compile(
    r"""^[ \t]*(create_table|drop_table|add_column|add_reference|remove_columns?|remove_reference"""
    r"""|change_column_null)"""
    r"""[ (]+[:"'](\w+)["']?(?:,\s*[:"'](\w+))?((?:,\n|[^\n])*)""",
    re.MULTILINE,
)
NOT_NULL = re.compile(r"\bnullable=False|allowNull: false|\.notNull(?:able)?\(|null(?::| =>) false")
# Alembic's own `default=` is none: the database never learns of it.
HAS_DEFAULT = re.compile(
    r"""server_default|Identity|Computed|\bdefault(?:Value|To)?\s*(?:[:(,}]|=>)|autoIncrement|\.generated"""
    r"""|, ["'`]\w*serial["'`]"""
)
DJANGO_HAS_DEFAULT = re.compile(r"null=True|default=|auto_now|ManyToMany|Generated|AutoField")
DJANGO_TEXT = re.compile(r"(?:Char|Text|URL|Email|Slug|File|Image)Field")
PRISMA_SCALARS = {"String", "Int", "BigInt", "Float", "Decimal", "Boolean", "DateTime", "Json", "Bytes"}
PRISMA_FIELD = re.compile(r"\s+(\w+)\s+(\w+)(\?|\[\])?(.*)")


class SchemaStep(NamedTuple):
    action: Action
    table: str
    column: str  # empty for the whole table
    line: int
    line_end: int = 0


class LibraryCall(NamedTuple):
    name: str
    table: str
    column: str
    arguments: str
    start: int
    end: int


def forward_text(path: str, source: str) -> str:
    """What a migration does on the way up, line for line, without its comments."""
    if re.search(r"(?:^|[/._-])(?:down|rollback|revert|undo)\.sql$", path):
        return ""
    lines, is_undo = [], False
    for raw, plain in zip(source.split("\n"), lines_of(path, source).plain[1:], strict=False):
        is_undo = bool(UNDO.search(raw)) or (is_undo and not REDO.search(raw))
        lines.append("" if is_undo else plain)
    return _without_arguments("\n".join(lines))


def library_steps(text: str) -> Iterator[SchemaStep]:
    line_at = line_finder(text)
    for call in (*_python_calls(text), *_script_calls(text), *_rails_calls(text)):
        name, lines = call.name.replace("_", "").lower(), (line_at(call.start), line_at(call.end))
        if name in ("runpython", "bulkinsert") or (name == "execute" and ".update(" in call.arguments):
            yield SchemaStep("fills", "", "", *lines)
        elif re.match("(?:create|drop|delete)(?:table|model$)", name):
            yield SchemaStep("creates" if name.startswith("create") else "drops", call.table, "", *lines)
        elif call.column and (action := _column_action(name, call.arguments)):
            yield SchemaStep(action, call.table, call.column, *lines)


def _column_action(name: str, arguments: str) -> Action | None:
    if re.fullmatch("(?:drop|remove)(?:columns?|field|reference)", name):
        return "drops"
    if name == "addfield":
        is_blank_text = "blank=True" in arguments and DJANGO_TEXT.search(arguments)
        return "adds" if is_blank_text or DJANGO_HAS_DEFAULT.search(arguments) else "requires_new"
    if name in ("addcolumn", "addreference"):
        return "requires_new" if NOT_NULL.search(arguments) and not HAS_DEFAULT.search(arguments) else "adds"
    is_required_now = (
        name == "dropnullable"
        or (name == "altercolumn" and NOT_NULL.search(arguments))
        or (name == "changecolumnnull" and re.search(r"false\)?\s*$", arguments))
    )
    return "requires_old" if is_required_now else None


def _without_arguments(text: str) -> str:
    """Blanks Django's reverse SQL, and the operations that change only its idea of the schema."""
    pieces, position = [], 0
    for found in re.finditer(r"\b(?:reverse_sql|state_operations)\s*=|\b(RunSQL)\((?!\s*\w+=)", text):
        start = found.start()
        end = _end_of_argument(text, found.end(), ",")
        if found[1]:  # its second argument
            start, end = end, _end_of_argument(text, end + 1, ",") if text[end : end + 1] == "," else end
        if start >= position:
            pieces += [text[position:start], "\n" * text.count("\n", start, end)]
            position = end
    return "".join(pieces) + text[position:]


def _end_of_argument(text: str, start: int, also: str = "") -> int:
    depth = 0
    tokens = re.compile(r"""\"\"\".*?\"\"\"|"[^"\n]*"|'[^'\n]*'|[][(),]""", re.DOTALL)
    for token in tokens.finditer(text, start, start + MAX_ARGUMENT_CHARS):
        depth += (token[0] in "([") - (token[0] in ")]")
        if depth < 0 or (depth == 0 and token[0] == also):
            return token.start()
    return start


def _names_in(arguments: str, table: str = "") -> list[str]:
    """The table and the column, which are the first two strings unless the table is known."""
    return [*filter(None, [table]), *re.findall(r"""["'`](\w+)["'`]""", arguments), "", ""][:2]


def _python_calls(text: str) -> Iterator[LibraryCall]:
    batch = ""
    for call in PYTHON_CALL.finditer(text):
        end = _end_of_argument(text, call.end())
        arguments = text[call.end() : end]
        table, column = _names_in(arguments, batch if call[1] == "batch_op" else "")
        batch = table if call[2] == "batch_alter_table" else batch
        if keywords := re.search(r"""model_name=["'](\w+)""", arguments):
            table, column = keywords[1], "".join(re.findall(r"""\bname=["'](\w+)""", arguments)[:1])
        yield LibraryCall(call[2], table, column, arguments, call.start(), end)


def _script_calls(text: str) -> Iterator[LibraryCall]:
    """Sequelize and TypeORM name the table in each call; Knex and Kysely name it once, earlier."""
    current = ""
    for call in SCRIPT_CALL.finditer(text):
        if name := call[3]:
            if ".notNullable(" in call[5] and ".defaultTo(" not in call[5]:
                name = "alterColumn" if ".alter(" in call[5] else "addColumn"
            yield LibraryCall(name, current, call[4], call[5], *call.span())
        elif not call[1].endswith("Column"):
            current = call[2]
            yield LibraryCall(call[1], current, "", "", *call.span())
        else:
            end = _end_of_argument(text, call.end())
            arguments = text[call.end() : end]
            is_chained = text[max(call.start() - 80, 0) : call.start()].rstrip().endswith(")")
            table, column = _names_in(arguments, current if is_chained else "")
            yield LibraryCall(call[1], table, column, arguments, call.start(), end)


def _rails_calls(text: str) -> Iterator[LibraryCall]:
    for call in RAILS_CALL.finditer(text):
        yield LibraryCall(call[1], call[2], call[3] or "", call[4], *call.span())


def prisma_steps(file: FileScope) -> Iterator[SchemaStep]:
    """For projects that push the schema and keep no migration files."""
    old, new = prisma_columns(old_side(file).plain), prisma_columns(new_side(file).plain)
    anchors = {line.number: line.anchor for line in all_removed(file)}
    old_models, new_models = ({model for model, _ in side} for side in (old, new))
    for (model, column), (line, is_required) in new.items():
        if is_required and model in old_models and (model, column) not in old:
            yield SchemaStep("requires_new", model, column, line)
    for (model, column), (line, _) in old.items():
        if model in new_models and (model, column) not in new and line in anchors:
            yield SchemaStep("drops", model, column, anchors[line])


def prisma_columns(lines: list[str]) -> dict[tuple[str, str], tuple[int, bool]]:
    models = set(re.findall(r"^model (\w+)", "\n".join(lines), re.MULTILINE))
    columns, model = {}, ""
    for number, text in enumerate(lines):
        if text[:1].strip():
            model = text.split()[1] if re.match(r"model \w", text) else ""
        elif model and (field := PRISMA_FIELD.match(text)):
            name, kind, modifier, rest = field.groups("")
            is_scalar = kind in PRISMA_SCALARS
            if is_scalar or not (kind in models or modifier or "@relation" in rest):
                column = "".join(re.findall(r'@map\((?:name: )?"(\w+)', rest)) or name
                columns[model, column] = (number, not modifier and "@default" not in rest)
    return columns
