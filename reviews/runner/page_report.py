"""Reads what the browser wrote down about one visit. The app can write there too."""

import json
import os

from reviews.engine.limits import MAX_PAGE_REPORT_BYTES, MAX_PICTURE_BYTES
from reviews.engine.pages.loads import Load
from reviews.engine.pages.looks import is_picture
from reviews.runner.errors import Stopped
from reviews.runner.files import read_within
from reviews.runner.masking import Masker, mask_json

MAX_LOAD_PIECES = 200_000  # JSON values


def read_load(scratch: str, output: str, mask: Masker) -> Load:
    """`output` is the path of its report and its picture, without their endings."""
    data = read_within(scratch, f"{output}.json", MAX_PAGE_REPORT_BYTES) or b""
    try:
        load = Load.model_validate(
            mask_json(json.loads(data if data.count(b",") <= MAX_LOAD_PIECES else b""), mask)
        )
    except (ValueError, RecursionError):
        raise Stopped("could_not_run", "The browser's report on a page is damaged or too large.") from None
    picture = read_within(scratch, f"{output}.png", MAX_PICTURE_BYTES) or b""
    if os.path.lexists(f"{output}.png") and not is_picture(picture):
        raise Stopped("could_not_run", "The browser's picture of a page is damaged or too large.")
    return load.model_copy(update={"picture": picture})
