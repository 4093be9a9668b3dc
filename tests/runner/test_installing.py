"""Real installers, with a package index on loopback and a Go proxy in a folder."""

import functools
import http.server
import io
import json
import subprocess
import tarfile
import threading
import zipfile

import pytest

from reviews.engine.config.suites import Suite
from reviews.repos.ranges import git_of
from reviews.runner.context import RunContext
from reviews.runner.dependencies.registries import file_hosts
from reviews.runner.errors import Stopped
from reviews.runner.options import RunOptions
from reviews.runner.prepared import PreparedSuite

pytestmark = pytest.mark.usefixtures("bwrap")

FAILING_BUILD = {
    "pyproject.toml": '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n',
    "backend.py": "raise SystemExit('db.h: No such file or directory')",
}


class Index:
    def __init__(self, folder, url):
        self.folder, self.url = folder, url

    def add(self, path, content):
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / path).write_bytes(content)

    def wheel(self, name, version):
        stem = f"{name.replace('-', '_')}-{version}"
        files = {
            f"{stem}.dist-info/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n",
            f"{stem}.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
            f"{stem}.dist-info/RECORD": "",
        }
        self.add(f"{name}/{stem}-py3-none-any.whl", zipped(files))

    def unbuildable(self, name, version):
        info = {"PKG-INFO": f"Metadata-Version: 2.2\nName: {name}\nVersion: {version}\n"}
        self.add(f"{name}/{name}-{version}.tar.gz", tarred(f"{name}-{version}", FAILING_BUILD | info))


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for path, text in files.items():
            archive.writestr(path, text)
    return data.getvalue()


def tarred(folder, files):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w:gz") as archive:
        for path, text in files.items():
            member = tarfile.TarInfo(f"{folder}/{path}")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    return data.getvalue()


@pytest.fixture
def index(tmp_path, monkeypatch):
    class Quiet(http.server.SimpleHTTPRequestHandler):
        def log_message(self, *args):
            pass

    handler = functools.partial(Quiet, directory=tmp_path / "index")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        index = Index(tmp_path / "index", f"http://127.0.0.1:{server.server_port}")
        for name in ("UV_DEFAULT_INDEX", "npm_config_registry"):
            monkeypatch.setenv(name, index.url)
        for name, version in (("tax", "1.0"), ("tax", "2.0"), ("checks", "1.0")):
            index.wheel(name, version)
        yield index
        server.shutdown()


def install(change, line="uv pip freeze", program="python", **settings):
    """What the line prints on the head, the context, and how many installs it took."""
    said = []
    context = RunContext(change, git_of(change), RunOptions("bubblewrap"), said.append)
    suite = Suite(name="a", framework="command", command=program, junit="-", **settings)
    with PreparedSuite(context, suite, "head") as side:
        output = side.session().run(side.command(line), "The test", 60).output
    return str(output).split(), context, said.count("» Installing dependencies")


def test_an_index_says_where_its_files_are(index):
    index.add(
        "pip/index.html", b'<a href="https://files.example/pip-1.whl#sha256=0"><a href="https://ad.example">'
    )
    assert file_hosts(index.url).split() == [index.url.removeprefix("http://"), "files.example"]


@pytest.mark.slow
@pytest.mark.parametrize("locked", [False, True])
def test_what_does_not_build_is_replaced_or_left_out(repo, index, program, locked):
    for name in ("driver", "psycopg2", "fast"):
        index.unbuildable(name, "1.0")
    for name, version in (("psycopg2-binary", "1.0"), ("fast", "1.1"), ("fast", "2.0")):
        index.wheel(name, version)
    wanted = ["driver==1.0", "psycopg2==1.0", "fast==1.0", "tax==1.0"]
    if locked:
        repo.write({"pyproject.toml": f'[project]\nname = "a"\nversion = "1"\ndependencies = {wanted}'})
        subprocess.run([program("uv"), "lock", "-q"], cwd=repo.path, check=True)
    change = repo.change({} if locked else {"requirements.txt": "\n".join(wanted)}, {"a.py": ""})
    for installs in (1, 0):
        packages, context, count = install(change)
        assert {"fast==1.1", "psycopg2-binary==1.0", "tax==1.0"} <= set(packages)
        assert context.left_out_packages == {"driver": "it needs a system library's headers"}
        assert "fast 1.1 was installed in place of fast 1.0" in " ".join(context.notes)
        assert count == installs


@pytest.mark.slow
def test_only_what_fails_on_the_base_too_is_left_out(repo, index):
    base = repo.commit({"requirements.txt": "gone\ntax==1.0"})
    packages, context, _ = install(repo.between(base, repo.commit({"requirements.txt": "gone\ntax==2.0"})))
    assert ("tax==2.0" in packages, list(context.left_out_packages)) == (True, ["gone"])
    with pytest.raises(Stopped):
        install(repo.between(base, repo.commit({"requirements.txt": "gone\ntax==3.0"})))


