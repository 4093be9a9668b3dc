"""Guesses how a project starts its app. A library has none."""

import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from pydantic import ValidationError

from reviews.engine.change import Snapshot
from reviews.engine.config.app import App
from reviews.engine.config.file import ReviewConfig
from reviews.engine.config.suites import Suite
from reviews.engine.errors import InputError
from reviews.engine.index.classes import is_fixture, is_test_code
from reviews.engine.pages.web_server import find_app
from reviews.runner.dependencies.python import PROJECT_FILES
from reviews.runner.manifests import folders_up, join, read_manifest, table
from reviews.runner.runtimes import LANGUAGE_OF_FRAMEWORK
from reviews.runner.sample_env import env_samples
from reviews.runner.toolchain import Language

WEB_SERVER = "Playwright's webServer"
MAX_DEPTH = 3
MAX_FILES = 50  # of each kind
NOT_THE_PRODUCT = re.compile(
    r"(?:^|/)(?:\.[^/]*|docs?(?:_src)?|examples?\w*|demos?\w*|samples?|playgrounds?|sandbox|bench\w*|website"
    r"|test\w*|\w*templates?|node_modules)/"
)
PYTHON_ENTRY = r"(?:main|app|application|server|api|web|run|wsgi|asgi|factory|__init__)\.py"
PYTHON_SERVERS = {
    "FastAPI": "python -m uvicorn {module}:{name}{factory} --port $PORT",
    "Flask": "python -m flask --app {module}:{name} run --port $PORT",
}
# These ignore $PORT, and take --port.
TAKES_A_PORT = r"\b(?:vite(?! build)|astro (?:dev|preview)|ng serve|react-router dev|webpack serve)(?![\w-])"
READS_THE_PORT = (
    r"\b(?:next|nuxt|nuxi|remix-serve|react-router-serve|react-scripts start|nest start)(?![\w-])"
)
NODE_SERVERS = ("express", "fastify", "koa", "hono", "@hapi/hapi", "@nestjs/core", "next", "nuxt")
# A file in the app's folder, and the command that it calls for.
MIGRATIONS: dict[Language, dict[str, str]] = {
    "Python": {"alembic.ini": "python -m alembic upgrade head"},
    "Node": {"prisma/migrations/migration_lock.toml": "npx prisma migrate deploy"},
}
MIGRATES = r"migrat|alembic|prestart|db[: ](?:push|deploy|reset|setup)"


class ProposedApp(NamedTuple):
    app: App
    source: str


class Start(NamedTuple):
    source: str
    language: Language
    folder: str
    command: str
    build: str = ""
    seed: str = ""


def propose_apps(snapshot: Snapshot, suites: Sequence[Suite]) -> Iterator[ProposedApp]:
    """The likeliest first."""
    with suppress(InputError, ValidationError):
        app = find_app(ReviewConfig(), snapshot)
        suite = next((s for s in suites if s.framework == "playwright" and s.folder == app.folder), None)
        shared = _shared_with(suite, snapshot)
        merged = {
            "env": shared.get("env", {}) | app.env,
            "services": [*shared.get("services", ()), *app.services],
        }
        yield ProposedApp(
            App.model_validate(app.model_dump(exclude_defaults=True) | shared | merged), WEB_SERVER
        )
    for finder in (_django, _procfile, _python_servers, _scripts):
        for start in finder(snapshot):
            with suppress(ValidationError):
                yield ProposedApp(_app(start, snapshot, suites), start.source)


def _app(start: Start, snapshot: Snapshot, suites: Sequence[Suite]) -> App:
    around = [
        suite
        for suite in suites
        if LANGUAGE_OF_FRAMEWORK.get(suite.framework or "") == start.language and suite.folder == start.folder
    ]
    suite = max(around, key=lambda each: len([*each.services, *each.prepare, *each.build]), default=None)
    fields: dict[str, Any] = {"build": [], "seed": []} | _shared_with(suite, snapshot)
    if start.build and not any(re.search(r"\bbuild$", step) for step in fields["build"]):
        fields["build"].append(start.build)
    usual = (
        line
        for path, line in MIGRATIONS[start.language].items()
        if join(start.folder, path) in snapshot.files
    )
    if (seed := start.seed or next(usual, "")) and not any(re.search(MIGRATES, s) for s in fields["seed"]):
        fields["seed"].append(seed)
    return App(command=start.command, folder=start.folder, **fields)


