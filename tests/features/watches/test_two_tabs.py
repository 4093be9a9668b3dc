"""A form that was opened before somebody else saved changes only what was edited in it."""

import json

import pytest

from localdost.ui.forms import EditForm
from reviews.features.tests import setup
from reviews.features.watches.memory import remember
from reviews.features.watches.settings import SettingsForm, change_settings, settings_of
from watches.models import Watch

CONFLICT = "Since you opened this page, this was"


def as_a_browser_sends(form, **edits):
    fields = {field.name: field.value() for field in form} | edits
    return {
        name: value if isinstance(value, list) else str(value).replace("\n", "\r\n")
        for name, value in fields.items()
        if value is not None and value is not False
    }


@pytest.fixture
def tab(client, owner):
    """Opens a page, and returns what saves its form with some edits."""
    client.force_login(owner)

    def open_tab(url):
        form = client.get(url).context["form"]
        assert isinstance(form, EditForm)
        return lambda **edits: client.post(url, as_a_browser_sends(form, **edits))

    return open_tab


def test_an_old_tab_keeps_every_setting_that_it_did_not_edit(tab, watch):
    change_settings(watch, {"must_not": "Charge twice\nLose a basket", "max_daily_cost_usd": 3})
    save = tab(f"/watches/{watch.pk}/settings/")
    theirs = {
        "backend": "rules",
        "must_not": "Oversell",
        "verify": False,
        "max_run_cost_usd": 0.5,
        "max_daily_cost_usd": None,
        "notify_when": ["test_failure"],
    }
    change_settings(watch, theirs)
    expected = settings_of(watch) | {"name": "Tea"}
    assert save(name="Tea").status_code == 302
    assert settings_of(Watch.objects.get()) == expected


@pytest.mark.parametrize(
    ("name", "theirs", "mine", "told"),
    [
        ("mission", "Sell <tea>", "Sell coffee", "changed to “Sell &lt;tea&gt;”"),
        ("show_from", "low", "high", "changed to “Every risk”"),
        ("max_run_cost_usd", 0, 2, "changed to “0.0”"),
        ("notify_when", [], ["test_failure"], "cleared"),
    ],
)
def test_two_edits_of_one_field_are_a_conflict(tab, client, watch, name, theirs, mine, told):
    url = f"/watches/{watch.pk}/settings/"
    save = tab(url)
    change_settings(watch, {name: theirs, "backend": "rules"})
    page = save(**{name: mine, "poll_minutes": 5})
    assert f"{CONFLICT} {told}" in page.text
    assert settings_of(Watch.objects.get()) == settings_of(watch)

    assert client.post(url, as_a_browser_sends(page.context["form"])).status_code == 302
    assert settings_of(Watch.objects.get()) == settings_of(watch) | {name: mine, "poll_minutes": 5}


def test_the_same_edit_twice_is_no_conflict(tab, watch):
    save = tab(f"/watches/{watch.pk}/settings/")
    assert [save(mission="Sell tea").status_code for _ in range(2)] == [302, 302]


@pytest.mark.parametrize(
    "shown", ["{", "[]", "null", "[" * 5000, json.dumps({"name": {"a": []}, "other": 1})]
)
def test_a_damaged_record_of_what_was_shown_breaks_nothing(watch, shown):
    form = SettingsForm(watch, as_a_browser_sends(SettingsForm(watch), shown=shown))
    assert form.is_valid()
    assert form.changes == {}


def test_an_old_tab_keeps_trust_suites_and_variables(tab, watch):
    Watch.objects.update(trusted=True, suite_modes={"unit": "ci", "e2e": "ci"})
    save = tab(f"/watches/{watch.pk}/tests/")
    setup.save_settings(
        watch, {"trusted": False, "run_tests": False}, {"A": "1"}, {"e2e": "off", "new": "off"}
    )
    assert save(**{"probe": True, "suite:unit": "run", "new_variables": "B=2"}).status_code == 302
    saved = Watch.objects.get()
    assert (saved.trusted, saved.run_tests, saved.probe) == (False, False, True)
    assert (saved.suite_modes, saved.variables) == ({"e2e": "off", "new": "off"}, {"A": "1", "B": "2"})


def test_a_request_that_read_the_watch_earlier_keeps_newer_variables(watch):
    setup.save_settings(Watch.objects.get(), {}, {"A": "1"}, {"e2e": "off"})
    setup.save_settings(watch, {"probe": True}, {"B": "2"})
    saved = Watch.objects.get()
    assert (saved.suite_modes, saved.variables) == ({"e2e": "off"}, {"A": "1", "B": "2"})


def test_a_memory_that_was_reworded_meanwhile_is_not_overwritten(client, owner, watch):
    memory = remember(watch, "convention", "Prices are cents")
    client.force_login(owner)
    (form,) = client.get(f"/watches/{watch.pk}/memory/").context["entries"]
    watch.memories.update(text="Prices are whole cents")
    url = f"/watches/{watch.pk}/memory/{memory.pk}/"
    assert client.post(url, as_a_browser_sends(form)).status_code == 302
    page = client.post(url, as_a_browser_sends(form, text="Prices are pence")).text
    assert f"{CONFLICT} changed to “Prices are whole cents”" in page
    assert "Prices are pence" in page
    assert watch.memories.values_list("text", "author").get() == ("Prices are whole cents", None)
