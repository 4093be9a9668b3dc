"""The outline of a JavaScript or TypeScript module: see languages/outline.py."""

import re

from reviews.engine.languages.outline import IN_TYPE, Block, import_blocks, plain_block, with_decorators

START = r"\n(?=[A-Za-z_$@])"
NAME = (
    r"(?:export\s+(default\s+)?)?(?:(?:async|abstract|declare)\s+)*"
    r"(?:(?:const|let|var|function\*?|class|enum|interface|type|namespace)\s+(?:enum\s+)?([\w$]+))?"
)
TYPE = r"(?:export\s+)?(?:declare\s+(?:global|module)|interface\s+[\w$]|type\s+[\w$]+\s*[=<])"
CODE_AFTER_TYPE = r"\n[(\[;!]|[;}] +(?:export|const|let|var|function|class) "
IMPORT = r"""(import|export)\s++(?:type\s++)?([\w$\s,{}*]+?)from\s*+["']([^"']+)"""


def outline_script(text: str) -> list[Block]:
    text = re.sub(r"(?m)^[ \t]*(?://|/?\* |/\*\*$|\*/$).*\n", "", text.replace("\r", ""))
    blocks: list[Block] = []
    backticks = 0  # a long string may look like a type, as GraphQL does
    for statement in with_decorators(re.split(START, text)):
        if imported := re.match(IMPORT, statement):
            outside, _, inside = imported[2].partition("{")
            default = re.sub(r"^\s*([\w$]+)", r"default as \1", outside)
            blocks += import_blocks(imported[3], f"{default},{inside}".replace("}", "").replace("type ", ""))
        elif re.match(r"export\s*\{", statement):
            blocks.append(plain_block(" ".join(re.findall(r"[\w$]+", statement)[1:]), statement))
        elif statement.strip() and statement[0] not in "\"'":
            declared = re.match(NAME, re.sub(r"\A(?:@.*\n)+", "", statement))
            names = ["default" if declared[1] else "", declared[2] or ""] if declared else []
            owner = re.match(r"([A-Z][\w$]*)\.\w+ = ", statement)
            mark = IN_TYPE if backticks % 2 == 0 and _is_type(statement) else ""
            blocks.append(plain_block(owner[1] if owner else " ".join(filter(None, names)), statement, mark))
        backticks += statement.count("`")
    return blocks


def _is_type(statement: str) -> bool:
    return bool(re.match(TYPE, statement)) and not re.search(CODE_AFTER_TYPE, statement)
