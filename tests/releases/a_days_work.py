"""A small team uses every feature once, through the API and the pages, with a real worker's steps."""

from django.test import Client

from localdost.accounts.models import User
from localdost.accounts.owner import create_owner
from localdost.accounts.tokens import create_token
from reviews.models import Device, Run
from reviews.signals import evidence_added
from tests.support.browser import PASSWORD
from tests.support.drafts import NO_GUARD, SHOP, borrow_environment
from tests.support.scripted_model import cited, finds, risk, rules_on
from tests.support.site import edited, site

VARIABLE = "a-made-up-password"
STOCK_TEST = """
    from types import SimpleNamespace
    import pytest
    from shop.cart import add

    def test_refuses_more_than_the_stock():
        with pytest.raises(ValueError):
            add([], SimpleNamespace(stock=1), 2)
"""
JUNIT = """<testsuite>
<testcase classname="tests.test_cart" file="tests/test_cart.py" name="test_adds"/>
</testsuite>"""
REVIEWER = finds(
    risk(cited("shop/cart.py", 2), title="The cart takes more than the stock", kind="validation"),
    whatToTest=[
        {"scenario": "Order nine of three.", "type": "manual", "priority": "must", "files": ["shop/cart.py"]}
    ],
    testGaps=[{"missing": "No test orders too many.", "type": "unit", "files": ["shop/cart.py"]}],
    summary="Removes the check of the stock.",
)


class Person:
    def __init__(self, user):
        self.token = create_token(user, "Release script")[1]
        self.client = Client(headers={"Authorization": f"Bearer {self.token}"})

    def __call__(self, method, address, /, **body):
        answer = getattr(self.client, method)(f"/api/v1/{address}", body, content_type="application/json")
        assert answer.status_code < 300, (address, answer.text)
        return answer.json() if answer.content else None


class Team:
    def __init__(self, work):
        self.work = work
        self.owner = Person(create_owner("owner", PASSWORD))
        link = self.owner("post", "invites/", role="tester")["link"]
        Client().post(link, {"username": "tester", "password": PASSWORD, "password_again": PASSWORD})
        self.tester = Person(User.objects.get(username="tester"))
        self.owner("post", "invites/", role="admin", note="For the next admin")
        Client().post("/sign-in/", {"username": "outsider", "password": "a guess"})

    def settle(self):
        for _ in range(2):
            self.work()
            self.work("tests")
        self.work()

    def add_devices(self, working, failing):
        self.tester("post", "account/devices/", address=f"{working.url}/releases", token=VARIABLE)
        browser = Client()
        browser.force_login(User.objects.get(username="owner"))
        browser.post("/account/notifications/subscribe/", failing.subscription)
        assert Device.objects.count() == 2

    def review_a_branch(self, repo, backend):
        """With a model, tests, pictures and a probe. Returns the run's address in the API."""
        repo.commit(
            SHOP | {"tests/test_cart.py": STOCK_TEST} | site({"cart": "<h1>Cart</h1>"}), "Open the shop"
        )
        watch = (
            f"watches/{self.owner('post', 'watches/', location=borrow_environment(repo), name='Shop')['id']}"
        )
        self.owner(
            "patch", f"{watch}/tests/", trusted=True, probe=True, variables={"SHOP_PASSWORD": VARIABLE}
        )
        self.owner(
            "patch", f"{watch}/settings/", mission="Sell only what is in stock.", max_daily_cost_usd=2.5
        )
        self.owner(
            "post", f"{watch}/memory/", kind="convention", text="Prices are whole cents – größer als 0."
        )
        drafter = backend._answer
        backend.server.play(
            lambda prompt: (
                drafter(prompt)
                if "You write one new" in prompt or "You are the last check" in prompt
                else (rules_on() if "Rule once on each" in prompt else REVIEWER)(prompt)
            )
        )
        repo.branch("no-limit")
        repo.commit(NO_GUARD | edited({"cart": "<h1>Basket</h1>"}), "Sell without limit")
        run = self.owner("post", f"{watch}/review/", head="no-limit")
        self.settle()
        return f"runs/{run['id']}"

    def work_through(self, run):
        tester, review = self.tester, self.tester("get", f"{run}/review/")
        key = review["whatToTest"][-1]["key"]
        tester("post", f"{run}/ticks/", key=key, result="failed", note="Sold 9 of 3.\nIt's in the log.")
        tester(
            "post",
            f"{run}/items/",
            scenario="Order on a phone",
            steps=["Open the cart"],
            expected="A refusal",
        )
        tester("post", f"{run}/items/remove/", **tester("post", f"{run}/items/", scenario="A mistake"))
        note = tester("post", f"{run}/notes/", path="shop/cart.py", line=2, text="Who checks the stock now?")
        tester("post", f"notes/{note['id']}/checklist/")
        tester("post", f"{run}/walkthroughs/", kind="tour", backend="rules")
        guide = tester("post", f"{run}/walkthroughs/", kind="guide", backend="rules")
        drafting = tester("post", f"{run}/drafts/")
        self.owner("post", f"{run}/tests/trial/", config="ignore: [docs/]\n")
        self.settle()
        tester("put", f"walkthroughs/{guide['id']}/chapters/1/", reviewed=True)
        for action in drafting["actions"]:
            self.owner("post", f"actions/{action['id']}/decide/", approve=True)
        tester("post", f"{run}/not-a-risk/", key=review["risks"][0]["key"], reason="We take back orders now.")
        self.settle()

    def push_again(self, repo):
        watch = Run.objects.get().watch_id
        self.owner("patch", f"watches/{watch}/settings/", backend="rules")
        self.owner("patch", f"watches/{watch}/tests/", compare_pages=False)
        repo.commit({"shop/cart.py": NO_GUARD["shop/cart.py"].replace("quantity))", "abs(quantity)))")})
        self.owner("post", f"watches/{watch}/review/", head="no-limit")
        self.settle()

    def use_github(self, world):
        """One pull request is checked by CI and merged. A fork's is approved, and its tests are cancelled."""
        world.connect("token", webhooks=True)
        self.owner("patch", f"watches/{world.watch.pk}/settings/", backend="rules")
        pull = world.reviewed()
        world.shop.finish_ci(pull.head, artifacts={"junit": {"junit.xml": JUNIT}})
        world.settle()
        pull.merge()
        world.settle()
        self.owner("patch", f"watches/{world.watch.pk}/tests/", run_tests=True)
        world.reviewed({"shop/cart.py": "def add(cart, product):\n    cart.append(product)\n"}, fork=True)
        self.owner("post", f"runs/{world.run.pk}/tests/approve/")
        self.owner("post", f"runs/{world.run.pk}/tests/cancel/")
        world.settle()
        self.work("tests")

    def leave_news_unsent(self):
        """As when a server stops between a change and its announcement."""

        def fail(**details):
            raise ConnectionError

        evidence_added.connect(fail)
        self.tester("post", f"runs/{Run.objects.earliest('id').pk}/items/", scenario="Order twice")
        evidence_added.disconnect(fail)
        self.settle()
