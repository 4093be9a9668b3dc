import re
from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from reviews.engine import substrings
from reviews.engine.change import starting_with
from reviews.engine.languages.tree import fits

words = st.text("ab/", max_size=10)


@given(st.lists(words.filter(bool)), st.text("ab/"))
def test_many_needles_are_found_as_each_alone_would_be(wanted, text):
    with patch.object(substrings, "FEW", 0):
        assert substrings.SubstringFinder(wanted).found_in(text) == {
            substring for substring in wanted if substring in text
        }


@given(words, st.lists(words).map(sorted))
def test_a_sorted_list_gives_what_starts_alike(start, ordered):
    assert starting_with(start, ordered) == [text for text in ordered if text.startswith(start)]


@given(st.lists(st.text("ab", max_size=2), min_size=2, max_size=4), words)
def test_pieces_fit_as_a_pattern_would(slices, text):
    assert fits(slices, text) == bool(re.fullmatch(".*".join(slices), text))
