"""One way in which one response, page or mail differs from its partner."""

from typing import Literal, NamedTuple, get_args

from reviews.engine.schema import DifferenceKind

# The first three are the severities of a risk; the others, the priorities of a checklist item.
Weight = Literal["critical", "high", "medium", "must", "should"]
WEIGHTS: tuple[Weight, ...] = get_args(Weight)
RISKS = WEIGHTS[:3]
# Which comes first. A page's text and its controls rank alike.
RANKS: dict[DifferenceKind, int] = {
    "access": 0, "error": 1, "status": 2, "overflow": 3, "field": 4, "new": 5, "text": 6, "element": 6,
    "mail": 7, "value": 8, "looks": 9, "queries": 10, "markup": 11,
}  # fmt: skip
NOWHERE = range(-1, -1)


class Edit(NamedTuple):
    kind: DifferenceKind
    sentence: str  # follows the address
    before: str = ""
    after: str = ""
    weight: Weight = "should"
    details: tuple[str, ...] = ()
    # The words that went and came, and names from the markup about them: these find the cause.
    gone: frozenset[str] = frozenset()
    came: frozenset[str] = frozenset()
    hints: frozenset[str] = frozenset()

    # An edit within a body has a spot.
    spot: str = ""  # where it lies, alike in every row of a list and on every page of a layout
    action: str = ""  # what happened there, without the data
    form: str = ""  # the text without its numbers, if only those changed
    span: range = NOWHERE  # in the base's pieces
    label: str = ""  # of a markup edit: the words that it is about, and how to name them
    name: str = ""

    # Any other says what it is. Edits that agree in this are one difference.
    identity: tuple[str, ...] = ()

    @property
    def rank(self) -> tuple[int, int]:
        return WEIGHTS.index(self.weight), RANKS[self.kind]

    @property
    def shape(self) -> tuple[str, ...]:
        return (self.spot, self.form) if self.spot else (self.kind, *self.identity)

    @property
    def family(self) -> str:
        """Edits of two families are never one difference."""
        if self.spot.startswith("mail "):
            return "mail"
        is_in_page = self.spot and self.kind in ("text", "element", "looks", "markup")
        return "page" if is_in_page else f"{self.kind} {self.weight}"

    @property
    def names_its_error(self) -> bool:
        return self.kind == "error" and len(self.identity) > 1 and all(self.identity[1:])
