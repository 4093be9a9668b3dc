"""The values of source files, cached."""

from bisect import bisect_left, bisect_right

from reviews.engine.index.per_text import AnswerCache
from reviews.engine.languages.markup.html import SourceValue
from reviews.engine.languages.values import LineFilter, read_values


class ValueCache(AnswerCache):
    def read(self, path: str, text: str, lines: list[int] | None = None) -> list[SourceValue]:
        """With `lines`, which are sorted, only the values that touch one of them."""

        def plain() -> list[tuple[object, ...]]:
            values = read_values(path, text) if lines is None else read_values(path, text, touching(lines))
            return [tuple(value) for value in values]

        return [SourceValue._make(fields) for fields in self.get(path, text, str(lines), plain)]


def touching(lines: list[int]) -> LineFilter:
    return lambda first, last: bisect_left(lines, first) < bisect_right(lines, last)
