"""pytest, unittest and Django's runner."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from reviews.engine.languages.testing.support import SkeletonWriter, TestSupport

if TYPE_CHECKING:
    from tree_sitter import Node

    from reviews.engine.languages.testing.records import TestPatterns


class PythonTests(TestSupport):
    frameworks = (
        ("playwright", ("playwright", "page.goto(", "page.get_by_", "page.locator(")),
        ("pytest", ("pytest",)),
        ("django", ("django", "self.client.")),
        ("unittest", ("TestCase",)),
        ("pytest", ("",)),
    )
    title_pattern = r"\n[ \t]*(?:async )?def (?P<name>test\w*)"
    literal_pattern = (
        rb"""#.*|("{3}(?:[^"\\]++|\\[\s\S]|"(?!""))*+"{0,3}|'{3}(?:[^'\\]++|\\[\s\S]|'(?!''))*+'{0,3}"""
        rb"""|"(?:[^"\\\n]++|\\[\s\S])*+"?|'(?:[^'\\\n]++|\\[\s\S])*+'?)"""
    )
    config_name = r"\.?pytest\.(?:ini|toml)|pyproject\.toml|tox\.ini|setup\.cfg"
    # Another name, such as e2e_test_cart.py, is a sign that the file is run in some other way.
    default_name = r"(?:^|/)(?:test_[^/]*|[^/]*_test)\.py$"
    fixture_file = "conftest.py"
    empty_test = "def test(): pass"

    def is_spec(self, has_spec_name: bool, has_tests: bool, in_spec_folder: bool) -> bool:
        """A module such as app/test_run.py is no test, unless it holds one or stands among them."""
        return has_spec_name and (has_tests or in_spec_folder)

    def read_config(self, name: str, text: str) -> "list[TestPatterns]":
        from reviews.engine.languages.python.runner_configs import read_pytest

        return read_pytest(text)

    def with_optional_imports(self, path: str, code: str, is_removed: Callable[[str], bool]) -> str:
        from reviews.engine.languages.syntax import field_text, text_of
        from reviews.engine.languages.testing.rewrite import replace_statements

        def guarded(node: "Node") -> list[str]:
            if node.type not in ("import_statement", "import_from_statement"):
                return []
            start = f"from {module} " if (module := field_text(node, "module_name")) else ""
            names = map(text_of, node.children_by_field_name("name"))
            return [f"try: {start}import {name}\nexcept ImportError: pass" for name in names]

        return replace_statements(path, code, guarded)

    def skeleton_writer(self) -> SkeletonWriter:
        from reviews.engine.languages.python import skeleton

        return skeleton
