"""What a migration does to tables, in SQL, Django, Alembic, Rails, a JavaScript library or Prisma."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from reviews.engine.languages.comments import lines_of
from reviews.engine.line_numbers import line_finder
from reviews.engine.scope.records import FileScope
from reviews.engine.signals.code_lines import all_removed, new_side, old_side

Action = Literal["creates", "fills", "requires_new", "requires_old", "adds", "drops"]
MAX_STATEMENT_CHARS = 4000
NAME = r"""(?:["`\[]?\w+["`\]]?\.)?["`\[]?(\w+)["`\]]?"""
SQL_TABLE = re.compile(
    r"\b(?:(CREATE|ALTER|DROP)\s+TABLE(?:\s+IF(?:\s+NOT)?\s+EXISTS)?(?:\s+ONLY)?|(?<!ON )(UPDATE"
    r"|INSERT\s+INTO|DELETE\s+FROM))"
    rf"\s+{NAME}",
    re.IGNORECASE,
)
SQL_CLAUSE = re.compile(
    r"\b(ADD|DROP|ALTER|RENAME\s+TO)\s+(?!(?:CONSTRAINT|INDEX|KEY|PRIMARY|FOREIGN|UNIQUE|CHECK"
    r"|DEFAULT|NOT|IDENTITY"
    rf"|EXPRESSION|PARTITION|PROJECTION)\b)(?:COLUMN\s+)?(?:IF\s+(?:NOT\s+)?EXISTS\s+)?{NAME}((?:\([^()]*\)|[^,])*)",
    re.IGNORECASE,
)
SQL_HAS_VALUE = re.compile(r"\b(?:DEFAULT|GENERATED|IDENTITY|AUTO_?INCREMENT|\w*SERIAL)\b", re.IGNORECASE)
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
KNEX_CALL = re.compile(
    r"""\.(createTable\w*|alterTable|table|dropTable\w*)\(\s*["'`](\w+)"""
    r"""|\b(?:table|t|tb|tbl|builder)\s*\.(\w+)\(\s*\[?["'`](\w+)((?:[^;\n]|\n\s*\.)*)"""
)
SCRIPT_CALL = re.compile(r"""\.(addColumn|removeColumn|dropColumn|alterTable|createTable)\(\s*(?=["'`])""")
RAILS_CALL = re.compile(
    r"""^[ \t]*(create_table|drop_table|add_column|add_reference|remove_columns?|remove_reference"""
    r"""|change_column_null)"""
    r"""[ (]+[:"'](\w+)["']?(?:,\s*[:"'](\w+))?((?:,\n|[^\n])*)""",
    re.MULTILINE,
)
PRISMA_SCALARS = {"String", "Int", "BigInt", "Float", "Decimal", "Boolean", "DateTime", "Json", "Bytes"}
PRISMA_FIELD = re.compile(r"\s+(\w+)\s+(\w+)(\?|\[\])?(.*)")


class Step(NamedTuple):
    action: Action
    table: str
    column: str  # empty for the whole table
    line: int
    line_end: int = 0


Found = tuple[Action, str, str, int, int]  # with offsets in place of lines


def forward_text(path: str, source: str) -> str:
    """What a migration does on the way up, line for line, without its comments."""
    if re.search(r"(?:^|[/._-])(?:down|rollback|revert|undo)\.sql$", path):
        return ""
    lines, is_undo = [], False
    for raw, plain in zip(source.split("\n"), lines_of(path, source).plain[1:], strict=False):
        is_undo = bool(UNDO.search(raw)) or (is_undo and not REDO.search(raw))
        lines.append("" if is_undo else plain)
    return _without_arguments("\n".join(lines))


def migration_steps(text: str) -> list[Step]:
    line_at = line_finder(text)
    return [
        Step(action, table, column, line_at(start), line_at(end))
        for read in (_sql, _python, _knex, _script, _rails)
        for action, table, column, start, end in read(text)
    ]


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
    for token in tokens.finditer(text, start, start + MAX_STATEMENT_CHARS * 5):
        depth += (token[0] in "([") - (token[0] in ")]")
        if depth < 0 or (depth == 0 and token[0] == also):
            return token.start()
    return start


def _sql(text: str) -> Iterator[Found]:
    heads = list(SQL_TABLE.finditer(text))
    for head, limit in zip(heads, [*(each.start() for each in heads[1:]), len(text)], strict=False):
        verb, table = (head[1] or "").upper(), head[3]
        if verb != "ALTER":
            action: Action = "creates" if verb == "CREATE" else "drops" if verb == "DROP" else "fills"
            yield action, table, "", head.start(), head.end()
            continue
        end = text.find(";", head.end(), limit)
        for clause in SQL_CLAUSE.finditer(text, head.end(), limit if end < 0 else end):
            kind, column, rest = clause[1].upper(), clause[2], " ".join(clause[3].upper().split())
            place = clause.start(), clause.end(2)
            if kind.startswith("RENAME"):
                yield "creates", column, "", *place
            elif kind == "DROP":
                yield "drops", table, column, *place
            elif kind == "ADD":
                is_required = "NOT NULL" in rest and not SQL_HAS_VALUE.search(rest)
                yield "requires_new" if is_required else "adds", table, column, *place
            elif rest.startswith("SET NOT NULL"):
                yield "requires_old", table, column, *place


def _python(text: str) -> Iterator[Found]:
    batch = ""
    for call in PYTHON_CALL.finditer(text):
        end = _end_of_argument(text, call.end())
        arguments, name = text[call.end() : end], call[2]
        strings = re.findall(r"""["'](\w+)["']""", arguments)
        batch = strings[0] if name == "batch_alter_table" and strings else batch
        table, column = [*([batch] if call[1] == "batch_op" else []), *strings, "", ""][:2]
        if keywords := re.search(r"""model_name=["'](\w+)""", arguments):
            table, column = keywords[1], "".join(re.findall(r"""\bname=["'](\w+)""", arguments)[:1])
        place = call.start(), end
        if name in ("CreateModel", "create_table"):
            yield "creates", table, "", *place
        elif name in ("RunPython", "bulk_insert") or (name == "execute" and ".update(" in arguments):
            yield "fills", "", "", *place
        elif name in ("RemoveField", "drop_column", "DeleteModel", "drop_table"):
            yield "drops", table, column if name in ("RemoveField", "drop_column") else "", *place
        elif name == "AddField":
            has_value = re.search(r"null=True|default=|auto_now|ManyToMany|Generated|AutoField", arguments)
            is_blank_text = "blank=True" in arguments and re.search(
                r"(?:Char|Text|URL|Email|Slug|File|Image)Field", arguments
            )
            yield "adds" if has_value or is_blank_text else "requires_new", table, column, *place
        elif name == "add_column":
            is_required = "nullable=False" in arguments and not re.search(
                r"server_default|Identity|Computed", arguments
            )
            yield "requires_new" if is_required else "adds", table, column, *place
        elif name == "alter_column" and re.search(r"\bnullable=False", arguments):
            yield "requires_old", table, column, *place


def _knex(text: str) -> Iterator[Found]:
    table = ""
    for call in KNEX_CALL.finditer(text):
        table, place = call[2] or table, (call.start(), call.end())
        if (call[1] or "").startswith(("create", "drop")):
            yield "creates" if call[1].startswith("create") else "drops", table, "", *place
        elif call[3] in ("dropColumn", "dropColumns"):
            yield "drops", table, call[4], *place
        elif call[3] == "dropNullable":
            yield "requires_old", table, call[4], *place
        elif call[3] and ".notNullable(" in call[5] and ".defaultTo(" not in call[5]:
            yield "requires_old" if ".alter(" in call[5] else "requires_new", table, call[4], *place


def _script(text: str) -> Iterator[Found]:
    """Sequelize and TypeORM name the table in each call; Kysely names it earlier in the chain."""
    chained = ""
    for call in SCRIPT_CALL.finditer(text):
        end = _end_of_argument(text, call.end())
        arguments = text[call.end() : end]
        strings = re.findall(r"""["'`](\w+)["'`]""", arguments)
        if call[1].endswith("Table"):
            chained = "".join(strings[:1])
            continue
        is_chained = text[max(call.start() - 80, 0) : call.start()].rstrip().endswith(")")
        table, column = [*([chained] if is_chained else []), *strings, "", ""][:2]
        if not (table and column):
            continue
        if call[1] != "addColumn":
            yield "drops", table, column, call.start(), end
        else:
            is_required = re.search(r"allowNull: false|\.notNull\(", arguments) and not re.search(
                r"default|autoIncrement|generated|serial", arguments
            )
            yield "requires_new" if is_required else "adds", table, column, call.start(), end


def _rails(text: str) -> Iterator[Found]:
    for call in RAILS_CALL.finditer(text):
        name, table, column, rest = call.groups("")
        place = call.start(), call.end()
        if name == "create_table":
            yield "creates", table, "", *place
        elif name.startswith(("drop", "remove")):
            yield "drops", table, column, *place
        elif name == "change_column_null" and re.search(r"false\)?\s*$", rest):
            yield "requires_old", table, column, *place
        elif re.search(r"null(?::| =>) false", rest) and "default" not in rest:
            yield "requires_new", table, column, *place


def prisma_steps(file: FileScope) -> Iterator[Step]:
    """For projects that push the schema and keep no migration files."""
    old, new = prisma_columns(old_side(file).plain), prisma_columns(new_side(file).plain)
    anchors = {line.number: line.anchor for line in all_removed(file)}
    old_models, new_models = ({model for model, _ in side} for side in (old, new))
    for (model, column), (line, is_required) in new.items():
        if is_required and model in old_models and (model, column) not in old:
            yield Step("requires_new", model, column, line)
    for (model, column), (line, _) in old.items():
        if model in new_models and (model, column) not in new and line in anchors:
            yield Step("drops", model, column, anchors[line])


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
