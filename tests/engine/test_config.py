import re

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from reviews.engine.config.file import ReviewConfig, load_config
from reviews.engine.config.instructions import INSTRUCTIONS_PATH, instructions, notes_on_instructions
from reviews.engine.config.reading import parse_settings
from reviews.engine.errors import InputError
from reviews.engine.globs import glob_matcher

CONFIG = "areas:\n  - name: Checkout\n    paths: [shop/**]\n    flows: Pay as a guest\nignore:\n"


def test_the_config_comes_from_the_base_however_it_was_saved(repo):
    saved = b"\xef\xbb\xbf\r\n" + CONFIG.replace("\n", "\r\n").encode()
    change = repo.change({".localdost/review.yml": saved}, {".localdost/review.yml": "ignore: ['**']\n"})
    config = load_config(change)

    assert (config.ignore, config.areas[0].flows) == ([], ["Pay as a guest"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CONFIG.replace("paths", "pahts"), "line 3: unknown key 'pahts'. Did you mean 'paths'?"),
        ("\nzzz: 1", "line 2: unknown key 'zzz'. The keys here are areas, ignore"),
        ("areas:\n  - paths: [a]\n", "line 2: the key 'name' is missing"),
        ("areas: 3", "line 1: areas should be a valid list"),
        ("ignore:\n  - *.md\n", "line 2: a value starts with *"),
        ("ignore:\n\t- a\n", "line 2: YAML does not allow a tab"),
        ("ignore: [a]\nignore: [b]\n", "line 2: the key 'ignore' stands twice"),
        ("- a\n", "line 1: the file should hold"),
        ("ignore: &a [*a]", "aliases expand too far"),
        ("ignore: !!python/object:os.system x", "line 1: could not determine a constructor"),
        ("i\0g\0", "cannot be read as YAML"),
    ],
)
def test_a_fault_is_named_with_its_line(text, message):
    with pytest.raises(InputError) as raised:
        parse_settings(ReviewConfig, text, "review.yml")

    assert message in str(raised.value)
    assert "\n" not in str(raised.value)


@pytest.mark.parametrize(
    ("patterns", "matched", "unmatched"),
    [
        (["*.md"], "docs/a.md", "a.mdx"),
        (["src/*.ts"], "src/a.ts", "src/deep/a.ts"),
        (["src/**/*.{ts,tsx}"], "src/a.tsx", "lib/src/a.ts"),
        (["./docs"], "docs/a/b.md", "web/docs/a.md"),
        (["build/"], "web/build/a.js", "build"),
        (["app/[id]/**"], "app/[id]/page.tsx", "app/i/page.tsx"),
        (["src", "!src/keep.py"], "src/a.py", "src/keep.py"),
    ],
)
def test_globs(patterns, matched, unmatched):
    assert list(map(glob_matcher(patterns), [matched, unmatched])) == [True, False]


def test_no_break_spaces_from_a_web_page_are_spaces():
    pasted = CONFIG.replace(" ", "\N{NO-BREAK SPACE}")
    assert parse_settings(ReviewConfig, pasted, "a") == parse_settings(ReviewConfig, CONFIG, "a")


def test_a_pasted_code_fence_is_named():
    with pytest.raises(InputError, match=r"line 1: .*code fence"):
        parse_settings(ReviewConfig, f"```yaml\n{CONFIG}```\n", "a")


def test_values_stay_as_they_were_typed():
    text = "suites:\n- name: 1.10\n  framework: Pytest\n  timeout: 90\n"
    text += "  env: {A: 0755, B: No, C: 12:30, D: true}\n"
    [suite] = parse_settings(ReviewConfig, text, "a").suites
    assert (suite.name, suite.framework, suite.timeout) == ("1.10", "pytest", 90)
    assert list(suite.env.values()) == ["0755", "No", "12:30", "true"]


@given(
    st.lists(st.sampled_from(["a", "b", "/a", "*", "?", "/**/a", "/**/*"]), min_size=1),
    st.text("ab/", max_size=9),
)
def test_a_glob_matches_what_a_backtracking_one_would(pieces, path):
    pattern = "a" + "".join(pieces)
    assume("**" not in pattern.replace("/**/", ""))
    plain = {"**/": "(.*/)?", "*": "[^/]*", "?": "[^/]"}
    regex = re.sub(r"\*\*/|\*|\?", lambda token: plain[token[0]], pattern) + "(/.*)?"
    assert glob_matcher([f"/{pattern}"])(f"a{path}") == bool(re.fullmatch(regex, f"a{path}"))


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_instructions_read_the_same_however_saved_and_say_when_they_are_cut(repo, ending):
    saved = ("\ufeff" + f"Cents.{ending}" * 3000).encode()
    base = repo.change({INSTRUCTIONS_PATH: saved}, {}).base_tip
    assert instructions(base) == "\n".join(["Cents."] * 3000)
    assert "first 16 KB" in notes_on_instructions(base)[0]
