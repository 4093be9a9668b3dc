"""The items that a change gives with no model, and what a model may do with them."""

import re

import pytest

from reviews.engine.evidence import Measured
from reviews.engine.overlay import lay_over
from reviews.engine.schema import FileLineCoverage, LineCoverage
from tests.support.reviews import review_of
from tests.support.scripted_model import ScriptedModel, finds, read_by

URLS = """
from django.urls import path
from shop import views
urlpatterns = [path("settings/", views.settings), path("orders/<int:order>/", views.order)]
"""
VIEWS = """
from shop.forms import SettingsForm


@login_required
def settings(request):
    return render(request, "settings.html", {"form": SettingsForm()})


@login_required
def order(request, order):
    total = 1
    return render(request, "order.html", {"total": total})
"""
FORMS = """
class SettingsForm(forms.Form):
    nickname = forms.CharField(label="Your nickname", max_length=20)

    def clean_nickname(self):
        return self.value
"""
PAGE = """
<html><h1>Settings</h1>
<form method="post">
  <h2>Email Reports</h2>
  <label><input type="radio" name="reports" value="weekly"> Weekly</label>
  <button>Save changes</button>
</form>
"""
SHOP = {
    "shop/urls.py": URLS,
    "shop/views.py": VIEWS,
    "shop/forms.py": FORMS,
    "shop/templates/settings.html": PAGE,
    "shop/templates/order.html": "<html><h1>Order</h1>\n",
}
DAILY = '  <label><input type="radio" name="reports" value="daily"> {% trans "Daily" %}</label>\n'
TAKEN = '        if taken(self):\n            raise ValidationError("That name is already taken.")\n'
STAFF_ONLY = VIEWS.replace("@login_required\ndef order", "@login_required\n@staff_member_required\ndef order")


def by_hand(review):
    items = [item for item in review.what_to_test if not item.existing_test]
    for item in items:
        words = " ".join([item.scenario, *item.steps, item.expected])
        assert not re.search(r"`|\w_\w|\.(?:py|html|tsx)\b", words)
    return items


def test_an_option_a_message_and_a_limit_in_the_words_on_the_screen(repo):
    base = repo.commit(SHOP)
    repo.commit({"shop/templates/settings.html": PAGE.replace("  <button", DAILY + "  <button")}, "WIP")
    forms = FORMS.replace("20", "30").replace("        return", TAKEN + "        return")
    head = repo.commit({"shop/forms.py": forms}, "feat(shop): add daily reports (#12)")
    review = review_of(repo.between(base, head))
    option, message, limit = by_hand(review)
    assert (option.scenario, option.where, option.who) == (
        'Check the change "add daily reports"',
        "/settings/",
        "a signed-in user",
    )
    assert option.steps[1:] == [
        'Choose "Daily" under "Email Reports".',
        'Press "Save changes".',
        "Reload the page.",
    ]
    assert option.expected.startswith('"Daily" is still chosen.')
    assert "settings.html:5" in option.why
    assert "enter a value that is already in use" in message.steps[-1]
    assert '"That name is already taken."' in message.expected
    assert limit.scenario == 'Try "Your nickname" with 30 characters, then with 31'
    assert review.release_notes_impact.user_visible

    later = repo.commit({"shop/forms.py": "import os\n" + forms}, "Add an import")
    assert [item.key for item in by_hand(review_of(repo.between(base, later)))] == [
        option.key,
        message.key,
        limit.key,
    ]


SETTINGS = "shop/templates/settings.html"


def test_a_title_is_tried_at_the_words_above_the_edit_and_under_its_condition(repo):
    key = "<h2>API <button>Help</button></h2>\n<p>Your key</p>\n"
    key += "{%% if shop.keys %%}\n<i>{{ %s }}</i>\n{%% endif %%}\n"
    before, after = SHOP | {SETTINGS: PAGE + key % "key"}, {SETTINGS: PAGE + key % "key|mask"}
    [item] = by_hand(review_of(repo.change(before, after, title="Mask all but four characters")))
    assert item.steps == [
        "Use a case where there are shop keys.",
        'Open /settings/ ("Settings").',
        'Find "Your key" under "API".',
        "Try what the author describes.",
    ]
    assert '"Mask all but four characters"' in item.expected


