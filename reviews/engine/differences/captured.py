"""What the tests of one side saw of the app. The change's code can write all of it, so it is untrusted."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Literal, NamedTuple

from pydantic import BaseModel, Field

TestName = tuple[str, tuple[str, ...]]  # a test's file, and its names as in the tool's report
# Who sent a request. Any but the test is a hook that tries who else gets in.
Visitor = Literal["test", "signed_out", "other_user"]
BodyName = Annotated[str, Field(pattern="^[0-9a-f]{0,64}$")]


class Capture(BaseModel, frozen=True, defer_build=True):
    """One line of a hook's `*.jsonl`. The lines of one test are in the order in which they happened.

    response: an HTTP exchange. page: what a browser showed after an action. mail: a message that was sent.
    asset: a style sheet, script, font or image of some page. gap: `error` says what went unseen.
    route: only that the app has this `route`, so that it is not new if just the other side tried it.
    """

    kind: Literal["response", "page", "mail", "asset", "route", "gap"]
    test: str = ""  # the test's file in the repository
    names: tuple[str, ...] = ()

    method: str = ""
    url: str = ""  # path and query, with no origin
    route: str = ""  # the framework's pattern, as `/projects/<uuid:code>/` or `/users/:id`, if it tells
    status: int = Field(0, ge=0, lt=1000)
    location: str = ""  # of a redirect
    content_type: str = ""
    body: BodyName = ""  # the hash of its bytes, which names its file in `bodies/`; of a mail, its text
    error: str = ""  # the exception that the app raised, as `Type: message`
    queries: int | None = None  # to the database
    most_repeated: int = 0  # how often the commonest of them ran, apart from its values

    is_signed_in: bool = False  # whether the test's own request was
    visitor: Visitor = "test"  # the repeats of a request come just before it
    is_unvisited: bool = False  # no test asked for it: it is from the framework's list of routes

    action: str = ""  # that led to a page, as `Press "Save"`; empty for a plain visit
    console: tuple[str, ...] = ()  # a page's errors since the action before
    shown_text: BodyName = ""  # a page's words that were not hidden

    subject: str = ""
    recipients: tuple[str, ...] = ()
    html_body: BodyName = ""  # of a mail

    # What ran for it, as in a trace: by changed file, in hex, bit n is set if line n ran.
    lines: dict[str, Annotated[str, Field(pattern="^[0-9a-f]+$")]] = {}
    reads: tuple[str, ...] = ()  # the repository's templates that it drew; for an asset, its own file

    @property
    def test_name(self) -> TestName:
        return self.test, self.names


class Captured(NamedTuple):
    """Test variables are already masked."""

    captures: Sequence[Capture] = ()
    bodies: Mapping[str, bytes] = {}  # one that was too large is missing

    def joined(self, other: "Captured") -> "Captured":
        return Captured([*self.captures, *other.captures], {**self.bodies, **other.bodies})
