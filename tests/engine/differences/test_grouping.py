from reviews.engine.differences.comparison import Comparison
from tests.support.claims import review
from tests.support.differences import ANY_CHANGE, compare, page, run, said, scope_of

TEMPLATE = "templates/list.html"
ROW = "<tr><td>{name}</td><td>{note}</td></tr>"


def lists(note, tests=range(32), rows=5):
    return [
        page(
            "<h1>Stock</h1><table>"
            + "".join(ROW.format(name=name, note=note.format(name)) for name in names)
            + "</table>",
            f"/shops/{test}/{'stock' if test % 3 else 'sale'}/",
            f"test_{test}",
            route=f"/shops/<int:id>/{'stock' if test % 3 else 'sale'}/",
            reads=[TEMPLATE],
            is_signed_in=True,
        )
        for test in tests
        for names in [[f"item{test}x{row}" for row in range(rows)]]
    ]


def reworded(words, above="", **options):
    scope = scope_of(
        {
            "shop/views.py": ("a = 1", "a = 2"),
            TEMPLATE: (f"{above}<table>\nBuy {{{{ name }}}}", f"{above}<table>\n{words} {{{{ name }}}}"),
        }
    )
    return compare(lists("Buy {}", **options), lists(words + " {}", **options), scope)


def test_one_edit_among_unlike_rows_is_one_difference():
    found = reworded("Order your")
    [difference], [item] = found.comparison.differences, found.what_to_test
    assert difference.summary == "now says “Order your item1x0” in place of “Buy item1x0”"
    assert (difference.places, difference.times_seen) == (["/shops/…/stock/", "/shops/…/sale/"], 32)
    assert (str(difference.cause), len(difference.tests)) == (f"{TEMPLATE}:2", 3)
    assert (item.key, item.basis, item.priority) == (difference.key, "ran", "should")
    assert item.scenario == f"/shops/…/stock/: {difference.summary}"
    assert item.steps == ["Sign in", "Open /shops/1/stock/"]
    assert found.risks == []
    [doubt] = found.comparison.not_compared
    assert doubt.startswith("Signed-in requests were not repeated")


def test_the_key_follows_the_edit_and_not_its_examples_or_its_line():
    def key(*args, **options):
        return reworded(*args, **options).comparison.differences[0].key

    first = key("Order", tests=[1, 2])
    assert first == key("Order", above="\n\n", tests=[6], rows=1)
    assert len({first, key("ORDER", tests=[1]), key("Order now", tests=[1])}) == 3


def test_a_new_link_has_another_key_when_it_leads_elsewhere():
    def key(target):
        texts = "<p>Hi</p>", f"<p>Hi</p>\n<a href={target}>Gifts</a>"
        return compare(*map(page, texts), scope_of({TEMPLATE: texts})).what_to_test[0].key

    assert key("/gifts") != key("/sale")


def test_a_computed_value_has_another_key_when_it_changes_again():
    keys = [compare(page({"sum": 10}), page({"sum": now})).what_to_test[0].key for now in (11, 11, 12)]
    assert keys[0] == keys[1] != keys[2]


def test_a_long_table_is_one_difference():
    assert len(reworded("Order", tests=[1], rows=1500).comparison.differences) == 1


def test_edits_with_two_causes_stay_apart():
    form = "<h1>{}</h1>\n<p>a</p>\n<p>b</p>\n<p>c</p>\n<footer>{}</footer>"
    old, new = form.format("Cart", "Imprint"), form.format("Basket", "Contact")
    found = compare(page(old), page(new), scope_of({TEMPLATE: (old, new)})).comparison
    assert [difference.cause.line for difference in found.differences] == [1, 5]


def test_without_its_words_the_cause_is_a_changed_line_that_ran():
    scope = scope_of({"shop/sums.py": ("a = x\n\nb = x\n", "a = y\n\nb = y\n")})
    found = compare(page({"sum": 10}), page({"sum": 11}, lines={"shop/sums.py": f"{1 << 3:x}"}), scope)
    assert str(found.comparison.differences[0].cause) == "shop/sums.py:3"


