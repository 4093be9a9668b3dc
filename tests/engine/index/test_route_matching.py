import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviews.engine.index.routes.match import RouteTable, path_pattern
from reviews.engine.languages.routing.route import Route

PATHS = (
    *("/", "/items/new", "/items/[sku]", "/docs/[[...slug]]", "/files/<path:name>", "/[locale]/login"),
    *("/orders/<int:pk>/", "/orders/<slug:code>/pay", "/u/:id/:tab?", "/badge/{key}.svg"),
    *("/feed/(?P<key>[^/]+)/all", "/inbox(/page/:page)", "/n/(?P<id>\\d+)"),
    *("/v1/feeds/{id}", "/static/{rest...}"),
)
TABLE = RouteTable(Route(path, "", "file", 1, (), f"shop:r{n}") for n, path in enumerate(PATHS))


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("http://localhost:3000", "/"),
        ("/items/new/?from=/a#top", "/items/new"),
        ("*/items/7", "/items/[sku]"),
        ("/items/*", "/items/[sku]"),
        ("/#/items/new", "/items/new"),
        ("/docs", "/docs/[[...slug]]"),
        ("/docs/a/b", "/docs/[[...slug]]"),
        ("/files/a/b.txt", "/files/<path:name>"),
        ("/login", "/[locale]/login"),
        ("/pt-BR/login", "/[locale]/login"),
        ("/orders/12", "/orders/<int:pk>/"),
        ("/orders/*/pay", "/orders/<slug:code>/pay"),
        ("/u/1", "/u/:id/:tab?"),
        ("/badge/abc.svg", "/badge/{key}.svg"),
        ("/feed/k/all", "/feed/(?P<key>[^/]+)/all"),
        ("/inbox", "/inbox(/page/:page)"),
        ("/inbox/page/2", "/inbox(/page/:page)"),
        ("/n/4", "/n/(?P<id>\\d+)"),
        ("/v1/feeds/7", "/v1/feeds/{id}"),
        ("/static/", "/static/{rest...}"),
        ("/static/css/a.css", "/static/{rest...}"),
        ("shop:r1", "/items/new"),
        *((target, None) for target in ("/orders/abc", "/files", "/badge/a.png", "*", "/*", "r1", "/n/x")),
    ],
)
def test_the_most_specific_route_serves_a_target(target, expected):
    assert [route.path for route in TABLE.visited(target)] == ([expected] if expected else [])


def test_parameter_names_are_not_part_of_a_shape():
    assert path_pattern("/a/<int:pk>/") == path_pattern("/a/[id]") == path_pattern("/a/:key") == "/a/*"


@given(st.text("/*[]<>(){}:.?a1", max_size=30), st.text("/*?#:a1", max_size=30))
def test_any_route_and_target_can_be_compared(path, target):
    route = Route("/" + path, "", "file", 1, ())
    assert RouteTable([route]).visited(target) in ([], [route])
