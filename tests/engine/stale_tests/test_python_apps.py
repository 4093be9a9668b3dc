from textwrap import dedent

import pytest

from tests.support.at_risk import at_risk, places

TEMPLATE, TEST = "shop/templates/shop/cart.html", "shop/tests/test_cart.py"
SHOP = {
    "manage.py": "import django\n",
    "project/settings.py": 'ROOT_URLCONF = "project.urls"\n',
    "project/urls.py": dedent("""\
        from django.urls import include, path
        urlpatterns = [path("shop/", include("shop.urls"))]
    """),
    "shop/__init__.py": "",
    "shop/urls.py": dedent("""\
        from django.urls import path
        from shop import views
        urlpatterns = [
            path("cart/", views.cart, name="cart"),
            path("total/", views.total),
        ]
    """),
    "shop/views.py": dedent("""\
        from django.shortcuts import render
        def cart(request):
            return render(request, "shop/cart.html")
        def total(request):
            return JsonResponse({"total": 3})
    """),
    TEMPLATE: dedent("""\
        <div class="notice">
          You have {{ count }} items left.
        </div>
        <span class="icon-{{ state }}" data-since="{{ since }}">{% trans "Free delivery" %}</span>
    """),
}


def shop_test(line, address='"/shop/cart/"'):
    return SHOP | {
        TEST: f"""
            from django.test import TestCase
            class CartTest(TestCase):
                def test_cart(self):
                    response = self.client.get({address})
                    {line}
        """
    }


def edited(path, old, new):
    assert old in SHOP[path]
    return {path: SHOP[path].replace(old, new)}


@pytest.mark.parametrize(
    ("line", "old", "new", "changed_line"),
    [
        ('self.assertContains(response, "You have 3 items")', "You have", "There are", 2),
        ('self.assertContains(response, f"{count} items left")', "items left", "items", 2),
        ('assert b"Free delivery" in response.content', "Free delivery", "Free Delivery", 4),
        ("self.assertContains(response, '<div class=\"notice\">')", "notice", "notice wide", 1),
        ('self.assertContains(response, "icon-ready")', "icon-", "ic-", 4),
        ("self.assertContains(response, f'data-since=\"{now}\"')", "data-since", "data-from", 4),
        ('self.assertIsNotNone(soup(response).select_one("div.notice"))', "notice", "alert", 1),
    ],
)
def test_a_template_loses_what_a_test_asserts(repo, facts, line, old, new, changed_line):
    [found] = at_risk(repo, facts, shop_test(line), edited(TEMPLATE, old, new))
    assert (found.path, found.test_line, found.title) == (TEST, 5, "test_cart")
    assert str(found.evidence) == f"{TEMPLATE}:{changed_line}"


@pytest.mark.parametrize(
    "line",
    [
        'self.assertNotContains(response, "Free delivery")',
        'self.assertContains(response, "Free delivery", count=0)',
        'assert "Free delivery" not in response.text',
        'self.assertEqual(response.status_code, 200, "Free delivery")',
    ],
)
def test_what_a_test_does_not_need_may_go(repo, facts, line):
    assert at_risk(repo, facts, shop_test(line), edited(TEMPLATE, "Free delivery", "Delivery")) == []


def test_a_class_that_is_added_under_a_condition_may_be_left_out(repo, facts):
    before = shop_test("self.assertContains(response, '<div class=\"notice\">')")
    assert (
        at_risk(repo, facts, before, edited(TEMPLATE, "notice", "notice{% if wide %} wide{% endif %}")) == []
    )


def test_an_input_that_a_form_now_renders_keeps_its_id(repo, facts):
    before = shop_test('soup(response).select_one("#id_coupon").clear()') | {
        TEMPLATE: '<input id="id_coupon">\n'
    }
    assert at_risk(repo, facts, before, {TEMPLATE: "{{ form.coupon }}\n"}) == []


