"""Uses of a Django model's field through an instance: `order.total`, in code or in a template.

By Django's own convention, which its generic views follow, a variable named after a model holds one.
"""

import re
from collections.abc import Iterator

from reviews.engine.change import Snapshot
from reviews.engine.impact.symbols.nodes import code_at
from reviews.engine.impact.symbols.records import Use
from reviews.engine.syntax import first_line

TEMPLATE_TAG = r"\{[{%](?:(?![}%]\}).){0,500}"


def instance_uses(model: str, member: str, users: dict[str, str], head: Snapshot) -> Iterator[Use]:
    """`users` holds the text of the model's own file and of each file that imports it."""
    variable = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", model).lower()
    read = rf"\b{variable}\.({re.escape(member)})\b"
    # An annotation or an assignment can give an instance the same name again.
    given_again = rf"\.{re.escape(member)} *=(?!=)|annotate\([^\0]{{0,300}}?\b{re.escape(member)} *="
    if any(member in text and re.search(given_again, text) for text in users.values()):
        return
    for path, text in users.items():
        if path.endswith(".py") and member in text and model in text:
            yield from (Use(path, first_line(node)) for node in code_at(path, text, read))
    for path, text in head.texts(path for path in head.files if "templates/" in path).items():
        for tag in re.finditer(TEMPLATE_TAG, text) if f"{variable}.{member}" in text else ():
            if re.search(read, tag[0]):
                yield Use(path, text.count("\n", 0, tag.start()) + 1)
