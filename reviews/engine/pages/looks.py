"""How two loads of a page differ to the eye, apart from what differs between two loads of the base."""

import io
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from PIL import Image, ImageChops, ImageDraw, ImageFilter

from reviews.engine.pages.loads import MAX_PICTURE_HEIGHT, SCREENS, Box, Load, PageText

CELL = 8  # pixels are compared in squares of this size
TOLERANCE = 10  # of 255 in any channel: rounding in shadows and gradients stays below it
MARGIN = 240  # kept above and below the changed regions
JOIN_WITHIN = 3 * CELL
MAX_REGIONS = 12
OUTLINE = "#e5197d"


class VisualDifference(NamedTuple):
    removed: list[str]
    added: list[str]
    regions: list[Box]
    hidden_share: float = 0  # of the page, which changes by itself

    def __bool__(self) -> bool:
        return bool(self.removed or self.added or self.regions)


class Pictures(NamedTuple):
    before: bytes
    after: bytes
    marked: bytes
    size: tuple[int, int]
    regions: list[Box]


def difference(base: Load, base_again: Load, head: Load) -> VisualDifference:
    unstable, ignored = set(), []
    for old, new in _edits(base, base_again):
        unstable |= set(old)
        ignored += [text.box for text in (*old, *new)]
    removed, added = [], []
    for old, new in _edits(base, head):
        places = [text.place for text in old if text in unstable]
        removed += [text.words for text in old if text not in unstable]
        for text in new:
            if text.place in places:
                places.remove(text.place)
                ignored.append(text.box)
            else:
                added.append(text.words)
    if base.picture == head.picture or not (base.picture and head.picture):
        return VisualDifference(removed, added, [])

    first, again, after = _same_size([base.picture, base_again.picture or base.picture, head.picture])
    noise = _changed_cells(first, again).filter(ImageFilter.MaxFilter(3))
    ignored += [box for box in base.media if noise.crop(_in_cells(box, noise)).getbbox()]
    for box in ignored:
        noise.paste(255, _in_cells(box, noise))
    changed = ImageChops.subtract(_changed_cells(first, after), noise)
    if extent := changed.getbbox():
        end = max(_start_of_shifted_content(first, after) // CELL + 1, extent[1] + 2)
        changed = changed.crop((0, 0, changed.width, min(end, changed.height)))
    return VisualDifference(
        removed, added, _regions(changed), noise.histogram()[255] / noise.width / noise.height
    )


def pictures(base: Load, head: Load, regions: Sequence[Box], least_height: int) -> Pictures:
    """Both sides, cut to the part of the page that changed."""
    before, after = _same_size([base.picture, head.picture])
    top = max(0, min((box[1] for box in regions), default=0) - MARGIN)
    bottom = max(max((box[3] for box in regions), default=0) + MARGIN, top + least_height)
    window = (0, top, after.width, min(bottom, after.height))
    before, after = before.crop(window), after.crop(window)
    boxes = [
        (x, y - top, min(right, after.width), min(low - top, after.height)) for x, y, right, low in regions
    ]
    marked = after.copy()
    for box in boxes:
        ImageDraw.Draw(marked).rectangle(box, outline=OUTLINE, width=3)
    return Pictures(_png(before), _png(after), _png(marked), after.size, boxes)


def is_picture(data: bytes) -> bool:
    """Whether it is a whole PNG of a size that we asked for."""
    try:
        with Image.open(io.BytesIO(data), formats=["PNG"]) as image:
            widths = [width for width, _ in SCREENS.values()]
            return image.width <= max(widths) and image.height <= MAX_PICTURE_HEIGHT and not image.verify()  # type: ignore[func-returns-value]
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        return False


def _edits(old: Load, new: Load) -> Iterator[tuple[list[PageText], list[PageText]]]:
    matcher = SequenceMatcher(None, [text.words for text in old.texts], [text.words for text in new.texts])
    for action, start, end, new_start, new_end in matcher.get_opcodes():
        if action != "equal":
            yield old.texts[start:end], new.texts[new_start:new_end]


def _same_size(files: Sequence[bytes]) -> list[Image.Image]:
    """A shorter page is continued in the colour of its last pixel; a missing one is blank."""
    images = [
        Image.open(io.BytesIO(data), formats=["PNG"]).convert("RGB")
        if data
        else Image.new("RGB", (1, 1), "white")
        for data in files
    ]
    size = max(image.width for image in images), max(image.height for image in images)
    sheets = [Image.new("RGB", size, image.getpixel((0, image.height - 1))) for image in images]
    for sheet, image in zip(sheets, images, strict=True):
        sheet.paste(image)
    return sheets


def _start_of_shifted_content(before: Image.Image, after: Image.Image) -> int:
    """The row from which on the page is the same, only pushed up or down by what changed above."""
    ends = []
    for image in (before, after):
        ground = Image.new("RGB", image.size, image.getpixel((0, image.height - 1)))
        ends.append((ImageChops.difference(image, ground).getbbox() or (0, 0, 0, 0))[3])
    moved = before.crop((0, ends[0] - ends[1], before.width, ends[0]))
    unlike = _changed_cells(moved, after.crop((0, 0, after.width, ends[1]))).getbbox() if all(ends) else None
    return unlike[3] * CELL if unlike else after.height


def _changed_cells(one: Image.Image, other: Image.Image) -> Image.Image:
    red, green, blue = ImageChops.difference(one, other).split()
    distance = ImageChops.lighter(ImageChops.lighter(red, green), blue)
    pixels = distance.point(lambda value: 255 * (value > TOLERANCE))
    return pixels.reduce(CELL).point(lambda share: 255 * (share > 0))


def _in_cells(box: Box, cells: Image.Image) -> Box:
    left, top = (min(max(0, edge // CELL - 1), size) for edge, size in zip(box[:2], cells.size, strict=True))
    right = min(max(left, box[2] // CELL + 2), cells.width)
    return left, top, right, min(max(top, box[3] // CELL + 2), cells.height)


def _regions(cells: Image.Image) -> list[Box]:
    """One box for each band of changed rows."""
    boxes: list[Box] = []
    for row in range(cells.height):
        if span := cells.crop((0, row, cells.width, row + 1)).getbbox():
            left, top, right = span[0] * CELL, row * CELL, span[2] * CELL
            if boxes and (top - boxes[-1][3] <= JOIN_WITHIN or len(boxes) == MAX_REGIONS):
                last = boxes.pop()
                left, top, right = min(left, last[0]), last[1], max(right, last[2])
            boxes.append((left, top, right, (row + 1) * CELL))
    return boxes


def _png(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=3)
    return file.getvalue()
