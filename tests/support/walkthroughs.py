"""A change with several layers, and a model's answers about it."""

from reviews.engine.options import ReviewOptions
from reviews.pipeline.guide import write_walkthrough
from reviews.pipeline.review import conclude
from tests.support.reviews import analysis_of
from tests.support.scripted_model import cited
from tests.support.web import CART, CART_WITHOUT_GUARD


def numbered(count, **replaced):
    """A file of `count` assignments. `line_7="x"` replaces one, and None drops it."""
    lines = (replaced.get(f"line_{n}", f"value_{n} = {n}") for n in range(1, count + 1))
    return "".join(f"{line}\n" for line in lines if line is not None)


BEFORE = {"cart.py": CART, "rates.py": numbered(80), "package-lock.json": '{"a": 1}\n'}
AFTER = {
    "cart.py": CART_WITHOUT_GUARD,
    "rates.py": numbered(80, line_5="value_5 = 500", line_60="value_60 = 6000"),
    "package-lock.json": '{"a": 2}\n',
    "README.md": "A shop without limits\n",
}


def chapter(*anchors, title="Stock no longer limits an order"):
    return {"anchors": list(anchors), "title": title, "explanation": "Any quantity is accepted."}


def guide(*chapters):
    return {"intent": "Sells what is not in stock.", "chapters": list(chapters), "title": "Back orders"}


def tour(*anchors):
    stop = {"anchors": list(anchors), "title": "The check goes", "gist": "It is gone.", "detail": "For all."}
    return {
        "intent": "Sells what is not in stock.",
        "before": "A large order was refused.",
        "after": "It is accepted.",
        "stops": [stop | {"transition": ""}],
        "keyTakeaways": ["Stock can fall below zero."],
        "title": "Back orders",
        "greeting": "This one is small.",
    }


FIRST = chapter(cited("cart.py", 0), cited("rates.py", 5, 5))
SECOND = chapter(cited("rates.py", 60, 60), cited("README.md", 0), title="The rest")
GOOD_GUIDE = guide(FIRST, SECOND)
GOOD_TOUR = tour(cited("rates.py", 3, 6) | {"label": "The new rate"})


def written(change, kind="guide", model=None, **options):
    analysis, settings = analysis_of(change, **options), ReviewOptions(**options)
    return write_walkthrough(kind, analysis, conclude(analysis, settings), settings, model)