def _shared_with(suite: Suite | None, snapshot: Snapshot) -> dict[str, Any]:
    """With the suite's own install, nothing is installed twice."""
    if not suite:
        return {}
    copies = [
        shlex.join(["cp", *(posixpath.relpath(f"/{path}", f"/{suite.folder}") for path in (sample, target))])
        for target, sample in env_samples(snapshot, suite).items()
    ]
    shared = {name: getattr(suite, name) for name in ("runtimes", "requirements", "setup", "env", "services")}
    return shared | {"build": [*copies, *suite.build], "seed": [*suite.prepare]}


def _files(snapshot: Snapshot, name: str) -> dict[str, str]:
    paths = [
        path
        for path in snapshot.files
        if path.count("/") <= MAX_DEPTH
        and re.fullmatch(name, posixpath.basename(path))
        and not (NOT_THE_PRODUCT.search(path) or is_test_code(path) or is_fixture(path))
    ]
    paths = sorted(paths, key=lambda path: (path.count("/"), path.endswith("__init__.py"), path))[:MAX_FILES]
    texts = snapshot.texts(paths)
    return {path: texts[path] for path in paths if path in texts}


def _django(snapshot: Snapshot) -> Iterator[Start]:
    for path, text in _files(snapshot, r"manage\.py").items():
        # A reusable app has a manage.py too, for the settings of its tests.
        if "django" in text.lower() and not re.search(r"""["'](?:test|example|demo)\w*\.""", text):
            command, seed = (
                "python manage.py runserver $PORT --noreload",
                "python manage.py migrate --noinput",
            )
            yield Start(path, "Python", posixpath.dirname(path), command, seed=seed)


def _procfile(snapshot: Snapshot) -> Iterator[Start]:
    for path, text in _files(snapshot, "Procfile").items():
        lines = {name: line.strip() for name, line in re.findall(r"(?m)^(web|release):(.*)", text)}
        if web := lines.get("web"):
            language: Language = "Node" if re.search(r"\b(?:node|npm|npx|pnpm|yarn)\b", web) else "Python"
            yield Start(path, language, posixpath.dirname(path), web, seed=lines.get("release", ""))


def _python_servers(snapshot: Snapshot) -> Iterator[Start]:
    for path, text in _files(snapshot, PYTHON_ENTRY).items():
        for kind, command in PYTHON_SERVERS.items():
            made = rf"(\w+)(?:: \w+)? = (?:\w+\.)?{kind}\("
            built = re.search(rf"(?m)^{made}", text)
            factory = re.search(rf"(?m)^ +{made}", text) and re.search(
                r"(?m)^def ((?:create|make)_app)\(", text
            )
            if not (found := built or factory):
                continue
            markers = (*PROJECT_FILES, "requirements.txt")
            folders = folders_up(posixpath.dirname(path))
            folder = next((f for f in folders if any(join(f, m) in snapshot.files for m in markers)), "")
            inner = path.removeprefix(folder).lstrip("/").removeprefix("src/")
            module = inner.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
            if all(part.isidentifier() for part in module.split(".")):
                line = command.format(module=module, name=found[1], factory="" if built else " --factory")
                migrates = kind == "Flask" and join(folder, "migrations/env.py") in snapshot.files
                seed = f"python -m flask --app {module}:{found[1]} db upgrade" if migrates else ""
                yield Start(path, "Python", folder, line, seed=seed)


def _scripts(snapshot: Snapshot) -> Iterator[Start]:
    for path in _files(snapshot, r"package\.json"):
        manifest, folder = read_manifest(snapshot, path), posixpath.dirname(path)
        scripts = {name: str(script)[:1000] for name, script in table(manifest, "scripts").items()}
        if not manifest.get("private") and manifest.keys() & {"exports", "peerDependencies", "types"}:
            continue
        serves = not table(manifest, "dependencies").keys().isdisjoint(NODE_SERVERS)
        has_a_page = any(join(folder, page) in snapshot.files for page in ("index.html", "src/app.html"))
        for name in ("start", "preview", "dev"):
            script = scripts.get(name, "")
            tool = re.search(TAKES_A_PORT, script)
            if tool and tool[0] == "vite" and not (has_a_page or manifest.get("private")):
                continue  # it builds a library
            if script and (tool or serves or re.search(READS_THE_PORT, script)):
                port = " -- --port $PORT" if tool or "--port" in script else ""
                build = "npm run build" if name != "dev" and "build" in scripts else ""
                yield Start(path, "Node", folder, f"npm run {name}{port}", build)
