import ast
import keyword

from hypothesis import given
from hypothesis import strategies as st

from reviews.engine.languages.registry import support_for
from reviews.engine.schema import TITLE_JOIN
from reviews.engine.silenced.sources import read_tests, source_of
from reviews.engine.weakening import checks_less

NAMES = st.from_regex(r"[a-z][a-z_]{0,6}", fullmatch=True).filter(lambda name: not keyword.iskeyword(name))
TITLES = st.text("ab ()[]'\"\\é", min_size=1, max_size=8)


def with_optional_imports(path, code):
    return support_for(path).with_optional_imports(path, code, lambda module: module == "it")


@given(st.lists(TITLES, min_size=1, max_size=4))
def test_a_script_test_is_found_under_the_title_that_its_runner_gives(titles):
    *groups, own = ['"' + title.replace("\\", "\\\\").replace('"', '\\"') + '"' for title in titles]
    code = "".join(f"describe({group}, () => {{\n" for group in groups)
    code += f"it({own}, () => expect(a).toBe(1));\n" + "});\n" * len(groups)
    found = source_of(read_tests("a.test.js", code), TITLE_JOIN.join(titles))
    assert (found.test.line, found.test.body) == (len(titles), "() => expect(a).toBe(1)")


@given(
    st.lists(NAMES, min_size=1, max_size=4, unique=True), st.sampled_from([", ", ",\n    "]), st.booleans()
)
def test_a_missing_name_fails_no_import_of_the_others(names, between, has_comment):
    wanted = between.join(["sep", *(f"absent_{name}" for name in names), "getcwd as where"])
    code = f"from os import ({wanted}){'  # why' * has_comment}\nimport absent_module, json\n"
    defined = {}
    exec(compile(ast.parse(with_optional_imports("test_a.py", code)), "test_a.py", "exec"), defined)
    assert defined.keys() - {"__builtins__"} == {"sep", "where", "json"}


@given(st.integers(0, 999), st.integers(0, 999))
def test_another_expected_value_is_no_weakening_and_a_lost_assertion_is(before, after):
    test = "def test_a():\n    assert ready()\n    assert total() == {}\n"
    assert not checks_less("test_a.py", test.format(before), test.format(after))
    assert checks_less("test_a.py", test.format(before), "def test_a():\n    assert ready()\n")


@given(
    st.sampled_from(["test_a.py", "a.test.ts"]), st.text("def test_(it'\"`):\n =>{}import,from#", max_size=80)
)
def test_any_text_can_be_read(path, code):
    assert all(source.test.text in code + "\n" for source in read_tests(path, code).values())
    assert not checks_less(path, code, code)
    assert isinstance(with_optional_imports(path, code), str)
