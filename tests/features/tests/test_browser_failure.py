import pytest

from reviews.features.runs.evidence import assessed
from tests.support.runner import project
from watches.models import Watch

SPEC = """
    import { test, expect } from "@playwright/test";
    test("has its title", async ({ page }) => {
      await page.setContent(`<h1>${require("../title.js")}</h1>`);
      expect(await page.locator("h1").innerText()).toBe("Shop");
    });
"""


@pytest.mark.slow
def test_a_browser_failure_keeps_its_screenshot_and_trace(repo, push, work, client, tester, program, home):
    for name in ("bwrap", "npm", "chromium"):
        program(name)
    Watch.objects.update(trusted=False)
    files = {"playwright.config.ts": "export default {};", "e2e/home.spec.ts": SPEC}
    repo.commit(project("e2e") | files | {"title.js": "module.exports = 'Shop';"})
    Watch.objects.update(on_post_merge=False)
    run = push({"title.js": "module.exports = 'Store';"})
    work()
    work("tests")

    (case,) = (case for case in assessed(run).test_run.cases if case.cause == "change")
    client.force_login(tester)
    page = client.get(run.get_absolute_url()).text
    addresses = {file.kind: f"/runs/{run.pk}/artifacts/{file.name}" for file in case.artifacts}
    assert all(address in page for address in addresses.values())
    assert client.get(addresses["screenshot"]).getvalue().startswith(b"\x89PNG")
    assert client.get(addresses["trace"]).getvalue().startswith(b"PK")
    assert not list(home.glob("artifacts-in-progress/*"))
