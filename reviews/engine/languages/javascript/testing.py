"""Jest, Vitest, Mocha, node:test, Playwright and Cypress."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from reviews.engine.languages.testing.support import SkeletonWriter, TestSupport

if TYPE_CHECKING:
    from tree_sitter import Node

    from reviews.engine.languages.testing.records import TestPatterns


class JavaScriptTests(TestSupport):
    frameworks = (
        ("playwright", ("playwright", "page.goto(", "page.getBy", "page.locator(")),
        ("cypress", ("cy.get", "cy.find", "cy.visit(", "cy.contains(", "cy.request(", "Cypress.")),
        ("testing-library", ("@testing-library/", "screen.getBy", "screen.findBy")),
        ("vitest", ("vitest", " vi.")),
        ("jest", ("",)),
    )
    title_pattern = (
        r"""\n[ \t]*(?:it|test|specify)(?:\.(?:only|skip|fixme|concurrent|serial))?"""
        r"""\(\s*(["'`])(?P<name>(?:\\.|(?!\1).)*+)\1"""
    )
    literal_pattern = (
        rb"""//.*|/\*[\s\S]*?(?:\*/|\Z)|("(?<!\\")(?:[^"\\\n]++|\\[\s\S])*+"|'(?<![\w\\]')(?:[^'\\\n]++|\\[\s\S])*+'"""
        rb"""|`(?:[^`\\]++|\\[\s\S])*+`?"""
        rb"""|/(?<=[\s(\[,:=]/)(?!>|\s[^/\n]{0,80}["'`])(?:[^/\\\n\[]++|\\.|\[[^\]\n]{0,80}\]|\[)++/)"""
    )
    config_name = (
        r"(?:jest|vitest|vite|playwright)(?:[.-][\w.-]*)?\.(?:config|workspace)\.[\w.]+|jest[\w.-]*\.json"
        r"|package\.json"
    )
    default_name = r"\.(?:test|spec)\.[cm]?[jt]sx?$"
    tests_stand_beside_code = True

    def is_spec(self, has_spec_name: bool, has_tests: bool, in_spec_folder: bool) -> bool:
        return has_spec_name or (has_tests and in_spec_folder)

    def read_config(self, name: str, text: str) -> "list[TestPatterns]":
        from reviews.engine.languages.javascript.runner_configs import read_config

        return read_config(name, text)

    def with_optional_imports(self, path: str, code: str, is_removed: Callable[[str], bool]) -> str:
        from reviews.engine.languages.syntax import field_text, text_of
        from reviews.engine.languages.testing.rewrite import replace_statements

        def blanked(node: "Node") -> list[str]:
            is_gone = node.type == "import_statement" and is_removed(field_text(node, "source").strip("\"'"))
            return [""] * (text_of(node).count("\n") + 1) if is_gone else []

        return replace_statements(path, code, blanked)

    def skeleton_writer(self) -> SkeletonWriter:
        from reviews.engine.languages.javascript import skeleton

        return skeleton
