import pytest

from reviews.engine.differences.comparison import Comparison
from reviews.engine.differences.drawn import Drawn
from reviews.engine.evidence import PagesCompared, Tick
from reviews.engine.pages.addresses import Destination
from reviews.engine.pages.judge import Observation
from reviews.engine.schema import ComparedPage, PageComparison
from reviews.engine.verdict import assess
from tests.support import claims
from tests.support.differences import PICTURES, compare, drawing, page, run, said, scope_of, screen, whole

SIGN_IN = {"status": 302, "location": "/accounts/login/?next=/cart/"}
FORM = {"body": '<form action="/login/"><input type="password"><button>Log in</button></form>'}
ABSENT = {"status": 404, "route": ""}
OPENED = "critical: now lets in signed-out visitors, whom it turned away before"


def judged(found):
    priorities = {item.key: item.priority for item in found.what_to_test}
    return [f"{d.severity or priorities[d.key]}: {d.summary}" for d in found.comparison.differences]


def cart(**fields):
    return page(**{"route": "/cart/"} | fields)


@pytest.mark.parametrize(
    ("base", "head", "expected"),
    [
        (SIGN_IN, {}, [OPENED]),
        ({"status": 403}, {}, [OPENED]),
        ({"status": 404}, {}, [OPENED]),
        (FORM, {}, [OPENED]),
        ({"status": 302, "location": "/?next=%2Fcart%2F"}, {}, [OPENED]),
        (SIGN_IN, {"body": FORM["body"] + "<p>An order of tea" * 100}, [OPENED]),
        (SIGN_IN, FORM, []),
        (SIGN_IN, {"status": 403}, []),
        (SIGN_IN, {"status": 302, "location": "/"}, []),
        ({"body": "<p>a"}, {"body": "<p>b"}, []),
        ({}, SIGN_IN, ["must: now turns away signed-out visitors"]),
        (SIGN_IN, {"status": 500}, ["must: no longer turns away signed-out visitors, and answers 500"]),
    ],
)
def test_who_gets_in(base, head, expected):
    sides = ([cart(visitor="signed_out", **side), cart(is_signed_in=True)] for side in (base, head))
    assert judged(compare(*sides)) == expected


def test_a_saved_form_lets_in_by_the_redirect_that_the_test_got():
    saved = {"method": "POST", "status": 302, "location": "/done/"}
    base = [cart(visitor="other_user", method="POST", status=404), cart(**saved)]
    [risk] = compare(base, [cart(visitor="other_user", **saved), cart(**saved)]).risks
    assert (risk.severity, risk.kind, risk.basis) == ("critical", "auth", "ran")
    assert risk.title == "`POST /cart/` now lets in another user, whom it turned away before"


@pytest.mark.parametrize("door", [ABSENT, SIGN_IN | {"route": ""}])
def test_a_new_route_was_not_refused(door):
    base = [cart(visitor="signed_out", **door), cart(**ABSENT)]
    found = compare(base, [cart(visitor="signed_out"), cart(is_signed_in=True)])
    assert judged(found) == ["must: is new, and open to signed-out visitors"]
    assert judged(compare(cart(**ABSENT), cart())) == ["should: is new"]


def test_a_new_routes_own_404_is_no_further_difference():
    def side(found, missing):
        return [cart(**found), cart(**missing | {"test": "test_no_cart", "status": 404})]

    base = side(ABSENT, ABSENT | {"body": "Not found"})
    assert judged(compare(base, side({}, {"body": "No such cart"}))) == ["should: is new"]


def test_a_redirect_to_another_page_is_no_open_door():
    own = cart(status=302, location="/shop/", is_signed_in=True)
    base, head = ([cart(visitor="signed_out", status=302, location=to), own] for to in ("/login/", "/shop/"))
    assert judged(compare(base, head)) == ["must: now sends signed-out visitors on to /shop/"]


def test_a_page_that_closes_to_several_visitors_is_one_difference():
    base, head = ([cart(visitor=who, status=n) for who in ("signed_out", "other_user")] for n in (200, 403))
    [found] = judged(compare(base, head))
    assert found.startswith("must: now turns away signed-out visitors")


