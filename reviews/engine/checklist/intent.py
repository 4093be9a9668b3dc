"""What the author says the change is for, from its title, its description and its commits' messages."""

import re
from typing import Literal, NamedTuple

from reviews.engine.change import Change
from reviews.engine.checklist.phrases import has_code, quoted, sentence, without_code
from reviews.engine.checklist.screen_words import tidy
from reviews.engine.redact import redact

Kind = Literal["add", "fix", "remove", "change"]

MAX_TITLE_CHARS = 140
MAX_BODY_CHARS = 8000
MAX_STEPS = 6
PREFIX = re.compile(
    r"^(?:[^\w\[\"'`/:]+|:\w+:|\[[^\]]{0,30}\]|[A-Z]{2,10}-\d+\b:?|\d+\b[:.]|\d{3,}\b|(?i:wip|draft):)+"
)
TYPE = re.compile(r"(?i)([a-z]+)(?:\([^()]*\))?!?: *")
TICKET = re.compile(
    r"(?i)[ ,]*[(\[]?(?:(?:fix(?:es)?|closes?|resolves?|refs?|see|for):? )?#\d+[)\]]?| [(\[][A-Z]+-\d+[)\]]"
)
INTERNAL_TYPES = re.compile(r"chore|ci|build|docs?|tests?|refactor|style|deps|release")
INTERNAL = re.compile(
    r"(?i)^(?:wip|merge|revert|bump|release|refactor\w*|clean ?up|tidy|simplify|extract"
    r"|upgrade|working tree|fixup"
    r"|squash|address|rewrite|replace|migrate|apply suggestions?|initial commit|v?\d)\b"
    r"|\b(?:lint\w*|typos?|mypy|eslint|ruff|prettier|type (?:hints?|errors?|annotations?)"
    r"|typings?|tests?|ci|readme"
    r"|logging|debug|telemetry|sentry|changelog|unused|dead code|dependenc\w+|deprecat\w+"
    r"|refactor\w*|reorgani[sz]\w+|review (?:comments"
    r"|feedback)|docstrings?)\b"
)
VAGUE = re.compile(r"bugs?|issues?|stuff|things|code|minor|small|some|more|misc|the")
KINDS: tuple[tuple[Kind, str], ...] = (
    ("add", r"add(?:s|ed)?|implement(?:s|ed)?|introduce[sd]?|supports?|new|allows?|lets?"),
    ("fix", r"(?:hot|bug)?fix(?:e[sd])?|resolve[sd]?|correct(?:s|ed)?"),
    ("remove", r"remove[sd]?|drop(?:s|ped)?|hides?|eliminates?"),
)
STEPS_HEADING = (
    r"(?i)\W*(?:how (?:to|should this be) test|(?:steps )?to (?:test|reproduce|verify)"
    r"|test(?:ing)? (?:steps|instructions))"
)
SAYS_THE_RESULT = r"\b(?:now|should|no longer|[Ww]ith this change)\b,? \w"


class Intent(NamedTuple):
    title: str  # without its prefix, tickets and code
    kind: Kind
    body: str
    names_code: bool

    @property
    def steps(self) -> list[str]:
        """Those that the description lists for a tester."""
        lines = self.body.split("\n")
        start = next((at for at, line in enumerate(lines) if re.match(STEPS_HEADING, line)), len(lines))
        steps: list[str] = []
        for line in filter(str.strip, lines[start + 1 :]):
            if not (found := re.match(r"\s*(?:[-*]|\d+[.)]) +(?:\[[ xX]\] *)?(.+)", line)):
                break
            steps.append(sentence(tidy(found[1].replace("**", ""))[:200]))
        return [] if len(steps) > MAX_STEPS or any(map(has_code, steps)) else steps

    @property
    def claim(self) -> str:
        """The author's words are only ever quoted: bent into a step, they seldom make sense."""
        more = f", and {quoted(self.result)}" if self.result else ""
        return sentence(f"It is as the author says: {quoted(self.title)}{more}")

    @property
    def result(self) -> str:
        """The description's first short sentence that says what now happens."""
        paragraphs = (tidy(part) for part in re.split(r"\n\s*\n|\n\s*[-*] ", self.body))
        said = (each for part in paragraphs for each in re.split(r"(?<=[.!?]) ", part))
        plain = (each for each in said if each[:1].isalpha() and not has_code(each) and "http" not in each)
        return next(
            (sentence(each) for each in plain if re.search(SAYS_THE_RESULT, each) and 30 < len(each) < 160),
            "",
        )


def read_intent(change: Change) -> Intent | None:
    """A title that names no behaviour gives way to the first commit that does."""
    body = re.sub(r"(?s)<!--.*?(?:-->|\Z)|```.*?(?:```|\Z)", "", redact(change.body[:MAX_BODY_CHARS]))
    if found := _of_title(change.title, body):
        return found if body.strip() else found._replace(body=_rest("".join(change.messages[:1])))
    said = (_of_title(message.partition("\n")[0], body or _rest(message)) for message in change.messages)
    return next(filter(None, said), None)


def _rest(message: str) -> str:
    return redact(message.partition("\n")[2])


def _of_title(written: str, body: str) -> Intent | None:
    title = PREFIX.sub("", TICKET.sub("", tidy(redact(written[:1000]))))
    kind = ""
    if prefix := TYPE.match(title):
        kind, title = prefix[1].lower(), PREFIX.sub("", title[prefix.end() :])
    title = re.split(r"(?<=\w\w)\. (?=[A-Z])", title)[0].strip(" .")
    if INTERNAL_TYPES.fullmatch(kind) or INTERNAL.search(title) or len(title) > MAX_TITLE_CHARS:
        return None
    plain = without_code(title)
    if len({word for word in plain.lower().split() if not VAGUE.fullmatch(word)}) < 2:
        return None
    verb = next((name for name, pattern in KINDS if re.match(rf"(?i)(?:{pattern}) ", plain)), None)
    if kind == "fix" and not verb:  # alone, these words may name the fault
        return Intent(f"Fix: {plain}", "fix", body, has_code(title))
    return Intent(plain, verb or "change", body, has_code(title))
