"""The `app` and `probe` sections of review.yml."""

import re
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from reviews.engine.config.settings import ONE_OR_MORE, Settings, Strings
from reviews.engine.config.suites import RelativePath, Runtimes, Service, Variables

LOCAL_URL = re.compile(r"http://(localhost|127\.0\.0\.1):(\d{1,5}|\$PORT|\$\{PORT\})(/[\w./~-]*)?", re.I)


def _local_url(url: str) -> str:
    found = LOCAL_URL.fullmatch(url)
    if not found or (found[2].isdigit() and not 0 < int(found[2]) < 65536):
        raise ValueError("give a port on this machine, such as http://localhost:3000")
    return url.rstrip("/")


def _address(address: str) -> str:
    if not address.startswith("/"):
        raise ValueError("give an address within the app, starting with /")
    return address


Address = Annotated[str, AfterValidator(_address)]


class SignInStep(Settings):
    """One step of signing in. Its keys act in the order in which they stand here."""

    goto: Address | None = None
    fill: dict[str, str] = {}  # selector to text
    click: str = ""
    wait_for: str = ""


class App(Settings):
    command: str = ""  # without one, Playwright's webServer gives it
    url: Annotated[str, AfterValidator(_local_url)] = "http://localhost:$PORT"
    folder: RelativePath = ""
    runtimes: Runtimes = {}
    requirements: Strings = []
    setup: Strings = []
    build: Strings = []
    seed: Strings = []
    env: Variables = {}
    services: Annotated[list[Service], ONE_OR_MORE] = []
    timeout: float = Field(120, gt=0)  # seconds, until it listens
    sign_in: Annotated[list[SignInStep], ONE_OR_MORE] = []
    sign_in_command: str = ""
    storage_state: RelativePath = ""  # where that command writes, from the folder
    params: dict[str, str] = {}
    pages: Annotated[list[Address], ONE_OR_MORE] = []
    skip: Strings = []
    mask: Strings = []

    @model_validator(mode="after")
    def _one_way_to_sign_in(self) -> Self:
        if self.sign_in and self.sign_in_command:
            raise ValueError("give `signIn` steps or a `signInCommand`, not both")
        if self.sign_in and not self.sign_in[0].goto:
            raise ValueError("start `signIn` with `goto` and the address of the sign-in page")
        return self


class ProbeBudget(Settings):
    seconds: float = Field(300, gt=0, le=86_400)
    hunks: int = Field(12, gt=0)
