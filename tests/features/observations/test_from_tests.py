"""From a change, through its tests on both sides and Chromium, to its differences."""

import pytest

from reviews.engine.options import ReviewOptions
from reviews.engine.verdict import assess
from reviews.pipeline.compare_pages import compare_pages
from reviews.pipeline.review import analyse
from reviews.runner.options import RunOptions
from tests.support.runner import reviewed

pytestmark = pytest.mark.slow

URLS = """
    import uuid
    from django.contrib.auth.decorators import login_required
    from django.http import JsonResponse
    from django.shortcuts import render
    from django.urls import path
    from django.utils import timezone

    def home(request):
        return render(request, "home.html", {"now": timezone.now(), "visit": uuid.uuid4()})

    def about(request):
        return render(request, "about.html")

    def tags(request):
        return JsonResponse({"tags": [{"name": "tea", "owner": "shop"}]})

    @login_required
    def takings(request):
        return JsonResponse({"today": 12})

    urlpatterns = [path("", home), path("about/", about), path("api/tags/", tags), path("takings/", takings)]
"""
TESTS = """
    from django.test import TestCase

    class Pages(TestCase):
        def test_home(self):
            self.assertContains(self.client.get("/"), "Tea")

        def test_about(self):
            self.assertContains(self.client.get("/about/"), "About")

        def test_tags(self):
            self.assertContains(self.client.get("/api/tags/"), "tea")
"""
PAGE = '<!doctype html><html lang=en><link rel=stylesheet href="/static/{}.css">{}'
HOME = PAGE.format(
    "site", "<h1>Tea</h1><p>{{ now|date:'c' }} {{ visit }}</p><button class=wide>Order</button>"
)
SALE = "\n{% if sale %}\n<p>Half price</p>\n{% endif %}\n"
SHOP = {
    "manage.py": """
        import os
        from django.core.management import execute_from_command_line
        os.environ.setdefault("DJANGO_SETTINGS_MODULE", "settings")
        execute_from_command_line()
    """,
    "settings.py": """
        SECRET_KEY, ROOT_URLCONF, STATIC_URL = "x", "shop.urls", "/static/"
        DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3"}}
        INSTALLED_APPS = [f"django.contrib.{app}" for app in ("auth", "contenttypes", "sessions")]
        INSTALLED_APPS += ["django.contrib.staticfiles", "shop"]
        MIDDLEWARE = [
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
        ]
        TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}]
    """,
    "shop/__init__.py": "",
    "shop/urls.py": URLS,
    "shop/stock.py": "def left():\n    return 3\n",
    "shop/tests.py": TESTS,
    "shop/templates/home.html": HOME,
    "shop/templates/about.html": PAGE.format("about", "<h1>About</h1>"),
    "shop/templates/receipt.html": "<p>Paid</p>",
    "shop/static/site.css": "@media (max-width: 600px) { .wide { display: none } }",
    "shop/static/about.css": "h1 { color: black }",
}


@pytest.fixture
def compare(repo, facts, program, tmp_path):
    program("bwrap"), program("chromium")

    def run(edits):
        change = repo.change(SHOP, edits)
        review = reviewed(change, facts)
        assert all(case.result == "passed" for case in review.test_run.cases)
        options = RunOptions("bubblewrap", artifact_folder=str(tmp_path / "pictures"))
        analysis = analyse(change, facts, ReviewOptions())
        return assess(review, [compare_pages(analysis, review, options, starts_app=False)])

    return run


def test_the_tests_show_what_changed_with_no_settings(compare):
    review = compare(
        {
            "shop/templates/home.html": HOME.replace(" class=wide", "") + SALE,
            "shop/templates/receipt.html": "<p>Paid, thank you</p>",
            "shop/static/about.css": "h1 { color: red }",
            "shop/urls.py": URLS.replace("@login_required", "").replace(', "owner": "shop"', ""),
        }
    )

    found = {difference.where: difference for difference in review.differences}
    assert [*found] == ["GET /takings/", "GET /api/tags/", "/", "/about/"]
    assert found["GET /takings/"].severity == "critical"
    assert "owner` is gone" in found["GET /api/tags/"].summary
    assert found["/"].summary == "the button Order now shows on a phone"
    assert found["/about/"].cause.file == "shop/static/about.css"
    assert {pictures.screen for pictures in found["/about/"].pictures} == {"phone", "desktop"}
    assert review.page_comparison.undrawn == ["shop/templates/receipt.html"]
    assert "No test drew 1 changed line of shop/templates/home.html." in review.page_comparison.not_compared
    assert review.verdict.state == "needs_testing"


def test_the_base_runs_its_own_test_if_the_heads_cannot_load_there(compare):
    review = compare(
        {
            "shop/urls.py": URLS.replace('"tea"', "NAME") + "\n    NAME = 'teas'\n",
            "shop/tests.py": TESTS.replace(
                "import TestCase", "import TestCase\n    from shop.urls import NAME"
            ),
        }
    )

    [difference] = review.differences
    assert (difference.where, difference.cause.file) == ("GET /api/tags/", "shop/urls.py")
    assert "teas" in difference.after


def test_a_template_that_nothing_draws_is_named(compare):
    review = compare({"shop/templates/receipt.html": "<p>Paid, thank you</p>"})

    assert (review.differences, review.page_comparison.undrawn) == ([], ["shop/templates/receipt.html"])


def test_no_test_is_compared_for_code_that_no_request_reaches(repo, facts, program):
    program("bwrap")
    review = reviewed(repo.change(SHOP, {"shop/stock.py": "def left():\n    return 4\n"}), facts)

    assert review.test_run.cases
    assert review.test_run.to_compare is None
