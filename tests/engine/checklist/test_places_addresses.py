import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviews.engine.checklist.places.addresses import typed_address

TYPED = {
    "/": "/",
    "/checks/<uuid:code>/details/": "/checks/<check>/details/",
    "/categories/(?P<pk>[0-9]+)/": "/categories/<category>/",
    "/[locale]/poll/[urlId]": "/poll/<poll>",
    "/t/:teamUrl/documents/:id": "/t/<team>/documents/<document>",
    "/share/[slug]/[[...path]]": "/share/<share>",
    "/files/<path:name>": "/files/<path>",
    "/download/:version?": "/download",
    "/users/{user_id}": "/users/<user>",
    "/posts/:id(.:format)": "/posts/<post>",
    "/feed\\.(?P<format>[a-z]+)/": "/feed",
    "/(?:en|de)/about": "/en/about",
    "/verify/<code>": "/verify/<code>",
    "/books/(?P<book_id>\\d+)(.json)?/": "/books/<book>/",
    "/edit/:id": "/edit/<id>",
}


@pytest.mark.parametrize(("path", "address"), TYPED.items())
def test_a_route_is_printed_as_people_type_it(path, address):
    assert typed_address(path) == address


@given(st.lists(st.sampled_from(["/", "a", ":id", "[x]", "<int:pk>", "(", ")", "?", "*", "^", "$", "\\d+"])))
def test_no_regular_expression_is_left(pieces):
    assert re.fullmatch(r"/[^\\^$?*+]*", typed_address("/" + "".join(pieces)))