def test_a_sort_is_not_applied_with_the_button_of_another_form(repo):
    forms = '<form><label for="s">Sort by</label><select id="s">\n%s</select></form>\n'
    forms += "<form><button>Remove</button></form>"
    before, after = (
        SHOP | {SETTINGS: PAGE + forms % ""},
        {SETTINGS: PAGE + forms % "<option>Price</option>\n"},
    )
    [item] = by_hand(review_of(repo.change(before, after)))
    assert item.steps[-1] == 'Choose "Price" under "Sort by".'


def test_a_mail_is_named_with_what_sends_it(repo):
    files = {
        "shop/templates/emails/receipt-subject.txt": "Your order {{ number }}",
        "shop/templates/emails/receipt-body.txt": "{{ total }}\n",
        "shop/emails.py": 'def receipt(to):\n    send("receipt", to)\n',
        "shop/management/commands/bill.py": "from shop import emails\ndef run():\n    emails.receipt(1)\n",
    }
    after = {"shop/templates/emails/receipt-body.txt": "{{ total|round }}\n"}
    [item] = by_hand(review_of(repo.change(SHOP | files, after, title="Round the total")))
    assert (item.where, '"bill"' in item.steps[0]) == ('the "receipt" mail', True)
    assert item.steps[1].endswith('plain text version, with the subject "Your order …".')


def test_a_query_that_keeps_its_filter_by_owner_is_no_access_change(repo):
    old = VIEWS.replace("total = 1", "total = Order.objects.filter(owner=request.user, pk=order)")
    new = old.replace("(owner=request.user, pk=order)", "(\n        owner=request.user, number=order\n    )")
    review = review_of(repo.change(SHOP | {"shop/views.py": old}, {"shop/views.py": new}))
    assert "must" not in [item.priority for item in by_hand(review)]


def test_a_button_that_asks_first_is_confirmed_and_cancelled(repo):
    page = "export default function Page() {\n  return <main>\n    <h1>Notes</h1>\n%s  </main>\n}\n"
    dialog = """\
      <Dialog>
        <DialogTrigger><Button>{t("notes.reset")}</Button></DialogTrigger>
        <DialogContent><Button>Cancel</Button><Button>Yes, reset</Button></DialogContent>
      </Dialog>
"""
    before = {
        "package.json": '{"dependencies": {"next": "15"}}',
        "locales/en.json": '{"notes": {"reset": "Reset to defaults"}}',
        "app/notes/page.tsx": page % "",
    }
    confirm, cancel = by_hand(review_of(repo.change(before, {"app/notes/page.tsx": page % dialog})))
    assert confirm.steps[-3:] == [
        'Press "Reset to defaults".',
        'Confirm with "Yes, reset".',
        "Reload the page.",
    ]
    assert (confirm.where, "back to their defaults" in confirm.expected) == ("/notes", True)
    assert ('Press "Cancel".' in cancel.steps, "nothing has changed" in cancel.expected) == (True, True)


def test_a_new_method_has_the_status_that_its_test_expects(repo):
    app = 'const app = require("express")()\napp.get("/api/tags/:id", show)\n'
    test = 'it("deletes a tag", async () => {\n  await request(app).delete("/api/tags/1").expect(204)\n})\n'
    after = {"app.js": app + 'app.delete("/api/tags/:id", erase)\n', "app.test.js": test}
    first = by_hand(review_of(repo.change({"app.js": app}, after, title="Support deleting tags")))[0]
    assert first.where == "DELETE /api/tags/<tag>"
    assert first.expected.startswith("It answers 204, and it is gone")


