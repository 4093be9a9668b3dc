"""Differences on the run's page, in the comment, the terminal and the API, and people's answers to them."""

import io

import pytest
from django.core.files.base import ContentFile
from rich.console import Console

from reviews.engine.evidence import PagesCompared
from reviews.engine.schema import CodeRef, Compared, ComparedPage, Difference, PageComparison, PagePictures
from reviews.engine.scope.records import ChangeScope
from reviews.engine.verdict import assess
from reviews.features.runs import artifacts
from reviews.features.runs.evidence import add_evidence, assessed
from reviews.render.comment import box_id, read_comment, render_comment
from reviews.render.sections import report
from reviews.render.terminal import print_review
from tests.support import claims
from tests.support.api import api_as
from tests.support.changes import item_of, refunds, reviewed

COUNTS = Compared(tests=20, responses=412, routes=37, mails=9)
PICTURES = PagePictures(screen="phone", before="b.png", after="a.png", marked="m.png", width=390, height=600)
GAPS = {
    "not_compared": ["One response is too large."],
    "undrawn": ["receipt.html"],
    "pages": [ComparedPage(address="/logout", outcome="not_visited", summary="It would sign out.")],
}


def wording(key="wording", summary="the button Pay now reads Buy"):
    return Difference(
        key=key,
        kind="text",
        where="/cart/",
        summary=summary,
        places=["/cart/", "/cart/gift/"],
        cause=CodeRef(file="cards.py", line=8),
        tests=["test_cart.py › test_total"],
        before="<script>private</script>",
        after="private too",
        details=["private detail"],
        pictures=[PICTURES],
    )


FIELD = Difference(
    key="field", kind="field", where="GET /api/tags/", summary="`owner` is gone", severity="high"
)


def compared(*found, **rest):
    return PagesCompared(
        comparison=PageComparison(differences=found, **{"compared": COUNTS} | rest),
        risks=[claims.risk(key=each.key, basis="ran") for each in found if each.severity],
        what_to_test=[
            claims.item(
                key=each.key, basis="ran", priority="should", scenario=each.summary, files=["cards.py"]
            )
            for each in found
            if not each.severity
        ],
    )


def terminal(review):
    console = Console(file=io.StringIO(), width=200)
    print_review(review, ChangeScope(files=()), console)
    return console.file.getvalue()


def section(page, name):
    return page.partition(f'<section id="{name}"')[2].partition("</section>")[0]


def test_the_comment_and_the_terminal_tell_each_difference_once_and_what_was_left_out():
    review = assess(claims.review(), [compared(FIELD, wording(), **GAPS)])
    comment = render_comment(review)
    assert "- `GET /api/tags/`: `owner` is gone · **high** risk r1" in comment
    assert read_comment(comment).texts == {box_id("wording"): "`/cart/`: the button Pay now reads Buy"}
    assert ("private" in comment, ".png" in comment) == (False, False)
    for text in (comment, terminal(review)):
        assert text.count("the button Pay") == 1
        assert "2 differences in 412 responses on 37 routes and 9 mails" in text
        assert all(gap in text for gap in ("too large", "receipt.html", "`/logout` was not visited"))


def test_the_comment_escapes_and_cuts_the_apps_words_and_lists_only_the_first_few():
    shouting = wording(summary="<img src=x> @owner\n- [x] " + "long " * 500)
    mail = wording("mail").model_copy(update={"where": "The mail “[a](b)”"})
    others = [wording(f"other{number}") for number in range(8)]
    comment = render_comment(assess(claims.review(), [compared(shouting, mail, *others)]))
    first, second, *rest = read_comment(comment).texts.values()
    assert first.startswith("`/cart/`: \\<img src=x\\> @\u200bowner - \\[x\\] long")
    assert len(first) < 330
    assert second.startswith("The mail “\\[a\\](b)”: ")
    assert (len(rest), "And 4 more in the run." in comment) == (4, True)


@pytest.mark.parametrize(
    ("counts", "said"),
    [(COUNTS, "No difference in 412 responses on 37 routes and 9 mails."), (None, "Nothing was compared.")],
)
def test_a_harmless_change_gets_one_line_that_says_how_much_was_compared(counts, said):
    review = assess(claims.review(behaviour_changed=False), [compared(compared=counts, undrawn=["a.css"])])
    for text in (report(review), terminal(review)):
        [line] = text.splitlines()
        assert f"{said} No compared page uses `a.css`." in line


def test_the_page_shows_a_difference_as_text_and_pictures(folder, client, tester):
    run = reviewed(folder, "sale", {"cards.py": refunds(rounds=True)})
    add_evidence(run, compared(FIELD, wording(), **GAPS))
    client.force_login(tester)
    assert "pictures were removed" in client.get(run.get_absolute_url()).text
    for name in (PICTURES.before, PICTURES.after):
        artifacts.keep(run, name, ContentFile(b"picture"))

    page = client.get(run.get_absolute_url()).text
    shown, checklist = section(page, "pages"), section(page, "what-to-test")
    assert page.index('id="pages"') < page.index('id="what-to-test"')
    for words in ("High risk", 'href="#r1"', "gift/", "test_total", "too large", "receipt.html", "/logout"):
        assert words in shown.replace("<wbr>", "")
    assert "the button Pay" not in checklist
    for part in (shown, client.get(f"/runs/{run.pk}/testing/?item=wording").text):
        assert all(words in part for words in ("&lt;script&gt;private", "artifacts/b.png", "As intended"))
    assert 'href="#difference-field"' in section(page, "risks")

    link = f"/runs/{run.pk}/files/?file=cards.py&line=8&end="
    assert link.replace("&", "&amp;") in shown
    assert "cited" in client.get(link).text
    answer = api_as(tester).get(f"/api/v1/runs/{run.pk}/pages/").json()
    assert ([each["key"] for each in answer["differences"]], answer["undrawn"]) == (
        ["field", "wording"],
        ["receipt.html"],
    )


def test_an_answer_holds_while_the_difference_stays_the_same(folder, client, tester):
    def push(tail, found):
        run = reviewed(folder, "sale", {"cards.py": refunds(rounds=True, tail=tail)})
        add_evidence(run, compared(found))
        return run

    client.force_login(tester)
    client.post(f"/runs/{push('', wording()).pk}/tick/", {"key": "wording", "result": "passed"})
    same = push("    order.log()\n", wording())
    assert (item_of(same, "wording").result, item_of(same, "wording").retest) == ("passed", None)
    assert "_as intended_ (tester)" in render_comment(assessed(same))
    assert "As intended</span>" in section(client.get(same.get_absolute_url()).text, "pages")

    other = push("    order.print()\n", wording("reworded", "the button Pay now reads Order"))
    assert [item.result for item in assessed(other).what_to_test if item.basis == "ran"] == [None]
