import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviews.engine.areas.codeowners import PLACES, parse_codeowners
from tests.support.impact import impact_of


def test_the_last_rule_wins_and_a_final_star_stops_at_one_level():
    owners = parse_codeowners("* @demo/all\nguides/* @demo/writers\n/guides/draft.md\n")
    assert owners("guides/intro.md") == ["@demo/writers"]
    assert owners("guides/deep/tips.md") == ["@demo/all"]
    assert owners("guides/draft.md") == []


@pytest.mark.parametrize("folder", [r"\[sku\]", "[sku]"])
def test_escapes_comments_and_brackets(folder):
    owners = parse_codeowners(f"/Brand\\ Kit/ @demo/design # ask @demo/legal\n/app/{folder}/ @demo/web\n")
    assert owners("Brand Kit/logo.svg") == ["@demo/design"]
    assert owners("app/[sku]/page.tsx") == ["@demo/web"]
    assert owners("app/s/page.tsx") == []


@given(st.text("*/\\[]{},#!@ a\n", max_size=40))
def test_no_line_spoils_a_later_rule(text):
    assert parse_codeowners(text + "\n/a.py @demo/web\n")("a.py") == ["@demo/web"]


@pytest.mark.parametrize("place", PLACES)
def test_the_base_names_the_area_when_nothing_else_does(repo, facts, place):
    before = {place: b"\xef\xbb\xbf*.go @demo/payments-team\r\n", "charge.go": "a\n"}
    impact = impact_of(repo, facts, before, {place: "*.go @demo/other\n", "charge.go": "b\n"})
    area = next(area for area in impact.areas if "charge.go" in area.files)
    assert (area.area, area.via, area.confidence) == ("Payments team", ["codeowners"], 0.4)