def test_a_row_that_the_base_failed_to_make_was_not_refused():
    def side(made, found):
        return [page("", "/new/", method="POST", status=made), cart(visitor="other_user", status=found)]

    assert judged(compare(side(400, 404), side(201, 200))) == ["should: now answers 201 in place of 400"]


def test_routes_that_no_test_visits_are_paired_by_route_and_many_are_one_risk():
    def tries(names, **fields):
        unvisited = {"visitor": "signed_out", "is_unvisited": True}
        return [page(url=f"/{n}/", route=f"/{n}/", **unvisited | fields) | {"test": ""} for n in names]

    found = compare(tries("abc", **SIGN_IN), tries("cba"))
    assert judged(found) == [OPENED]
    assert found.comparison.differences[0].places == ["/a/", "/b/", "/c/"]
    assert found.risks[0].key != compare(tries("ab", **SIGN_IN), tries("ab")).risks[0].key
    assert judged(compare(tries("a"), tries("a", status=500))) == ["high: now answers 500"]
    untried = compare(cart(), [cart(), *tries("ab")]).comparison
    assert untried.differences == []
    assert untried.not_compared == ["Some routes that no test visits were tried on one side only."]
    listed = [{"kind": "route", "route": "/a/"}, *tries("a")]
    assert judged(compare(listed, tries("ab"))) == ["must: is new, and open to signed-out visitors"]


@pytest.mark.parametrize(
    ("base", "head", "expected", "verdict"),
    [
        ({}, {"status": 500, "error": "KeyError: 'a'"}, "high: now answers 500", "failed"),
        ({}, {"console": ["TypeError: x"]}, "high: has a new error in the console", "failed"),
        ({"body": {"a": 1}}, {"body": {}}, "medium: field `a` is gone", "not_tested"),
        ({"body": {"first": 1}}, {"body": {}}, "high: field `first` is gone", "needs_testing"),
        (
            {"body": {"a": 1}},
            {"body": {}, "status": 400},
            "should: now answers 400 in place of 200",
            "not_tested",
        ),
        ({}, {"status": 403}, "must: now turns the request away: it answers 403", "needs_testing"),
        (SIGN_IN, {}, OPENED, "needs_testing"),
        ({"queries": 7}, {"queries": 8}, "should: 7 queries, now 8", "not_tested"),
        (
            {"status": 302, "location": "/a/"},
            {"status": 302, "location": "/b/"},
            "should: now leads to /b/ in place of /a/",
            "not_tested",
        ),
    ],
)
def test_what_a_difference_does_to_the_verdict(base, head, expected, verdict):
    found = compare(cart(**base), cart(**head))
    assert judged(found) == [expected]
    assert assess(claims.review(), [found]).verdict.state == verdict


def test_an_old_error_and_fewer_queries_are_no_difference():
    found = compare(cart(console=["Boom 12"], queries=8), cart(console=["Boom 13"], queries=7)).comparison
    assert (found.differences, found.notes) == ([], ["Fewer queries than before: /cart/."])


def test_queries_are_a_risk_if_they_grow_with_the_rows():
    def side(more):
        return [
            cart(body="<p>row" * n, test=f"t{n}", queries=3 + more(n), most_repeated=max(1, more(n)))
            for n in (1, 4, 9)
        ]

    grown = "medium: its queries now grow with the rows: 3 queries, now 12"
    assert judged(compare(side(lambda n: 0), side(lambda n: n))) == [grown]
    assert judged(compare(side(lambda n: 0), side(lambda n: 4))) == ["should: 3 queries, now 7"]


def test_past_five_items_the_rest_are_one():
    base, head = ([page({f"f{n}": value + n}, f"/p{n}/") for n in range(8)] for value in (10, 20))
    found = compare(base, head)
    assert len(found.comparison.differences) == 8
    assert [item.key for item in found.what_to_test[:5]] == [d.key for d in found.comparison.differences[:5]]
    assert [len(item.steps) for item in found.what_to_test[5:]] == [3]


def test_an_answer_holds_while_the_difference_stays():
    found, later = (compare(page("<p>a"), page(f"<p>{words}")) for words in "bc")
    tick = Tick(key=found.what_to_test[0].key, result="passed", outdated=True)
    [same], [other] = (assess(claims.review(), [tick, each]).what_to_test for each in (found, later))
    assert (same.result, same.retest, other.result) == ("passed", None, None)


