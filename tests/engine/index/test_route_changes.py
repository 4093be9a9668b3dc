from tests.support.impact import impact_of

PAGE = "export default function Page() {\n  return <h1>Your basket</h1>;\n}\n"
SITE = 'from django.urls import path\nurlpatterns = [path("{}/", include("shop.urls"))]\n'


def urls(*patterns):
    return "urlpatterns = [\n" + "".join(f"    path({pattern}),\n" for pattern in patterns) + "]\n"


def changes(repo, facts, before, after):
    return [
        (each.kind, each.old and each.old.path, each.new and each.new.path, each.file, each.line)
        for each in impact_of(repo, facts, before, after).route_changes
    ]


def test_a_new_prefix_moves_the_routes_below_it(repo, facts):
    before = {"urls.py": SITE.format("shop"), "shop/urls.py": urls('"cart/", cart')}
    after = {"urls.py": SITE.format("store")}
    assert changes(repo, facts, before, after) == [("moved", "/shop/cart/", "/store/cart/", "urls.py", 2)]


def test_removed_renamed_and_added(repo, facts):
    before = {"urls.py": urls('"a/<int:pk>", a, name="one"', '"b", b', '"c", c')}
    after = {"urls.py": urls('"a/<int:id>", a, name="first"', '"c", c', '"d", d')}
    assert changes(repo, facts, before, after) == [
        ("renamed", "/a/<int:pk>", "/a/<int:id>", "urls.py", 2),
        ("removed", "/b", None, "urls.py", 2),
        ("added", None, "/d", "urls.py", 4),
    ]


def test_a_moved_page_may_be_kept_by_a_redirect(repo, facts):
    config = 'export default { redirects: () => [{ source: "/cart", destination: "/basket" }] };\n'
    before = {"app/cart/page.tsx": PAGE, "app/help/page.tsx": "export default null;\n"}
    after = {**dict.fromkeys(before), "app/basket/page.tsx": PAGE, "next.config.mjs": config}
    found = impact_of(repo, facts, before, after).route_changes
    assert [(each.kind, each.old.path, each.redirected) for each in found] == [
        ("moved", "/cart", True),
        ("removed", "/help", False),
    ]


def test_a_page_that_enters_a_group_has_not_moved(repo, facts):
    after = {"app/cart/page.tsx": None, "app/(shop)/cart/page.tsx": PAGE}
    assert changes(repo, facts, {"app/cart/page.tsx": PAGE}, after) == []


def test_headers_and_redirects_of_other_paths_keep_no_page(repo, facts):
    config = """
        export default {
          headers: () => [{ source: "/panel/:path*", headers: [] }],
          redirects: () => [{ source: "/admin/:path*", destination: "/" }],
        };
    """
    before = {"app/[locale]/panel/page.tsx": PAGE, "next.config.mjs": config}
    [change] = impact_of(repo, facts, before, {"app/[locale]/panel/page.tsx": None}).route_changes
    assert (change.kind, change.redirected) == ("removed", False)
