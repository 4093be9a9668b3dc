"""What a model is assumed to cost. The figures are estimates; the provider's bill is the truth."""

import math
import os

from reviews.engine.errors import InputError
from reviews.engine.passes.model import Price

FREE = Price(0, 0)
# A model that is not listed is priced like the dearest, so that a cost ceiling still holds.
DEAREST = Price(10, 50)
BY_PREFIX = {
    "claude-opus-5-": Price(4, 20),
    "claude-sonnet-5-": Price(2, 10),
    "claude-haiku-5-": Price(0.1, 0.5),
}


def price_of(model: str, own_hardware: bool = False) -> Price:
    if stated := os.environ.get("LOCALDOST_MODEL_PRICE", "").strip():
        return _parse(stated)
    if own_hardware:
        return FREE
    return next((price for prefix, price in BY_PREFIX.items() if prefix in model), DEAREST)


def _parse(stated: str) -> Price:
    try:
        rates = [float(rate) for rate in stated.split("/")]
    except ValueError:
        rates = []
    if len(rates) != 2 or not all(0 <= rate < math.inf for rate in rates):
        raise InputError(
            f"LOCALDOST_MODEL_PRICE is {stated!r}. Give dollars per million tokens in and out, such as 2/10."
        )
    return Price(*rates)
