"""Makes untrusted text safe to print."""

import re

# Control characters, and the marks that reorder or hide text. Tab and line feed stay.
UNPRINTABLE = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"


def printable(text: str) -> str:
    return re.sub(UNPRINTABLE, "\ufffd", text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return printable(re.sub(r"[\r\n\t]+", " ", text))