def test_a_new_access_check_is_one_must_that_a_model_cannot_drop_or_lower(repo):
    change = repo.change(SHOP, {"shop/views.py": STAFF_ONLY})
    [must] = by_hand(review_of(change))
    assert (must.priority, must.where) == ("must", "/orders/<order>/")
    people = ("As an admin", "Signed out", "another user", "not an admin")
    assert all(who in step for who, step in zip(people, must.steps, strict=True))

    silent = ScriptedModel(finds())
    assert [(item.key, item.priority) for item in read_by(change, silent).what_to_test] == [
        (must.key, "must")
    ]
    assert f"{must.key} [must] {must.scenario} | where: /orders/<order>/" in silent.prompts[0]
    better = {
        "scenario": "Open an order as a customer",
        "type": "manual",
        "priority": "could",
        "sameAs": must.key,
    }
    better |= {"where": "https://elsewhere.example/", "who": "a customer", "why": "order is for staff now"}
    [item] = read_by(change, ScriptedModel(finds(whatToTest=[better]))).what_to_test
    assert (item.key, item.priority, item.where, item.who) == (must.key, "must", must.where, "a customer")


def test_code_beside_an_access_check_gets_an_item_only_once_no_test_ran_it(repo):
    views = VIEWS.replace("    total = 1\n", "    total = 1\n    if order.weight > 30:\n        total = 2\n")
    review = review_of(repo.change(SHOP, {"shop/views.py": views}, title="Fix lint"))
    assert (review.what_to_test, "nothing concrete to try by hand" in review.summary) == ([], True)

    def after(missed):
        files = [FileLineCoverage(file="shop/views.py", missed=[missed])]
        coverage = LineCoverage(measured_at="head", reports=[], files=files)
        evidence = [Measured(coverage=coverage)]
        once = lay_over(review, evidence).what_to_test
        assert lay_over(lay_over(review, evidence), evidence).what_to_test == once
        return [(item.steps[0], item.where, item.priority) for item in once]

    assert after(13) == [("Use a case where the order weight is more than 30.", "/orders/<order>/", "should")]
    assert after(14) == []


MODEL = "class Order(models.Model):\n    note = models.CharField(max_length=9)\n"
FIRST = {"shop/migrations/0001_initial.py": "operations = []\n"}
COLUMN = "    gift = models.BooleanField(default=False)\n"
PRISMA = "model Order {\n  id Int @id\n%s}\n"


@pytest.mark.parametrize(
    ("before", "after", "severities"),
    [
        ({"shop/models.py": MODEL, **FIRST}, {"shop/models.py": MODEL + COLUMN}, ["high"]),
        (
            {"shop/models.py": MODEL, **FIRST},
            {"shop/models.py": MODEL.replace("9", "9, help_text='Short'")},
            [],
        ),
        ({"shop/models.py": MODEL}, {"shop/models.py": MODEL + COLUMN}, []),
        (
            {"db/schema.prisma": PRISMA % "", "db/migrations/1/migration.sql": "SELECT 1;\n"},
            {"db/schema.prisma": PRISMA % "  gift Boolean?\n"},
            ["high"],
        ),
    ],
    ids=["django", "not stored", "no migrations kept", "prisma"],
)
def test_a_column_that_changed_with_no_migration(repo, before, after, severities):
    review = review_of(repo.change(before, after))
    assert [risk.severity for risk in review.risks] == severities
    assert all(risk.title == "`Order.gift` changed with no migration" for risk in review.risks)


def test_a_migration_gives_a_check_on_existing_data(repo):
    step = "operations = [migrations.AddField(model_name='order', name='gift', field=F(default=False))]\n"
    after = {"shop/models.py": MODEL + COLUMN, "shop/migrations/0002_gift.py": step}
    review = review_of(repo.change({"shop/models.py": MODEL, **FIRST}, after))
    assert not review.risks
    assert [item.scenario for item in by_hand(review)] == ["Check existing orders after the upgrade"]
