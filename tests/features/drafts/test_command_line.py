import json
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviews.render.patch import patch_of
from tests.support.drafts import CATCHING, NO_GUARD, PATH, SHOP, borrow_environment, wrote
from tests.support.repos import Repo


def apply(repo, patch):
    subprocess.run(["git", "apply", "--whitespace=nowarn"], cwd=repo.path, input=patch.encode(), check=True)


@pytest.fixture
def edited(repo):
    repo.commit(SHOP)
    repo.write(NO_GUARD)
    return repo


def test_prints_skeletons_for_the_working_tree_as_a_patch_without_django(edited, localdost, tmp_path):
    plan = tmp_path / "plan.md"
    done = localdost("draft", "--plan", plan, cwd=edited.path, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert done.returncode == 0
    assert "Not yet written: tests/test_cart_add.py" in done.stderr
    assert not [line for line in done.stderr.splitlines() if line.endswith("| django")]
    assert edited.git("status", "--short") == "M shop/cart.py"
    apply(edited, done.stdout)
    assert "from shop.cart import add" in (edited.path / "tests/test_cart_add.py").read_text()
    assert "### Preconditions" in plan.read_text()
    again = localdost("draft", "--plan", plan, cwd=edited.path)
    assert (again.returncode, "exists already" in again.stderr) == (2, True)


@pytest.mark.parametrize("path", ["lone/sums.py", "lone/sums.ts"])
def test_an_applied_skeleton_closes_no_gap_and_is_not_drafted_again(repo, localdost, path):
    repo.commit(SHOP)
    python, script = (
        "def half(n):\n    n += 1\n    return n / 2\n",
        "export function half(n) {\n  return n / 2;\n}\n",
    )
    repo.write({path: python if path.endswith(".py") else script})
    apply(repo, localdost("draft", cwd=repo.path).stdout)
    review = json.loads(localdost("review", "--format", "json", cwd=repo.path).stdout)
    assert [gap["evidence"]["file"] for gap in review["testGaps"]] == [path]
    again = localdost("draft", cwd=repo.path)
    assert (again.returncode, again.stdout, "already" in again.stderr) == (0, "", True)


def test_an_unknown_item_lists_the_known_ones(edited, localdost):
    done = localdost("draft", "--item", "t99", cwd=edited.path)
    assert (done.returncode, done.stdout) == (2, "")
    assert "It has: t1" in done.stderr


@pytest.mark.slow
def test_a_models_draft_is_run_and_a_refused_one_is_left_out(edited, localdost, backend, program):
    program("bwrap")
    borrow_environment(edited)
    backend.drafts = [wrote(CATCHING, "../test_x.py")]
    refused = localdost("draft", "--model", "other", cwd=edited.path)
    assert (refused.returncode, refused.stdout, "Refused" in refused.stderr) == (3, "", True)
    backend.drafts = [wrote(CATCHING)]
    done = localdost("draft", cwd=edited.path)
    assert (done.returncode, done.stdout) == (0, patch_of({PATH: CATCHING})), done.stderr
    assert "Catches a change in behaviour" in done.stderr


@settings(max_examples=15)
@given(
    st.lists(
        st.sampled_from(["", "-- a", "++ b/x", "diff --git a/x b/x", "\\ No", "é\u2028", " "]), min_size=1
    ),
    st.sampled_from(["tests/test_a.py", "e2e/a b.spec.ts", "tests/[é].test.ts"]),
)
def test_git_applies_any_patch_to_the_same_text(tmp_path_factory, lines, path):
    repo, code = Repo(tmp_path_factory.mktemp("apply")), "\n".join(lines) + "\n"
    apply(repo, patch_of({path: code}))
    assert (repo.path / path).read_bytes() == code.encode()
