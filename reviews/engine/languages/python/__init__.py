import posixpath
import re
from typing import TYPE_CHECKING

from reviews.engine.languages.language import Language
from reviews.engine.languages.python.suite_files import SUITE_FILES
from reviews.engine.languages.python.testing import PythonTests
from reviews.engine.languages.routing.project import RouteFinder

if TYPE_CHECKING:
    from reviews.engine.languages.bindings import Module
    from reviews.engine.languages.outline import Outliner
    from reviews.engine.languages.program import Program
    from reviews.engine.languages.resolver import Resolver

COMPUTED_NAMES = r"\b(?:globals|locals|vars)\(\)|\bexec\(|\bsys\.modules\b"


class Python(Language):
    name = "python"
    endings = (".py", ".pyi")
    tests = PythonTests()
    test_endings = (".py",)
    spec_name = r"(?:^|/)(?:(?:e2e_)?tests?(?:_[^/]*)?|[^/]*_tests?)\.py$"
    # Not run_tests.py, which is as likely a part of the product.
    test_code_name = r"(?:^|/)(?:(?:e2e_)?test_[^/]*|tests?|conftest|[^/]*_test)\.py$"
    index_name = "__init__"
    has_dotted_modules = True
    has_keyword_arguments = True
    route_table = "urls.py"
    method_keyword = "def"
    loads_by_name = True
    exports_imports = True
    project_files = ("pyproject.toml", "setup.py", "manage.py")
    suite_files = SUITE_FILES

    def resolver(self) -> "type[Resolver]":
        from reviews.engine.languages.python.resolve import PythonResolver

        return PythonResolver

    def grammar(self, path: str) -> str:
        return "python"

    def program_class(self) -> "type[Program]":
        from reviews.engine.languages.python.program import PythonProgram

        return PythonProgram

    def route_finders(self) -> list[RouteFinder]:
        from reviews.engine.languages.python.routes import decorators, django

        return [django.find, decorators.find_fastapi, decorators.find_flask]

    def load_grammar(self, grammar: str) -> object:
        import tree_sitter_python

        return tree_sitter_python.language()

    def complete_module(self, path: str, text: str, module: "Module") -> "Module":
        from reviews.engine.languages.definitions import read_definitions

        computes_names = "__getattr__" in module.exports or bool(re.search(COMPUTED_NAMES, text))
        return module._replace(is_open=computes_names or bool(read_definitions(path, text).has_error))

    def path_of_module(self, importer: str, specifier: str) -> str:
        name = specifier.lstrip(".")
        up = [".."] * (len(specifier) - len(name))
        path = name.replace(".", "/")
        return posixpath.normpath(posixpath.join(importer, *up, path)) if up else path

    def outliner(self, path: str) -> "Outliner":
        from reviews.engine.languages.python.outline import outline_python

        return outline_python
