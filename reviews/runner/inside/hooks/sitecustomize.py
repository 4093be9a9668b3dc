"""Python imports this at start-up, which reaches Django's runner and the recorder under any command."""

import _imp
import os
import sys
from importlib.machinery import PathFinder, SourceFileLoader

HERE = os.path.dirname(os.path.abspath(__file__))
RECORDER = (
    "traces",
    "lines",
    "reads",
    "templates",
    "children",
    "captures",
    "clients",
    "playwright",
    "recorder",
)


def _start_recorder() -> None:
    known = set(sys.modules)
    for name in (f"localdost_{part}" for part in RECORDER):
        module = sys.modules[name] = type(sys)(name)
        with open(f"{HERE}/{name}.py", "rb") as file:
            code = SourceFileLoader(name, file.name).source_to_code(file.read(), file.name)
        # Coverage tools and warnings pass over code with such a file name.
        _imp._fix_co_filename(code, f"<importlib._bootstrap {name}>")  # type: ignore[attr-defined]
        exec(code, vars(module))
    module.start(HERE)
    # A test may start a process to see what an import loads.
    if module.recorder.owner[0] and not module.IS_CAPTURING:
        for name in sys.modules.keys() - known - set(sys.builtin_module_names):
            if not name.startswith(("_", "localdost_")):
                del sys.modules[name]


def _run_the_one_this_hides() -> None:
    paths = [*map(os.path.abspath, sys.path)]
    spec = PathFinder.find_spec(__name__, paths[paths.index(HERE) + 1 :] if HERE in paths else [])
    if spec and spec.loader:
        from importlib.util import module_from_spec

        sys.modules[__name__] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules[__name__])


if os.environ.get("LOCALDOST_CACHES") and sys.version_info >= (3, 8) and sys.implementation.name == "cpython":
    import localdost_bytecode  # type: ignore[import-not-found]

    localdost_bytecode.install()
if (
    os.path.exists(os.environ.get("LOCALDOST_TRACES", "/dev/null") + "/settings.json")
    and sys.version_info >= (3, 8)
    and "localdost_traces" not in sys.modules
):
    _start_recorder()
if os.environ.get("LOCALDOST_FRAMEWORK") == "django":
    from localdost_unittest import install  # type: ignore[import-not-found]

    install()
_run_the_one_this_hides()
