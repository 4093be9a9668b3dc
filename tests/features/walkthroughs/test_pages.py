import html
import re
import shutil

from hypothesis import given
from hypothesis import strategies as st

from reviews.features.runs.evidence import assessed
from reviews.render.diff import DiffHtml, first_lines
from reviews.render.excerpts import Line
from tests.support.walkthroughs import AFTER, GOOD_GUIDE, numbered

HTMX = {"HX-Request": "true"}


def added_lines(page):
    return [int(number) for number in re.findall(r'class="ln new added" data-line="(\d+)"', page)]


def loaded(client, page):
    """The page with all that its "more" buttons bring."""
    urls = re.findall(r'class="load" hx-get="([^"]+)"', page)
    return page + "".join(loaded(client, client.get(html.unescape(url)).text) for url in urls)


def reviewed(job, user):
    return [chapter.title for chapter in job.chapters.filter(reviewed_by=user)]


def test_a_chapter_shows_its_own_lines_and_risks(run, launch, ollama, client):
    ollama.play(GOOD_GUIDE)
    first, second, last = (
        client.get(c.get_absolute_url()).text for c in launch(run, backend="ollama").chapters.all()
    )
    assert (added_lines(first), added_lines(second), added_lines(last)) == ([5], [60, 1], [])
    assert ("Guard removed" in first, "Guard removed" in second) == (True, False)
    assert '<span class="n w">500</span>' in first
    assert added_lines(loaded(client, last)) == [1]


def test_ticks_are_each_persons_own_and_outlive_a_push_that_spares_their_lines(
    run, push, launch, ollama, client, owner, tester
):
    ollama.play(GOOD_GUIDE)
    old = launch(run, backend="ollama")
    for number in (1, 2, 3):
        client.post(f"/walkthroughs/{old.pk}/chapters/{number}/reviewed/", {"reviewed": "on"})
    assert client.post(f"/walkthroughs/{old.pk}/chapters/4/reviewed/", {"reviewed": "on"}).status_code == 400
    assert "3 of 3 reviewed" in client.get(old.get_absolute_url()).text
    assert reviewed(old, tester) == []

    newer = push({"README.md": "Other words\n"})
    assert "This guide is outdated" in client.get(f"/walkthroughs/{old.pk}/chapters/1/").text
    assert "Outdated" in client.get(newer.get_absolute_url()).text
    new = launch(newer, backend="ollama")
    assert reviewed(new, owner) == ["Stock no longer limits an order", "Lockfiles and generated files"]
    assert "outdated" not in client.get(new.get_absolute_url()).text


def test_a_chapter_that_lost_an_edit_is_to_be_read_again(run, push, launch, client, owner):
    old = launch(run)
    for chapter in old.chapters.all():
        chapter.reviewed_by.add(owner)
    new = launch(push({"rates.py": numbered(80, line_5="value_5 = 500")}))
    assert reviewed(new, owner) == ["Documentation", "Lockfiles and generated files"]


def test_the_tours_checklist_is_the_runs(run, launch, client):
    tour = launch(run, "tour")
    item = assessed(run).what_to_test[0]
    assert added_lines(client.get(f"/walkthroughs/{tour.pk}/stops/").text.replace(" cited", ""))
    client.post(f"/runs/{run.pk}/tick/", {"key": item.key, "result": "passed"})
    assert "Passed by hand" in client.get(f"/walkthroughs/{tour.pk}/checklist/").text


def test_a_file_past_the_stored_limit_loads_whole_on_demand(push, launch, client, owner):
    client.force_login(owner)
    [chapter] = launch(push({"big.txt": numbered(2300)})).chapters.all()
    page = client.get(chapter.get_absolute_url()).text
    assert added_lines(page) == []
    assert added_lines(loaded(client, page)) == list(range(1, 2301))


def test_context_comes_from_the_repository_and_its_loss_is_said(push, client, owner, repo):
    token = "ghp_" + "a1B2" * 9
    repo.git("checkout", "-q", "main")
    repo.commit({"rates.py": numbered(80, line_12=f"key = '<img>{token}'")})
    repo.branch("change")
    client.force_login(owner)
    run = push(AFTER | {"rates.py": numbered(80, line_5="x = 1", line_12=f"key = '<img>{token}'")})
    url = f"/runs/{run.pk}/files/{run.files.get(path='rates.py').pk}/?start=9&stop=81"
    lines = client.get(url).text
    assert re.findall(r'data-line="(\d+)"', lines) == [str(n) for n in range(9, 29)]
    assert "&lt;img&gt;[redacted]" in lines
    assert "start=29&amp;stop=81" in lines
    assert client.get(f"{url}x").status_code == 400
    shutil.rmtree(repo.path)
    assert "no longer has the commit" in client.get(url).text


@given(
    st.text().map(lambda text: text.replace("\n", "")),
    st.text("ab<>&\"' \t(#", max_size=30),
    st.sampled_from(["py", "tsx", "html", "md"]),
)
def test_a_line_shows_exactly_its_text(start, end, extension):
    lines = [Line("-", 1, 1, start + end, 0), Line("+", 0, 1, f"{start}<b>{end}", 1)]
    shown = re.findall(r"<code[^>]*>(.*?)</code>", DiffHtml(f"a.{extension}").of(lines, range(2)))
    assert [html.unescape(re.sub(r"</?(?:u|span[^>]*)>", "", code)) for code in shown] == [
        x.text for x in lines
    ]


def test_an_edited_line_is_matched_past_a_removed_one():
    texts = [("-", "import os"), ("-", "limit = 10 * rate"), ("+", "limit = 20 * rate")]
    lines = [Line(sign, 1, 1, text, at) for at, (sign, text) in enumerate(texts)]
    assert re.findall(r'w">([^<]*)', DiffHtml("a.py").of(lines, range(3))) == ["10", "20"]


def test_a_page_does_not_end_between_the_sides_of_an_edit():
    lines = [Line(sign, 1, 1, "", at) for at, sign in enumerate("  --++  +++")]
    assert [len(first_lines(lines, most)) for most in (3, 5, 6, 9, 20)] == [2, 2, 6, 9, 11]
