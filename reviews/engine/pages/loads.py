"""What the browser reports of one visit. The app can write to that report, so it is untrusted."""

from typing import Annotated, NamedTuple

from pydantic import Field

from reviews.engine.schema import Part, Screen

SCREENS: dict[Screen, tuple[int, int]] = {"phone": (390, 844), "desktop": (1280, 800)}
MAX_PICTURE_HEIGHT = 6000
MAX_TEXTS = 3000

Pixels = Annotated[int, Field(gt=-(10**8), lt=10**8)]
Box = tuple[Pixels, Pixels, Pixels, Pixels]  # left, top, right, bottom


class Visit(NamedTuple):
    address: str
    screen: Screen


class PageText(Part):
    words: str
    place: str  # the tags that lead to it
    box: Box  # as wide as its block, since its neighbours move when it grows


class Load(Part):
    failure: str = ""  # why no page came
    status: int = Field(0, ge=0, lt=1000)
    landed: str = ""  # a path of the app, or the origin and path of another site
    is_html: bool = False
    title: str = ""
    asks_password: bool = False
    errors: list[str] = []
    failed_requests: list[str] = []
    refused_requests: list[str] = []  # to another site, or not a GET
    violations: dict[str, list[str]] | None = None  # by rule; None if the audit did not finish
    overflow: Pixels = 0
    widest: str = ""  # the element that sticks out
    height: Pixels = 0
    texts: list[PageText] = Field([], max_length=MAX_TEXTS)
    media: list[Box] = Field([], max_length=MAX_TEXTS)
    picture: bytes = b""  # PNG

    @property
    def works(self) -> bool:
        return not self.failure and 0 < self.status < 400

    @property
    def left_the_app(self) -> bool:
        return "://" in self.landed.partition("?")[0] and not self.landed.startswith("/")
