import re
import shutil

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.html import strip_tags

from reviews.models import Run, StoredFile, StoredReview
from reviews.services.runs import request_run
from reviews.services.watching import review_branch
from tests.support.web import CART_WITHOUT_GUARD
from watches.triggers import Trigger

SECTIONS = ["summary", "what-to-test", "risks", "impact", "tests-at-risk", "test-gaps", "details"]


@pytest.fixture(autouse=True)
def signed_in(client, tester):
    client.force_login(tester)


def test_the_page_follows_a_run_until_it_ends(client, queued, work):
    assert 'hx-trigger="every 1s"' in client.get(queued.get_absolute_url()).text
    work()
    assert "hx-trigger" not in client.get(queued.get_absolute_url()).text


def test_an_old_page_needs_no_repository(client, run, repo):
    shutil.rmtree(repo.path)
    page = client.get(run.get_absolute_url()).text
    assert [name for name in re.findall(r'<section id="(.*?)"', page) if name in SECTIONS] == SECTIONS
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
