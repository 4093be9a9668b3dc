import json

import pytest

from reviews.engine.schema import QaReview

SKIPPED = "import pytest\n\n\n@pytest.mark.skip\ndef test_total():\n    assert total() == 3\n"
RUNNING = SKIPPED.replace("@pytest.mark.skip\n", "")


@pytest.fixture
def shop(repo):
    repo.commit({"shop/cart.py": "def total():\n    return 3\n", "tests/test_cart.py": RUNNING})
    return repo


def test_with_no_arguments_it_reviews_the_working_tree(shop, localdost):
    shop.write({"shop/tax.py": "RATE = 2\n"})
    done = localdost("review", "--format", "json", cwd=shop.path / "tests")
    review = QaReview.model_validate_json(done.stdout)

    assert (done.returncode, review.stats.files, review.verdict.state) == (0, 1, "not_tested")
    assert "No model read" in review.summary
    assert {"impactAreas", "whatToTest", "testsAtRisk", "releaseNotesImpact"} <= json.loads(
        done.stdout
    ).keys()


@pytest.mark.parametrize("output", ["text", "markdown"])
def test_a_harmless_change_gets_one_line(shop, localdost, output):
    shop.write({"shop/cart.py": "# The sum of all lines.\ndef total():\n    return (3)\n"})
    done = localdost("review", "--format", output, cwd=shop.path)

    assert (done.returncode, len(done.stdout.strip().splitlines())) == (0, 1)


@pytest.mark.parametrize(("level", "status"), [("LOW", 1), ("critical", 0)])
def test_fail_on_sets_the_exit_status(shop, localdost, level, status):
    shop.write({"tests/test_cart.py": SKIPPED})
    done = localdost("review", "--fail-on", level, cwd=shop.path)

    assert done.returncode == status
    assert "tests/test_cart.py:4" in done.stdout


def test_a_file_that_was_not_read_makes_it_incomplete(shop, localdost):
    shop.write({"shop/huge.py": b"x = 1\n" * 1_500_000})
    done = localdost("review", cwd=shop.path)

    assert done.returncode == 3
    assert "shop/huge.py" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["--base", "mian"], "'mian' is not a branch"),
        (["--repo", "nowhere"], "no folder at nowhere"),
        (["--config", "bad.yml"], "bad.yml line 2: unknown key 'ignor'. Did you mean 'ignore'?"),
        (["--config", "none.yml"], "none.yml cannot be read"),
        (["--coverage", "bad.yml"], "holds no coverage data"),
        (["--backend", "gpt"], "no backend named 'gpt'"),
    ],
)
def test_bad_input_gets_one_line(shop, localdost, arguments, named):
    shop.write({"bad.yml": "areas: []\nignor: [a]\n"})
    done = localdost("review", *arguments, cwd=shop.path)

    assert (done.returncode, done.stdout) == (2, "")
    assert named in done.stderr.splitlines()[-1]
    assert "Traceback" not in done.stderr


def test_text_from_the_repository_cannot_steer_the_terminal(shop, localdost):
    shop.write({"shop/\x1b[31m[red]pay.py": "def price(amount):\n    return round(amount * 1.2)\n"})
    shown = localdost("review", cwd=shop.path).stdout

    assert "[red]pay" in shown
    assert "\x1b" not in shown


def test_coverage_reaches_the_review(shop, localdost, tmp_path):
    shop.write({"shop/cart.py": "def total():\n    return 4\n"})
    (tmp_path / "lcov.info").write_text("SF:shop/cart.py\nDA:1,1\nDA:2,0\n")
    done = localdost("review", "--coverage", tmp_path / "lcov.info", "--format", "json", cwd=shop.path)
    review = json.loads(done.stdout)

    assert review["lineCoverage"]["files"][0]["missed"] == [2]
    assert "uncovered_lines" in {signal["kind"] for signal in review["signals"]}
