"""Makes random values follow from a key, such as the running test's name."""

# mypy: allow-untyped-decorators, disable-error-code="import-not-found"
from __future__ import annotations

import collections
import contextlib
import os
import random
import sys
import weakref
from hashlib import shake_128
from typing import Any, Iterator

from localdost_traces import real, recorder, wrap

SEQUENCE_STARTS = 100_000
seed_plainly = random.Random.seed
# Each generator that was made without a seed, such as Faker's, with the place that made it.
generators: weakref.WeakKeyDictionary[Any, str] = weakref.WeakKeyDictionary()
drawn_on_import: collections.Counter[str] = collections.Counter()


class Seeds:
    def restart(self, key: str) -> None:
        self.key, self.steps = key, 0
        self.chosen: set[int] = set()  # the generators that the test has seeded itself
        self.numbers: collections.Counter[Any] = collections.Counter()
        self.step()

    def step(self) -> None:
        """Taken around each request, so that one more draw shifts nothing after that request."""
        self.steps += 1
        self.drawn: collections.Counter[int] = collections.Counter()
        for generator, name in [*generators.items()]:
            if id(generator) not in self.chosen:
                seed_plainly(generator, _number(f"{self.key} {self.steps} {name}"))

    def urandom(self, size: int) -> bytes:
        if recorder.importing:  # which test is the first to import a module must not matter
            key = f"{_importing()} {size}"
            drawn_on_import[key] += 1
            return shake_128(f"{key} {drawn_on_import[key]}".encode()).digest(size)
        self.drawn[size] += 1  # by size, so that one more token shifts no id
        return shake_128(ascii((self.key, self.steps, size, self.drawn[size])).encode()).digest(size)


seeds = Seeds()


def _number(key: str) -> int:
    return int.from_bytes(shake_128(ascii(key).encode()).digest(8), "big")


def _importing() -> str:
    frame: Any = sys._getframe()
    while frame.f_back and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    return str(frame.f_globals.get("__name__"))


def install() -> None:
    def seed(generator: Any, a: Any = None, version: int = 2) -> None:
        maker = sys._getframe(1).f_back or sys._getframe(1)
        name = f"{maker.f_globals.get('__name__')} {maker.f_code.co_name}"
        if a is not None:
            seeds.chosen.add(id(generator))
        elif name.startswith("tempfile "):
            a = real.urandom(16)  # runs may share a folder
        else:
            seeds.numbers[name] += 1
            name = f"{name} {seeds.numbers[name]}"
            a = _number(f"{seeds.key} {seeds.steps} {name}")
            with contextlib.suppress(TypeError):  # a subclass may have no hash
                generators.setdefault(generator, name)
        seed_plainly(generator, a, version)

    shared = vars(random)["_inst"]
    generators[shared] = "random"
    random.Random.seed = seed  # type: ignore[method-assign, assignment]
    vars(random).update(seed=shared.seed, _urandom=seeds.urandom)
    vars(os).update(urandom=seeds.urandom)


@contextlib.contextmanager
def restored() -> Iterator[None]:
    state, states = dict(vars(seeds)), [(each, each.getstate()) for each in [*generators]]
    try:
        yield
    finally:
        vars(seeds).update(state)
        for generator, before in states:
            generator.setstate(before)


def follow_factories(base: Any) -> None:
    """factory_boy numbers its objects through the whole run. Each test now has numbers of its own."""

    @wrap(base._Counter, "next")
    def following(original: Any, counter: Any) -> Any:
        if counter not in seeds.numbers:
            counter.seq = _number(seeds.key) % SEQUENCE_STARTS
        seeds.numbers[counter] += 1
        return original(counter)

    @wrap(base._Counter, "reset")
    def reset(original: Any, counter: Any, *args: Any, **options: Any) -> None:
        seeds.numbers[counter] += 1
        original(counter, *args, **options)
