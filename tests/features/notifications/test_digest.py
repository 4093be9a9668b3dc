from datetime import timedelta

from django.utils import timezone

from reviews.engine.evidence import NotARisk
from reviews.engine.schema import ReleaseNotesImpact
from reviews.features.notifications.digest import Digest
from reviews.features.runs.evidence import add_evidence
from reviews.features.runs.service import close_subject, end_runs, rerun
from reviews.models import Device, Run
from reviews.signals import minute_passed
from tests.support.github.sample_reviews import sample_risk

NOTE = ReleaseNotesImpact(user_visible=True, note="Prices <b>now</b> include tax.")


def yesterday():
    return {"created_at": timezone.now() - timedelta(days=1)}


def test_the_page_lists_merges_notes_and_open_risks(client, tester, finish, shop):
    client.force_login(tester)
    assert "No merge" in client.get("/digest/").text
    merge = finish("merge:abc", release_notes_impact=NOTE, risks=[sample_risk(text="Tax is added twice")])
    finish("pr:1", risks=[sample_risk(text="Stock can go negative")])
    finish("range:a..b", risks=[sample_risk(text="Only somebody's look")])
    page = client.get("/digest/").text
    assert "1 merge, 1 release-note line and 2 open risks." in page
    assert "Prices &lt;b&gt;now&lt;/b&gt; include tax." in page
    assert page.index("Tax is added twice") < page.index("Stock can go negative")

    add_evidence(merge, NotARisk(key="risk-1", reason="It is not"))
    close_subject(shop, "pr:1")
    assert "1 merge and 1 release-note line." in client.get("/digest/").text
    assert client.get("/digest/?day=never").status_code == 404
    assert {client.get(f"/digest/?day={day}").status_code for day in ("0001-01-01", "9999-12-31")} == {200}


def test_a_merge_keeps_its_day_and_a_failed_review_is_not_good_news(finish):
    merge = finish("merge:abc", run=yesterday())
    end_runs(Run.objects.filter(pk=rerun(merge.subject).pk), Run.State.FAILED, "The disk is full.")
    today = Digest(timezone.localdate())
    assert not today.entries
    assert Digest(today.earlier).summary == "1 merge and 1 unfinished review."


def test_it_is_pushed_once_from_the_set_hour_to_those_who_asked(phone, finish, settings, work):
    def tick():
        minute_passed.send(None)
        work()

    finish("merge:abc", release_notes_impact=NOTE, risks=[], run=yesterday())
    settings.LOCALDOST_DIGEST_HOUR = 0
    tick()
    Device.objects.update(wants_digest=True)
    settings.LOCALDOST_DIGEST_HOUR = 24
    tick()
    assert not phone.received

    settings.LOCALDOST_DIGEST_HOUR = 0
    tick()
    tick()
    [payload] = phone.payloads
    assert (payload["title"], payload["body"]) == ("Yesterday: 1 merge and 1 release-note line.", NOTE.note)
    assert payload["path"] == f"/digest/?day={timezone.localdate() - timedelta(days=1)}"


def test_a_day_without_news_is_not_pushed(phone, settings, work):
    settings.LOCALDOST_DIGEST_HOUR = 0
    Device.objects.update(wants_digest=True)
    minute_passed.send(None)
    work()
    assert not phone.received