def test_a_comparison_from_an_earlier_version_has_differences():
    pages = [
        ComparedPage(
            address="/", outcome="changed", summary="has different text", key="a", added_text=["Hi"]
        ),
        ComparedPage(address="/b", outcome="broken", summary="now answers 500", key="b"),
        ComparedPage(address="/c", outcome="same"),
    ]
    stored = PagesCompared(
        comparison=PageComparison(pages=pages), risks=[claims.risk(key="b", severity="high")]
    )
    found = assess(claims.review(), [stored]).differences
    assert [(d.key, d.kind, d.severity, d.after) for d in found] == [
        ("b", "error", "high", ""),
        ("a", "text", None, "Hi"),
    ]


BUTTON = [
    whole(f'<h1>Checks</h1><button class="btn{more}">Add Check</button>') for more in (" hidden-xs", "")
]


def test_a_markup_edit_is_what_its_drawing_shows():
    sides = [page(body) for body in BUTTON]
    [shown] = compare(*sides, drawn=drawing(screen(added=["ADD CHECK"]))).comparison.differences
    assert (shown.summary, shown.pictures) == ("the button Add Check now shows on a phone", PICTURES)
    assert said(*sides, drawn=drawing(screen(has_pixels=True), screen(has_pixels=True))) == [
        "/cart/: the button Add Check looks different"
    ]
    unseen = compare(*sides, drawn=drawing()).comparison
    assert (unseen.differences, unseen.notes) == ([], ["1 edit to the markup left the pixels as they were."])
    assert [(d.kind, d.key) for d in compare(*sides).comparison.differences] == [("markup", shown.key)]


def test_markup_that_could_not_be_drawn_is_one_difference():
    base, head = ([page(f"<p class={name}{n}x>Hi", f"/p{n}/") for n in "abc"] for name in ("old", "new"))
    [found] = compare(base, head).comparison.differences
    assert (found.kind, len(found.places)) == ("markup", 3)


def styled(rule):
    link = '<link rel=stylesheet href="/static/site.css">'
    bodies = [whole(f"<p>Page {n}", link) for n in range(9)] + [
        whole("<p class=banner>Sale", link),
        whole(""),
    ]
    sheet = page(rule, "/static/site.css", kind="asset", content_type="text/css", reads=["static/site.css"])
    return [sheet, *(page(body, f"/p{n}/") for n, body in enumerate(bodies))]


def test_a_changed_style_sheet_is_seen_on_the_pages_that_use_it():
    rules = [f".banner {{\n  width: {width};\n}}" for width in ("100%", "900px")]
    base, head, scope = *map(styled, rules), scope_of({"static/site.css": rules})
    asked = [pair.head_url for pair in Comparison(run(base), run(head), scope).pages_to_draw()]
    assert (asked[0], len(asked)) == ("/p9/", 3)

    wide = Observation("medium", "scrolls sideways by 510 px", kind="overflow")
    found = compare(base, head, scope, drawn=drawing(screen(has_pixels=True, observations=[wide])))
    assert judged(found) == [
        "medium: scrolls sideways by 510 px on a phone",
        "should: looks different on a phone",
    ]
    assert {str(d.cause) for d in found.comparison.differences} == {"static/site.css:2"}
    assert (found.comparison.undrawn, found.comparison.compared.drawn) == ([], 3)
    assert compare(base, head, scope).comparison.undrawn == ["static/site.css"]
    [doubt] = compare(base, head, scope, drawn=drawing()).comparison.not_compared
    assert doubt.startswith("The change to static/site.css was not seen in the pictures.")


def test_the_started_apps_pages_join_what_the_tests_showed():
    menu = ["<a href=/>Home</a>", "<a href=/>Home</a>\n<a href=/gifts>Gifts</a>"]
    scope = scope_of({"templates/base.html": menu})
    gifts = screen(added=["Gifts"])
    down = screen(
        observations=[Observation("high", "now answers 500", ["Before: 200", "After: 500"], "error")]
    )
    visited = [(Destination(f"/page{n}/"), drawing(gifts, gifts)) for n in range(8)]
    visited += [(Destination("/down/"), drawing(down, down)), (Destination("/x", obstacle="No."), Drawn({}))]

    alone = compare([], [], scope, visited=visited)
    assert judged(alone) == ["high: now answers 500", "should: now says “Gifts”"]
    broken, changed = alone.comparison.differences
    assert (len(changed.places), changed.tests, changed.pictures) == (8, [], PICTURES)
    assert [p.key for p in alone.comparison.pages] == [*[changed.key] * 8, broken.key, None]
    assert alone.risks[0].title == "`/down/` now answers 500"

    base, head = (
        [page(body), page("", "/down/", status=s)] for body, s in zip(menu, (200, 500), strict=True)
    )
    assert [len(d.places) for d in compare(base, head, scope, visited=visited).comparison.differences] == [
        1,
        9,
    ]


