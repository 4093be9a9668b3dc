"""What the comparison asks of the browser, and what it gets back."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from reviews.engine.pages.judge import Judgement
from reviews.engine.schema import PagePictures, Screen


class PagePair(NamedTuple):
    """A captured page to draw on both sides. Bodies are named as in a `Capture`."""

    base_url: str
    base_body: str
    head_url: str
    head_body: str
    base_body_again: str = ""  # from the base's second run, so that what varies is left out of the pixels too


class Drawn(NamedTuple):
    """One page in the browser: a captured one, or one of the started app."""

    screens: Mapping[Screen, Judgement]
    pictures: Sequence[PagePictures] = ()
