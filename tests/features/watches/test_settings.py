import pytest
from django.core.exceptions import ValidationError

from reviews.features.runs.options import review_options
from reviews.features.watches.settings import change_settings, settings_of
from reviews.models import Run
from tests.support.many_runs import add_runs
from watches.models import Watch


@pytest.fixture
def save(client, owner, watch):
    client.force_login(owner)

    def post(**changes):
        fields = {name: value for name, value in (settings_of(watch) | changes).items() if value}
        response = client.post(f"/watches/{watch.pk}/settings/", fields)
        watch.refresh_from_db()
        return response

    return post


def test_saving_the_form_as_it_is_changes_nothing(save, watch):
    before = settings_of(watch)
    assert save().status_code == 302
    assert settings_of(watch) == before


def test_settings_reach_the_next_review(save, watch, queued):
    save(
        verify=False,
        block_on="high",
        must_not="Charge twice\r\n\r\nLose a basket",
        max_run_cost_usd="0.5",
        notify_when=[],
    )
    options = review_options(Run.objects.get(pk=queued.pk))
    assert (options.verify, options.block_on, options.max_cost_usd) == (False, "high", 0.5)
    assert options.must_not == ("Charge twice", "Lose a basket")
    assert watch.notify_when == []


@pytest.mark.parametrize(
    "wrong",
    [{"min_confidence": "60"}, {"max_daily_cost_usd": "nan"}, {"backend": "psychic"}, {"model": "--help"}],
)
def test_an_error_stands_beside_its_field_and_nothing_is_saved(save, watch, wrong):
    page = save(mission="Sell tea", **wrong).text
    assert f'id="id_{next(iter(wrong))}_error"' in page
    assert "Sell tea" in page
    assert watch.mission == ""


def test_the_service_changes_only_what_it_is_given(watch):
    Watch.objects.update(error="Unreachable", mission="Sell tea")
    change_settings(watch, {"show_from": "low"})
    with pytest.raises(ValidationError, match="poll_minutes"):
        change_settings(watch, {"poll_minutes": 0, "name": "Other"})
    saved = Watch.objects.get()
    assert (saved.show_from, saved.error, saved.mission) == ("low", "Unreachable", "Sell tea")
    assert saved.name != "Other"


def test_an_admin_edits_the_memory_and_a_tester_reads_it(client, owner, tester, watch):
    page = f"/watches/{watch.pk}/memory/"
    client.force_login(owner)
    client.post(f"{page}add/", {"kind": "convention", "text": "Prices are cents"})
    one = f"{page}{watch.memories.get().pk}/"
    client.post(one, {"text": "Prices are whole cents"})
    assert "Not saved." in client.post(one, {"text": " "}, follow=True).text

    client.force_login(tester)
    assert "Prices are whole cents" in client.get(page).text
    assert client.post(one, {"forget": "yes"}).status_code == 403
    client.force_login(owner)
    client.post(one, {"forget": "yes"})
    assert not watch.memories.exists()


def test_the_charts_sum_up_the_last_runs(client, tester, watch):
    add_runs(watch, 45)
    Run.objects.update(risks=3, risks_dismissed=1, tests_flaky=2, cost_usd=0.05)
    client.force_login(tester)
    page = client.get(watch.get_absolute_url()).text
    for figure in ("The last 40 runs", "8 needs testing", "25% of 160 risks", "80 seen", "$2.00"):
        assert figure in page


def test_a_run_that_is_still_testing_has_no_verdict_in_the_charts(client, tester, watch):
    add_runs(watch, 5)
    Run.objects.filter(verdict__in=["incomplete", "failed"]).update(is_testing=True)
    client.force_login(tester)
    page = client.get(watch.get_absolute_url()).text
    assert "1 failed" in page
    assert "1 incomplete" not in page
