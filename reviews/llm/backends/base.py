from reviews.engine.passes.model import Usage
from reviews.llm.choice import ModelOptions
from reviews.llm.failures import call_seconds
from reviews.llm.prices import price_of


class BackendModel:
    """The part of the engine's `Model` that is the same for every backend."""

    backend: str
    default_model = ""

    def __init__(self, options: ModelOptions, url: str | None, own_hardware: bool = False) -> None:
        self.options, self.url = options, url
        self.name = options.model or self.default_model
        self.price = price_of(self.name, own_hardware)
        self.seconds = call_seconds()
        self.identity = f"{self.backend} {url} {self.name} {options.effort}"

    def usage(self, read: int, written: int) -> Usage:
        return Usage(read, written, self.price.of(read, written))