@pytest.mark.parametrize(
    ("member", "use", "expected"),
    [
        ("def empty_out(self):\n        self.items.clear()", "Cart().empty_out()", [(TEST, 3)]),
        ("coupon_code = models.CharField()", "Cart(coupon_code=1)", [(TEST, 3)]),
        ("def full_clean(self):\n        super().full_clean()", "Cart().full_clean()", []),
    ],
)
def test_a_member_that_a_class_lost(repo, facts, member, use, expected):
    model = "class Cart(models.Model):\n    size = 1\n"
    before = {
        "shop/models.py": f"{model}    {member}\n",
        TEST: f"from shop.models import Cart\ndef test_cart():\n    {use}\n",
    }
    assert places(at_risk(repo, facts, before, {"shop/models.py": model})) == expected


def test_text_that_is_commented_out_is_gone(repo, facts):
    after = edited(TEMPLATE, '{% trans "Free delivery" %}', "{# Free delivery #}")
    found = at_risk(repo, facts, shop_test('self.assertContains(response, "Free delivery")'), after)
    assert places(found) == [(TEST, 5)]


def test_a_renamed_response_field(repo, facts):
    before = shop_test('self.assertEqual(response.json()["total"], 3)', '"/shop/total/"')
    [found] = at_risk(repo, facts, before, edited("shop/views.py", '"total"', '"amount"'))
    assert (found.test_line, found.old_value, str(found.evidence)) == (5, "total", "shop/views.py:5")


def test_a_changed_include_prefix(repo, facts):
    [found] = at_risk(repo, facts, shop_test("pass"), edited("project/urls.py", "shop/", "store/"))
    assert (found.test_line, str(found.evidence)) == (4, "project/urls.py:2")


def test_a_reversed_name_follows_a_moved_route(repo, facts):
    before = shop_test("pass", 'reverse("cart")')
    assert at_risk(repo, facts, before, edited("shop/urls.py", "cart/", "basket/")) == []


def test_a_renamed_route(repo, facts):
    before = shop_test("pass", 'reverse("cart")')
    [found] = at_risk(repo, facts, before, edited("shop/urls.py", 'name="cart"', 'name="basket"'))
    assert found.reason == 'The test asks for the route named "cart", but the change renames it to "basket".'


def test_a_test_that_expects_no_page_is_not_broken_by_its_removal(repo, facts):
    before = shop_test("self.assertEqual(response.status_code, 404)")
    assert at_risk(repo, facts, before, edited("shop/urls.py", "cart/", "basket/")) == []


def test_a_flask_message(repo, facts):
    app = """
        from flask import Flask, flash
        app = Flask(__name__)
        @app.post("/login")
        def login():
            flash("Welcome back, %s!" % name)
    """
    test = """
        def test_login(client):
            assert b"Welcome back, owner!" in client.post("/login").data
    """
    before = {"app.py": app, "tests/test_login.py": test}
    found = at_risk(repo, facts, before, {"app.py": app.replace("Welcome back", "Hello")})
    assert places(found) == [("tests/test_login.py", 2)]


def test_an_expected_message_in_a_table_of_cases(repo, facts):
    source = 'def check(card):\n    return "Card has expired"\n'
    test = """
        from cards import check
        @pytest.mark.parametrize("card, expected", [(1, "Card has expired")])
        def test_check(card, expected):
            assert check(card) == expected
    """
    before = {"cards.py": source, "tests/test_cards.py": test}
    found = at_risk(repo, facts, before, {"cards.py": source.replace("has expired", "is too old")})
    assert places(found) == [("tests/test_cards.py", 2)]


def test_a_route_that_no_longer_takes_the_method(repo, facts):
    app = 'from flask import Flask\napp = Flask(__name__)\n@app.post("/join")\ndef join(): ...\n'
    before = {"app.py": app, "test_app.py": 'def test_it(client):\n    client.post("/join")\n'}
    [found] = at_risk(repo, facts, before, {"app.py": app.replace("post", "put")})
    assert found.reason == "The test sends POST to /join, which now takes only PUT."


def test_an_expected_log_message(repo, facts):
    source = 'def remove(name):\n    logger.info("Removing documentation for %s", name)\n'
    test = """
        from docs import remove
        def test_it(caplog):
            assert "Removing documentation for" in caplog.text
    """
    before = {"docs.py": source, "tests/test_docs.py": test}
    found = at_risk(repo, facts, before, {"docs.py": source.replace(" for %s", " of %s")})
    assert places(found) == [("tests/test_docs.py", 3)]
