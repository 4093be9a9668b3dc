"""Hides what differs between two runs of the same code: ids, tokens, times, ports and temporary paths."""

import re
from functools import lru_cache

from reviews.engine.redact import redact
from reviews.engine.wording import clip

GAP = "…"
UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.I)
LONG_RUN = re.compile(r"[A-Za-z0-9_+-]{16,}+={0,2}")
BASE64 = re.compile(r"(?<![\w+/.-])[A-Za-z0-9+/]{22,}+={0,2}")
HEX = re.compile(r"(?<![0-9a-zA-Z])(?=[0-9]{0,64}[a-f])(?=[a-f]{0,64}[0-9])[0-9a-f]{12,}+(?![g-zA-Z])")
# Words and names in any style: "hc_check_grace", "col-md-12", "getElementById2", "HTTP_404_NOT_FOUND".
SYLLABLES = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
LEAST_SYLLABLE = 2.9  # on average; a random token's are under two letters long
STATIC_ENDING = r"\.(?:css|[cm]?js|map|png|jpe?g|gif|svg|webp|avif|ico|woff2?|ttf)\b"
# Each keeps its first group. The hint spares most texts the search.
PATTERNS = [
    (hint, re.compile(pattern))
    for hint, pattern in (
        ("/tmp/", r"(/tmp/)[^\s/\"'<>]+"),
        ("localhost:", r"(localhost:)\d{4,5}"),
        ("127.0.0.1:", r"(127\.0\.0\.1:)\d{4,5}"),
        (":", r"(\d\d:\d\d:)\d\d(?:[.,]\d+)?"),
        ("?", rf"({STATIC_ENDING}\?)[\w=.&;-]+"),
        (".", rf"([./-])(?=[\w-]{{0,40}}[\dA-Z])(?:[0-9a-f]{{6,32}}|(?<=-)[\w-]{{8}})(?={STATIC_ENDING})"),
        ("=", r"([?&](?:_|t|ts|cb|_rsc|nonce|timestamp)=)[\w.-]+"),
        # Seconds since 1970, or finer.
        ("1", r"()(?<![\w.])1[6-9]\d{8}(?:\d{3}){0,3}(?:\.\d+)?\b"),
        # A signed value: data, a time and a signature.
        (f":{GAP}", rf"():[0-9A-Za-z]{{6}}(?=:{GAP})"),
        (f"-{GAP}", rf"(/)[0-9a-z]{{6}}-(?={GAP})"),
    )
]
MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\b\.?"
DATE = re.compile(
    rf"\d{{4}}-\d\d-\d\dT?|\b\d{{1,4}}[/.]\d\d?[/.]\d{{2,4}}\b"
    rf"|\b(?:\d\d? )?{MONTH}(?: \d\d?\b)?(?:,? \d{{4}})?"
    r"|\b(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:day)?\b"
    r"|\d\d?:\d\d(?::(?:\d\d|…))?(?: ?[aApP]\.?[mM]\b\.?)?"
)
NUMBER = re.compile(r"\d+")
SURROGATE = re.compile("[\ud800-\udfff]")
TOKEN = re.compile(r"\w+|[^\w\s]")
MAX_SHOWN = 20_000


@lru_cache(maxsize=65_536)
def _masked(text: str) -> str:
    if "-" in text:
        text = UUID.sub(GAP, text)
    if "/" in text:
        text = BASE64.sub(_unless_path, text)
    text = HEX.sub(GAP, LONG_RUN.sub(_unless_words, text))
    for hint, pattern in PATTERNS:
        if hint in text:
            text = pattern.sub(rf"\1{GAP}", text)
    return text


def masked(text: str) -> str:
    return text if len(text) < 8 else _masked(text) if len(text) < 2000 else _masked.__wrapped__(text)


def _unless_words(run: re.Match[str]) -> str:
    if run[0].islower() and len(re.split("[-_+]", run[0], maxsplit=1)) > 1:
        return run[0]
    if run[0].isalnum() and len(NUMBER.findall(run[0])) > 2:
        return GAP
    parts = SYLLABLES.findall(run[0])
    return GAP if parts and sum(map(len, parts)) / len(parts) < LEAST_SYLLABLE else run[0]


def _unless_path(run: re.Match[str]) -> str:
    is_path = run[0].startswith("/") and not run[0].endswith("=")
    return run[0] if is_path or 5 * sum(map(str.isupper, run[0])) < len(run[0]) else _unless_words(run)


def undated(text: str) -> str:
    return DATE.sub(GAP, text)


def without_numbers(text: str) -> str:
    return NUMBER.sub("0", undated(text))


def tokens(text: str) -> list[str]:
    return TOKEN.findall(text)


def shown(text: str, length: int = MAX_SHOWN) -> str:
    """The app's text, fit to be stored. What is cut before redacting is far beyond what is kept."""
    return clip(redact(SURROGATE.sub("?", text[: length + 4000])), length)


def shown_value(name: str, value: str) -> str:
    """Some secrets are known only by the name that they stand under."""
    statement = f'{name[-40:]}="{value[:MAX_SHOWN]}"'
    return shown(statement, 2 * MAX_SHOWN)[:-1].partition('="')[2]
