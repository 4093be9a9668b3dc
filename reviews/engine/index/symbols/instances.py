"""Uses of a Django model's field through an instance: `order.total`, in code or in a template.

By Django's own convention, which its generic views follow, a variable named after a model holds one.
"""

import re
from collections.abc import Iterator

from reviews.engine.change import Snapshot
from reviews.engine.index.symbols.records import Use
from reviews.engine.languages.uses import member_uses
from reviews.engine.line_numbers import line_finder

TEMPLATE_TAG = r"\{[{%](?:(?![}%]\}).)*+"
TemplateReads = dict[tuple[str, str], list[Use]]  # by variable and attribute


def attributes_in_templates(head: Snapshot) -> TemplateReads:
    reads: TemplateReads = {}
    for path, text in head.texts(path for path in head.files if "templates/" in path).items():
        line_at = line_finder(text)
        for tag in re.finditer(TEMPLATE_TAG, text):
            for read in re.findall(r"\b(\w++)\.(?=(\w+))", tag[0]):
                reads.setdefault(read, []).append(Use(path, line_at(tag.start())))
    return reads


def instance_uses(
    model: str, members: set[str], users: dict[str, str], templates: TemplateReads
) -> Iterator[tuple[str, Use]]:
    """`users` holds the text of the model's own file and of each file that imports it."""
    variable = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", model).lower()
    members = members.difference(*map(_given_again, users.values()))
    for path, text in users.items():
        if model in text and not members.isdisjoint(re.findall(rf"{variable}\.(\w+)", text)):
            for use in member_uses(path, text, members):
                if use.role == "attribute" and use.context.rpartition(".")[2] == variable:
                    yield use.name, Use(path, use.line)
    yield from ((member, use) for member in members for use in templates.get((variable, member), ()))


def _given_again(text: str) -> list[str]:
    """An annotation or an assignment can give an instance the same name again."""
    annotations = " ".join(re.findall(r"annotate\((?=([\s\S]{0,300}))", text))
    return re.findall(r"\.(\w++) *=(?!=)", text) + re.findall(r"\b(\w++) *=", annotations)