POETRY = """
    [build-system]
    requires = ["poetry-core"]
    [tool.poetry.dependencies]
    python = "^3.8"
    tax = "%s"
    [tool.poetry.group.qa.dependencies]
    checks = "*"
"""
LOCK = '[[package]]\nname = "tax"\nversion = "1.0"\n'
PROJECT = '[project]\nname = "a"\nversion = "1"\ndependencies = ["tax"]\n'
PROJECTS = {
    "poetry": ({"pyproject.toml": POETRY % "^1.0"}, []),
    "poetry.lock": ({"pyproject.toml": POETRY % "*", "poetry.lock": LOCK}, []),
    "pdm": (
        {"pyproject.toml": PROJECT + '[tool.pdm.dev-dependencies]\nqa = ["checks"]', "pdm.lock": LOCK},
        [],
    ),
    "pipenv": (
        {
            "Pipfile": '[packages]\ntax = "*"\n[dev-packages]\nchecks = {version = "*"}',
            "Pipfile.lock": json.dumps({"default": {"tax": {"version": "==1.0"}}}),
        },
        [],
    ),
    "given": (
        {
            "pyproject.toml": PROJECT + '[dependency-groups]\nci = [{include-group = "qa"}]\nqa = ["checks"]',
            "requirements.txt": "tax==2.0",
            "it's $HOME.txt": "tax<2",
        },
        ["--group ci", "-c it's $HOME.txt"],
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("kind", PROJECTS)
def test_each_kind_of_project_gets_its_versions(repo, index, kind):
    files, requirements = PROJECTS[kind]
    packages, _, _ = install(repo.change(files, {"a.py": ""}), requirements=requirements)
    assert {"checks==1.0", "tax==1.0"} <= set(packages)


@pytest.mark.slow
def test_a_workspace_member_that_nothing_depends_on_comes_from_the_checkout(repo, index):
    member = '[project]\nname = "rates"\nversion = "1"\n[build-system]\nrequires = ["uv_build"]\n'
    files = {
        "pyproject.toml": PROJECT + '[tool.uv.workspace]\nmembers = ["libs/*"]',
        "libs/rates/pyproject.toml": member + 'build-backend = "uv_build"',
        "libs/rates/src/rates/__init__.py": "print('base')",
    }
    change = repo.change(files, {"libs/rates/src/rates/__init__.py": "print('head')"})
    assert install(change, "python -c 'import rates'")[0] == ["head"]


@pytest.mark.slow
def test_one_install_serves_other_variables_and_later_bases_but_no_earlier_one(repo, index):
    first, second, third, fourth = (repo.commit({"requirements.txt": "tax", "n": n}) for n in "1234")
    assert install(repo.between(second, third))[2] == 1
    assert install(repo.between(third, fourth), env={"DEBUG": "1"})[2] == 0
    assert install(repo.between(third, fourth), env={"UV_RESOLUTION": "lowest"})[2] == 1
    assert install(repo.between(first, fourth))[2] == 1


@pytest.mark.slow
def test_npm_goes_on_past_a_script_and_a_stale_lockfile_unless_the_change_brings_them(repo, index, program):
    program("npm")
    scripts = {"broken": "exit 1", "sound": "touch built", "worse": "exit 1"}
    for name, script in scripts.items():
        manifest = {"name": name, "version": "1.0.0", "scripts": {"postinstall": script}}
        index.add(f"{name}.tgz", tarred("package", {"package.json": json.dumps(manifest)}))

    def needing(*names):
        return {"package.json": json.dumps({"dependencies": {n: f"{index.url}/{n}.tgz" for n in names}})}

    base = repo.commit(
        needing("broken", "sound") | {"package-lock.json": '{"lockfileVersion": 3, "packages": {}}'}
    )
    found, context, _ = install(
        repo.between(base, repo.commit({"a.js": ""})), "ls node_modules/sound", "node"
    )
    assert ("built" in found, list(context.left_out_packages)) == (True, ["broken"])
    assert ["out of step" in note for note in context.notes] == [True, False, False]
    with pytest.raises(Stopped, match="worse did not install"):
        install(repo.between(base, repo.commit(needing(*scripts))), "true", "node")


@pytest.mark.slow
def test_go_modules_are_there_with_no_network(repo, index, program, monkeypatch):
    go, module = program("go"), "tax.example/tax"
    monkeypatch.setenv("GOSUMDB", "off")
    monkeypatch.setenv("GOPROXY", index.folder.as_uri())
    files = {"go.mod": f"module {module}\n", "tax.go": "package tax\nconst Rate = 7\n"}
    index.add(f"{module}/@v/v1.0.0.info", b'{"Version": "v1.0.0"}')
    index.add(f"{module}/@v/v1.0.0.mod", files["go.mod"].encode())
    index.add(f"{module}/@v/v1.0.0.zip", zipped({f"{module}@v1.0.0/{n}": text for n, text in files.items()}))
    repo.write({"go.mod": f"module shop\ngo 1.18\nrequire {module} v1.0.0\n"})
    repo.write({"main.go": f'package main\nimport "{module}"\nfunc main() {{ println(tax.Rate) }}\n'})
    monkeypatch.setenv("GOMODCACHE", str(index.folder / "modules"))
    subprocess.run([go, "mod", "tidy", "-modcacherw"], cwd=repo.path, check=True)
    assert install(repo.change({}, {"a": ""}), "go run .", "go test")[0] == ["7"]
