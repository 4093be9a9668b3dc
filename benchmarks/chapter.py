"""Times the opening of a Guide's chapter, in a small change and in changes of 10,000 lines.

    .venv/bin/python -m benchmarks.chapter

It starts a real server with a data folder of its own, and opens each first chapter in turn in Chromium at a
phone's size. A time runs from the start of the navigation until the page has loaded and painted.
"""

import os
import shutil
import statistics
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from tests.support.browser import PASSWORD, PHONE, Server, open_page
from tests.support.repos import Repo

ROUNDS = 21
WARM_ROUNDS = 4
# Files, and changed lines in each.
SHAPES = {"small": (1, 4), "100 files": (100, 100), "10 files": (10, 1000), "1 file": (1, 10_000)}
TIMES = """() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(() => {
  const [visit] = performance.getEntriesByType("navigation");
  const painted = performance.getEntriesByName("first-contentful-paint")[0]?.startTime ?? performance.now();
  resolve([visit.responseEnd - visit.requestStart, Math.max(painted, visit.loadEventStart)]);
})))"""


def module(changed_lines: int, factor: int) -> str:
    """Each function has one line that depends on the factor: one removed and one added."""
    return "".join(
        f'def step_{n}(rows):\n    """Scales."""\n    return [row * {factor} + {n} for row in rows]\n\n\n'
        for n in range(changed_lines // 2)
    )


def prepare(folder: Path) -> dict[str, str]:
    """Reviews each shape and writes its Guide. Returns the address of each first chapter."""
    import django
    from django.core.management import call_command

    django.setup()
    call_command("migrate", verbosity=0)
    from localdost.accounts.models import Role, User
    from reviews.features.walkthroughs import jobs
    from reviews.features.watches.service import add_watch, review_range
    from reviews.jobs.kinds import WALKTHROUGH
    from reviews.jobs.working import work_now
    from reviews.tasks import review as review_run

    owner, urls = User.objects.create_user("owner", PASSWORD, Role.OWNER), {}
    for name, (files, lines) in SHAPES.items():
        repo = Repo(folder / name)
        base, head = (
            repo.commit({f"src/steps/part_{n}.py": module(lines, factor) for n in range(files)})
            for factor in (2, 3)
        )
        watch = add_watch(str(repo.path))
        watch.run_tests = False
        watch.save()
        run = review_range(watch, base, head)
        review_run(run.pk)
        run.refresh_from_db()
        guide = jobs.start(run, owner, jobs.Order("guide", "rules"))
        work_now(WALKTHROUGH, guide.pk)
        chapter = guide.chapters.get()
        assert chapter.additions + chapter.deletions == files * lines
        urls[name] = chapter.get_absolute_url()
    return urls


def measure(page: Page, site: str, urls: dict[str, str]) -> dict[str, list[float]]:
    page.goto(site)
    page.get_by_label("Username").fill("owner")
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    page.wait_for_url(f"{site}/")
    times: dict[str, list[list[float]]] = {name: [] for name in urls}
    for _ in range(WARM_ROUNDS + ROUNDS):
        for name, url in urls.items():
            page.goto(f"{site}/watches/")  # so that no time includes leaving a long page
            page.goto(site + url)
            times[name].append(page.evaluate(TIMES))
            page.wait_for_load_state("networkidle")
    return {
        name: [*map(statistics.median, zip(*each[WARM_ROUNDS:], strict=True))] for name, each in times.items()
    }


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder, "home")
        os.environ.update(LOCALDOST_HOME=str(home), DJANGO_SETTINGS_MODULE="localdost.settings")
        for name in ("DATABASE_URL", "REDIS_URL", "LOCALDOST_LLM", "LOCALDOST_URL"):
            os.environ.pop(name, None)
        urls = prepare(Path(folder))
        server = Server(home).wait_until_up()
        try:
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                medians = measure(open_page(browser, **PHONE), server.url, urls)
        finally:
            server.stop()
    print(f"{'change':<10} {'server':>15} {'on screen':>15}")
    for name, times in medians.items():
        cells = (
            f"{ms:6.0f} ms {ms / small:4.2f}x" for ms, small in zip(times, medians["small"], strict=True)
        )
        print(f"{name:<10}", *cells)


if __name__ == "__main__":
    main()
