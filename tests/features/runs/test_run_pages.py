import re
import shutil
from html import unescape
from typing import get_args

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.html import strip_tags

from reviews.engine.schema import AreaSource, ImpactArea
from reviews.features.checklist.service import add_item, mark_tested
from reviews.features.runs.evidence import assessed
from reviews.features.runs.service import request_run
from reviews.features.runs.tags import paths
from reviews.features.watches.service import review_branch
from reviews.models import Run, StoredFile, StoredReview
from reviews.render.words import AREA_SOURCES
from tests.support.web import CART, CART_WITHOUT_GUARD
from watches.triggers import Trigger

SECTIONS = ["what-to-test", "risks", "tests", "summary", "details"]
EMPTY = ["broken", "impact", "test-gaps"]


@pytest.fixture(autouse=True)
def signed_in(client, tester):
    client.force_login(tester)


def test_the_page_follows_a_run_until_it_ends(client, queued, work):
    assert 'hx-trigger="every 1s"' in client.get(queued.get_absolute_url()).text
    work()
    assert 'hx-trigger="every 1s"' not in client.get(queued.get_absolute_url()).text


def test_an_open_page_is_sent_again_only_when_something_changed(client, run, tester):
    def refresh():
        return client.get(url, headers={"HX-Request": "true"})

    url = re.search(r'id="run" class="columns" hx-get="(.*?)"', client.get(run.get_absolute_url()).text)[1]
    assert refresh().status_code == 204
    add_item(run, "Pay twice", tester)
    assert "Pay twice" in refresh().text


def test_a_risk_links_to_its_lines_on_github_at_that_commit(client, run, watch):
    assert "Open on GitHub" not in client.get(run.get_absolute_url()).text
    watch.location = "https://github.com/team/shop.git"
    watch.save()
    link = f'href="https://github.com/team/shop/blob/{run.head_commit}/cart.py#L'
    assert link in client.get(run.get_absolute_url()).text


def test_a_later_push_says_what_is_still_open_and_what_is_fixed(client, run, repo, watch, work):
    def push(files):
        repo.commit(files)
        later = review_branch(watch, "change")
        work()
        return strip_tags(client.get(later.get_absolute_url()).text)

    assert "1 still open" in push({"README.md": "A fine shop\n"})
    assert "1 fixed" in push({"cart.py": CART})
    assert "1 new" in push({"cart.py": CART_WITHOUT_GUARD})


def test_the_first_screen_names_the_problem_and_says_that_no_automated_test_ran(client, run):
    verdict = re.search(r'<section id="verdict".*?</section>', client.get(run.get_absolute_url()).text, re.S)
    assert assessed(run).risks[0].title.replace("`", "") in unescape(strip_tags(verdict[0]))
    assert "None ran" in verdict[0]


def test_a_passed_run_says_that_its_serious_risk_was_tested(client, run, tester):
    def verdict():
        page = client.get(run.get_absolute_url()).text
        return " ".join(strip_tags(re.search(r'<section id="verdict".*?</section>', page, re.S)[0]).split())

    assert "1 serious by rules only" in verdict()
    for item in assessed(run).what_to_test:
        mark_tested(run, item.key, "passed", tester)
    assert verdict().startswith("Passed")
    assert "1 serious tested" in verdict()


def test_every_source_of_an_area_has_plain_words():
    assert set(AREA_SOURCES) == set(get_args(AreaSource))


def test_a_path_leads_from_the_changed_file_through_a_route_to_a_test():
    chains = [["cart.py", "views.py", "POST /cart/", "test_cart.py"], ["cart.py", "/basket/"]]
    area = ImpactArea(id="a1", area="Cart", files=["cart.py"], confidence=1, via=["route"], chains=chains)
    assert [[step.kind for step in steps] for steps in paths(area)] == [
        ["changed", "file", "route", "test"],
        ["changed", "route"],
    ]


def test_an_old_page_needs_no_repository(client, run, repo):
    shutil.rmtree(repo.path)
    page = client.get(run.get_absolute_url()).text
    assert [name for name in re.findall(r'<section id="(.*?)"', page) if name in SECTIONS + EMPTY] == SECTIONS
    assert "2-    if quantity &gt; product.stock:" in strip_tags(page)
    assert "cart.py" in client.get(f"/runs/{run.pk}/files/").text


def test_markup_stays_text_and_secrets_are_hidden(client, watch, repo, work):
    token, markup = "ghp_" + "a1B2" * 9, "<img src=x>"
    repo.branch(f"change{markup.replace(' ', '')}")
    files = {
        "cart.py": f"{CART_WITHOUT_GUARD}        send('{token}', '{markup}')\n",
        f"{markup}.py": "x = 1\n",
    }
    repo.commit(files, f"Use {token} {markup}")
    run = review_branch(watch, "change<imgsrc=x>")
    work()
    urls = ["/", watch.get_absolute_url(), f"/runs/{run.pk}/", f"/runs/{run.pk}/files/"]
    for url in urls:
        page = client.get(url).text
        assert "&lt;img" in page
        assert not re.search(r"<img ?src=x", page)
    stored = [list(model.objects.values()) for model in (Run, StoredReview, StoredFile)]
    assert "[redacted]" in str(stored)
    assert token not in str(stored)


def test_the_list_pages_through_every_subject_in_constant_queries(client, watch):
    refs = {"base_ref": "main", "head_ref": "x", "base_commit": "a", "head_commit": "b"}
    ids, queries = [], set()
    for number in range(32):
        trigger = Trigger(kind="pr_check", key=f"pr:{number}", label=f"#{number}", title="A change", **refs)
        ids.append(request_run(watch, trigger).pk)
        if number in (0, 31):
            with CaptureQueriesContext(connection) as captured:
                first = client.get("/").text
            queries.add(len(captured))
    second = client.get("/" + re.search(r'href="(\?before=\d+)"', first)[1]).text
    assert [int(pk) for pk in re.findall(r'id="run-(\d+)"', first + second)] == ids[::-1]
    assert len(queries) == 1
    assert client.get("/?before=soon").status_code == 404