def test_words_that_a_style_sheet_hides_are_not_lost_among_new_colours():
    rules = [f".banner {{ {rule} }}" for rule in ("color: red", "color: blue; display: none")]
    comparison = Comparison(*(run(styled(rule)) for rule in rules), scope_of({"static/site.css": rules}))
    *others, last = comparison.pages_to_draw()
    drawn = dict.fromkeys(others, drawing(screen(has_pixels=True)))
    found = comparison.result(claims.review(), drawn | {last: drawing(screen(removed=["Pay"]))})
    assert sorted(judged(found)) == [
        "should: looks different on a phone",
        "should: no longer shows “Pay” on a phone",
    ]


def test_a_dialog_is_pictured_while_it_is_open():
    def side(words):
        closed = page(whole(f"<dialog>{words}</dialog>"), kind="page", shown_text="Cart")
        opened = {"body": whole(f"<dialog open>{words}</dialog>"), "shown_text": f"Cart {words.upper()}"}
        return [closed, closed | opened | {"action": 'Press "Clear"'}]

    base, head = side("Sure?"), side("Delete all?")
    [pair] = Comparison(run(base), run(head), scope_of({})).pages_to_draw()
    assert pair.head_body == run(head).captures[1].body
    assert compare(base, head).comparison.differences[0].steps == ["Open /cart/", "Press “Clear”"]


def test_a_console_error_cites_a_script_and_a_route_its_own_line():
    scope = scope_of({"site/index.html": ("<p>a", "<p>b"), "site/app.js": ("", "stats.cleared += 1")})
    seen = {"kind": "page", "reads": ["site/index.html"]}
    found = compare(page(**seen), page(**seen, console=["TypeError: reading 'cleared'"]), scope)
    assert str(found.comparison.differences[0].cause) == "site/app.js:1"

    lines = ("@app.get('/a', x)\n\nrouter('/admin', guard)", "@app.get('/a')\n\nrouter('/admin')")
    sides = (page({}, "/admin/stats", visitor="signed_out", status=status) for status in (401, 200))
    assert str(compare(*sides, scope_of({"app.py": lines})).comparison.differences[0].cause) == "app.py:3"


def test_a_row_that_only_the_head_has_opens_no_door():
    def tried(status, **fields):
        own = {"route": "/help/<slug>/edit", "visitor": "signed_out", "is_unvisited": True}
        return page(url="/help/a/edit", status=status, **own | fields)

    assert judged(compare(tried(404), tried(200))) == [
        "must: now answers signed-out visitors, who found nothing there before"
    ]
    assert judged(compare(tried(404), tried(200, lines={"shop/views.py": "2"}))) == [OPENED]
    row = page(url="/help/a")
    assert judged(compare([row, tried(404)], [row, tried(200)])) == [OPENED]

    base, head = (
        [cart(visitor="signed_out", status=n), cart(is_signed_in=True, status=n)] for n in (404, 200)
    )
    assert judged(compare(base, head)) == ["should: now answers 200 in place of 404"]


def test_doors_that_were_not_tried_are_named():
    own = {"url": "/items/1", "route": "/items/{id}", "is_signed_in": True, "lines": {"shop/views.py": "2"}}
    seen = [page({}, **own, visitor="signed_out", status=401), page({}, **own), page({}, **own, method="PUT")]
    assert compare(seen, seen).comparison.not_compared == [
        "Signed-in requests were not repeated as other visitors: at PUT /items/….",
        "Requests for a row were not repeated as another user: at GET /items/….",
    ]
    assert compare(seen, seen, scope_of({"templates/a.html": ("a", "b")})).comparison.not_compared == []
