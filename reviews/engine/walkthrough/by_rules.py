"""The Guide and the Tour that scripts alone can write."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from reviews.engine.analysis import Analysis
from reviews.engine.areas.build import REST
from reviews.engine.redact import redact
from reviews.engine.schema import QaReview
from reviews.engine.walkthrough import captions
from reviews.engine.walkthrough.captions import quoted, sentences
from reviews.engine.walkthrough.layers import Layer
from reviews.engine.walkthrough.outline import ALL_CODE, Outline, Topic
from reviews.engine.walkthrough.ranges import Ranges
from reviews.engine.walkthrough.schema import (
    MAX_ANCHOR_LINES,
    MAX_STOPS,
    Chapter,
    Guide,
    Stop,
    StopAnchor,
    Tour,
)
from reviews.engine.wording import clip, count, listing

ANCHORS_PER_STOP = 2
MAX_RISKS_NAMED = 3
MAX_INTENT_LENGTH = 500
IMPORT_LINE = re.compile(r"""\s*(?:$|import\b|from\s+\S+\s+import\b|} from\b|["']use \w+["']|\w+,$)""")


def guide_by_rules(outline: Outline, ranges: Ranges, review: QaReview) -> Guide:
    chapters = [
        Chapter(
            title=topic.title,
            explanation=_explanation(outline, topic, outline.topics[:place]),
            anchors=[each for path in topic.files for each in ranges[path]],
            generated=topic.layer == Layer.GENERATED,
        )
        for place, topic in enumerate(outline.topics)
    ]
    title, intent = _title(outline), _intent(outline.analysis, review)
    return Guide(title=title, intent=intent, base=review.base, head=review.head, chapters=chapters)


def tour_by_rules(outline: Outline, ranges: Ranges, review: QaReview) -> Tour:
    topics = _worth_a_stop(outline)
    stops = [
        Stop(
            title=topic.title,
            gist=captions.gist(outline, topic),
            detail=captions.details(outline, topic),
            transition=_transition(outline, topic, following),
            anchors=list(_stop_anchors(outline, topic, ranges, review)),
        )
        for topic, following in zip_longest(topics, topics[1:])
    ]
    before, after = _before_and_after(outline)
    way = f"{count(len(outline.files), 'changed file')}, in {count(len(stops), 'stop')}"
    return Tour(
        title=_title(outline),
        intent=_intent(outline.analysis, review),
        base=review.base,
        head=review.head,
        greeting=f"Here is the short way through {way}." if stops else "There is nothing to walk through.",
        before=before,
        after=after,
        key_takeaways=list(_takeaways(outline, review)),
        stops=stops,
    )


def _title(outline: Outline) -> str:
    main = [re.split(r":| \(", topic.title)[0] for topic in outline.topics if topic.layer <= Layer.PAGES]
    if title := outline.analysis.change.title or listing(
        [t for t in dict.fromkeys(main) if t not in (REST, ALL_CODE)]
    ):
        return title
    if main:
        return captions.gist(outline, outline.topics[0]).replace("`", "").removesuffix(".")
    return outline.topics[0].title if outline.topics else "Nothing changed"


def _intent(analysis: Analysis, review: QaReview) -> str:
    """The description's first paragraph of prose, since a script cannot know why a change was made."""
    body = re.sub(r"(?s)<!--.*?(?:-->|\Z)|(?m:^#+ [^\n]*)", "", redact(analysis.change.body))
    paragraphs = (" ".join(part.split()) for part in re.split(r"\n\s*\n", body))
    said = next((text for text in paragraphs if text[:1].isalpha()), "")
    return f"The author writes: “{clip(said, MAX_INTENT_LENGTH)}”" if said else review.summary


def _explanation(outline: Outline, topic: Topic, earlier: Sequence[Topic]) -> str:
    used = captions.builds_on(outline, topic, earlier) if topic.layer <= Layer.PAGES else []
    titles = listing([f"“{other.title}”" for other in used])
    return sentences(
        captions.gist(outline, topic), captions.details(outline, topic), titles and f"It builds on {titles}."
    )


def _worth_a_stop(outline: Outline) -> list[Topic]:
    told = [topic for topic in outline.topics if topic.layer <= Layer.SETTINGS or topic.layer == Layer.TESTS]
    ranked = sorted(told or outline.topics, key=lambda t: (t.layer > Layer.PAGES, -outline.weight(t.files)))
    return [topic for topic in outline.topics if topic in ranked[:MAX_STOPS]]


def _transition(outline: Outline, topic: Topic, following: Topic | None) -> str:
    if not following:
        return ""
    imports_it = captions.builds_on(outline, following, [topic])
    return f"Next is “{following.title}”{', which imports this code' if imports_it else ''}."


def _stop_anchors(outline: Outline, topic: Topic, ranges: Ranges, review: QaReview) -> Iterator[StopAnchor]:
    """In the topic's weightiest files: a risk's lines, or else the range with the most new code."""
    risks = {risk.evidence[0].file: risk for risk in reversed(review.shown_risks)}
    ranked = sorted(topic.files, key=lambda path: (path not in risks, -outline.weights[path]))
    for path in sorted(ranked[:ANCHORS_PER_STOP], key=topic.files.index):
        file, risk = outline.files[path], risks.get(path)
        cited = [
            each for each in ranges[path] if risk and each.line <= risk.evidence[0].line <= each.line_end
        ]
        code = {n for n in file.changed if not IMPORT_LINE.match(file.new_lines[n - 1])}
        chosen = max(
            cited or ranges[path],
            key=lambda each: (len(code.intersection(range(each.line, each.line_end + 1))), each.deletions),
        )
        line = next((n for n in range(chosen.line, chosen.line_end + 1) if n in code), chosen.line)
        if risk and cited:
            line = risk.evidence[0].line
        last = min(chosen.line_end, line + MAX_ANCHOR_LINES - 1)
        yield StopAnchor(file=path, line=line, line_end=last, label=risk.title if risk and cited else "")


def _before_and_after(outline: Outline) -> tuple[str, str]:
    """In routes and names where there are any, and else in lines."""
    changes, files = outline.analysis.impact.route_changes, outline.analysis.scope.files
    old_routes = [change.old.label for change in changes if change.old and change.kind != "renamed"]
    new_routes = [change.new.label for change in changes if change.new and change.kind != "renamed"]
    new, edited = captions.names_in(
        outline, {p for p, layer in outline.layers.items() if layer <= Layer.PAGES}
    )
    deletions, additions = sum(file.deletions for file in files), sum(file.additions for file in files)
    grown = count(sum(bool(file.additions) for file in files), "file")
    before = sentences(
        f"The application answered at {quoted(old_routes)}." if old_routes else "",
        f"{quoted(new)} {'was' if len(set(new)) == 1 else 'were'} not in these files." if new else "",
        f"{count(deletions, 'line')} of the old code {'is' if deletions == 1 else 'are'} gone or rewritten."
        if deletions
        else "No old line is gone or rewritten.",
    )
    after = sentences(
        f"The application answers at {quoted(new_routes)}." if new_routes else "",
        f"The change edits {quoted(edited)}." if edited else "",
        f"{count(additions, 'line')} in {grown} {'is' if additions == 1 else 'are'} new."
        if additions
        else "No line is new.",
    )
    return before, after


def _takeaways(outline: Outline, review: QaReview) -> Iterator[str]:
    analysis = outline.analysis
    for risk in review.shown_risks[:MAX_RISKS_NAMED]:
        yield f"{risk.severity.capitalize()} risk: {risk.title.rstrip('.')}."
    code = [file for file in analysis.scope.files if outline.layers[file.path] <= Layer.PAGES and file.hunks]
    if len(code) > 1:
        main = max(code, key=lambda file: file.additions + file.deletions)
        size = f"+{main.additions:,} −{main.deletions:,}"
        yield f"The largest edit to the code is in {quoted([main.path])}: {size}."
    if migrations := [file for file in analysis.scope.files if file.file_class == "migration"]:
        yield f"The change touches {count(len(migrations), 'migration file')}."
    yield from captions.route_sentences(analysis, analysis.scope.by_path)
    if review.tests_at_risk:
        yield f"{count(len(review.tests_at_risk), 'existing test')} may break."
    if not review.behaviour_changed:
        yield "A script found no change in behaviour."
    elif tests := analysis.impact.affected.tests:
        yield f"The change reaches {count(len(tests), 'test file')}."
    else:
        yield "No existing test is known to reach this change."