def test_few_tests_are_repeated_and_none_if_nothing_differs():
    base = run(lists("Buy {}"))
    assert Comparison(base, base, ANY_CHANGE).tests_to_repeat() == []
    assert len(Comparison(base, run(lists("Get {}")), ANY_CHANGE).tests_to_repeat()) == 2


def timed(took, tip, total=10):
    body = f"<p>Took {took} ms</p><hr><p>Total {total}</p><aside>{tip}</aside>"
    return [page(body.replace(" ms", f"{n} ms"), f"/page{n}/", f"test_{n}") for n in range(12)]


def test_what_varies_is_dropped_also_in_tests_that_were_not_repeated():
    base, again = timed(1, "Drink water"), timed(2, "Go outside")
    assert said(base, timed(3, "Sleep well"), again=again) == []
    assert said(base, timed(3, "Sleep well", 12), again=again) == [
        "/page0/: now says “Total 12” in place of “Total 10”"
    ]


def test_the_changes_own_words_count_at_a_spot_that_varies():
    scope = scope_of({TEMPLATE: ("<p>Took {{ t }}", "<p>Needed {{ t }}")})
    [line] = said(page("<p>Took 1 ms"), page("<p>Needed 3 ms"), scope, again=page("<p>Took 2 ms"))
    assert "Needed" in line


def test_a_random_order_a_flaky_status_and_a_cold_cache_are_noise():
    def listed(order):
        return page("".join(f"<li>{word}</li>" for word in order))

    assert said(listed("abcd"), listed("dabc"), again=listed("acbd")) == []
    assert said(page(list("abc")), page(list("cab")), again=page(list("bac"))) == []
    assert said(page(), page(status=500), again=page(status=500)) == []
    assert said(page(queries=3), page(queries=4), again=page(queries=4)) == []


def test_a_field_that_goes_counts_in_a_list_of_random_order():
    def listed(order, **more):
        return page([{"name": name, **more} for name in order])

    found = said(listed("abc", owner=1), listed("cab"), again=listed("bac", owner=1))
    assert found == ["GET /cart/: field `owner` is gone"]


def test_a_request_more_on_one_side_shifts_nothing():
    first, last = page("<p>a", "/a/"), page("<p>c", "/c/")
    found = compare([first, last], [first, page("<p>b", "/b/"), last]).comparison
    assert (found.differences, found.compared.responses) == ([], 2)
    assert "no partner" in found.not_compared[0]


def test_what_could_not_be_compared_is_said():
    scope = scope_of({TEMPLATE: ("a", "b"), "templates/seen.html": ("a", "b"), "static/a.css": ("a", "b")})
    base = run([page("<p>a", reads=["templates/seen.html"]), page("large", "/big/")])
    head = run(
        [page("<p>b", reads=["templates/seen.html"]), {"kind": "gap", "error": "A stream was not read"}]
    )
    head = head.joined(run(page("larger", "/big/"))._replace(bodies={}))
    found = Comparison(base, head, scope).result(review(), {}).comparison
    assert found.undrawn == [TEMPLATE, "static/a.css"]
    assert found.not_compared == [
        "1 body was too large to compare: at /big/.",
        "A stream was not read.",
        "1 difference may be chance, as a second run of the base did not get there: at /cart/.",
    ]


def test_a_page_that_mostly_varies_is_named():
    def noisy(run):
        return page("".join(f"<p>{run}{word}</p>" for word in "abcdefghijklmno"))

    found = compare(noisy("x"), noisy("y"), again=noisy("z")).comparison
    assert found.differences == []
    assert found.not_compared == ["Most of the content changes from one run to the next: at /cart/."]


def test_steps_tell_how_a_browser_got_there():
    def visit(words):
        shown = {"kind": "page", "method": ""}
        return [
            page("<p>Tags", "/tags", **shown),
            page([], "/api/tags"),
            page(f"<p>{words}", "/tags", action='Press "New tag"', **shown),
        ]

    [difference] = compare(visit("Name"), visit("Title")).comparison.differences
    assert difference.steps == ["Open /tags", "Press “New tag”"]
