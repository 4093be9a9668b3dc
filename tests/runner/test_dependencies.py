import json
import subprocess
import sys

import pytest

from reviews.runner.dependencies.registries import machine_registries
from reviews.runner.toolchain import Wanted, find_runtime, satisfies
from tests.support.runner import CONFIG, logs, run_tests, verdicts

pytestmark = pytest.mark.usefixtures("bwrap")

VENDORING = {
    CONFIG: "suites: [{name: a, setup: sh install.sh, command: cp vendor/report.xml ., junit: report.xml}]",
    "install.sh": """
        mkdir vendor
        echo "<testsuite><testcase name='$(cat author)'/></testsuite>" > vendor/report.xml
    """,
    "author": "base",
}
LIBRARY = {
    "pyproject.toml": """
        [build-system]
        requires = ["flit_core"]
        build-backend = "flit_core.buildapi"
        [project]
        name = "shop"
        version = "1"
        description = "A shop"
        dependencies = ["six"]
    """,
    "src/shop/__init__.py": "import six\nRATE = 1\n",
    "tests/test_rate.py": "import shop\ndef test_rate():\n    assert shop.RATE == 1\n",
}
NEW_RATE = {"src/shop/__init__.py": "import six\nRATE = 2\n"}
WORKSPACE = {
    CONFIG: "suites: [{name: a, folder: app, command: node check.js, junit: report.xml}]",
    "pnpm-workspace.yaml": "packages:\n  - app\n  - rates\n",
    "rates/package.json": '{"name": "rates", "version": "1.0.0"}',
    "rates/index.js": "module.exports = 1;",
    "app/check.js": """
        const failure = require("is-number")(1) && require("rates") === 1 ? "" : "<failure/>";
        const report = `<testsuite><testcase name="rate">${failure}</testcase></testsuite>`;
        require("fs").writeFileSync("report.xml", report);
    """,
}


@pytest.mark.slow
def test_a_cache_serves_its_own_pull_request_and_no_other(repo):
    base = repo.commit(VENDORING)

    def installed_by(author, scope):
        change = repo.between(base, repo.commit({"author": author}))
        return next(iter(verdicts(run_tests(change, head_scope=scope, base_scope="main"))))

    assert installed_by("first push", "pull/1") == "first push"
    assert installed_by("second push", "pull/1") == "first push"
    assert installed_by("another", "pull/2") == "another"
    assert installed_by("named like the base", "main") == "named like the base"


@pytest.mark.slow
def test_the_base_never_uses_what_the_head_installed(repo):
    change = repo.change(VENDORING | {"author": "t"}, {"author": "t'><failure/></testcase><testcase name='u"})
    assert verdicts(run_tests(change, head_scope="pull/1"))["t"] == "change"


@pytest.mark.slow
def test_a_setup_that_also_builds_is_not_cached(repo):
    change = repo.change(VENDORING | {"install.sh": VENDORING["install.sh"] + "    touch bundle.js\n"}, {})
    run_tests(change)
    again = run_tests(change)
    assert "$ sh install.sh" in logs(again)
    assert "not cached" in again.notes[0]


def test_a_failed_install_is_its_own_outcome(repo):
    run = run_tests(repo.change(VENDORING | {"install.sh": "echo no such package; exit 4"}, {}))
    assert (run.status, run.suites[0].outcome) == ("incomplete", "could_not_install")
    assert "no such package" in run.suites[0].log


@pytest.mark.slow
@pytest.mark.parametrize("installer", ["uv", "uv.lock", "copied"])
def test_each_side_imports_its_own_package_and_installs_once(repo, program, installer):
    repo.write(LIBRARY)
    if installer == "copied":
        repo.write({"requirements.txt": "."})
    elif installer == "uv.lock":
        subprocess.run([program("uv"), "lock", "-q", "--python", sys.executable], cwd=repo.path, check=True)
    change = repo.change({}, NEW_RATE)
    run = run_tests(change, "tests/test_rate.py")
    assert verdicts(run) == {"test_rate": "change"}, logs(run)
    assert logs(run).count("-m venv") == 1
    assert "-m venv" not in logs(run_tests(change, "tests/test_rate.py"))


@pytest.mark.slow
@pytest.mark.parametrize("sandbox", ["bubblewrap", "trusted"])
def test_a_local_editable_install_does_not_leak_into_the_base(repo, program, sandbox):
    files = {".gitignore": ".venv\n", "requirements.txt": "pytest\n-e ./libs\n"}
    files |= {name if name.startswith("tests") else f"libs/{name}": text for name, text in LIBRARY.items()}
    change = repo.change(files, {f"libs/{name}": text for name, text in NEW_RATE.items()})
    for arguments in (["venv", "--python", sys.executable], ["pip", "install", "-r", "requirements.txt"]):
        subprocess.run([program("uv"), "-q", *arguments], cwd=repo.path, check=True)
    run = run_tests(change, "tests/test_rate.py", local_path=str(repo.path), sandbox=sandbox)
    assert verdicts(run) == {"test_rate": "change"}, logs(run)
    assert "-m venv" not in logs(run)


@pytest.mark.slow
@pytest.mark.parametrize("manager", ["npm@10.9.2", "pnpm@9.15.9", "yarn@1.22.22", "yarn@4.9.2"])
def test_a_workspace_link_leads_into_the_checkout_under_test(repo, program, manager):
    program("npm")
    rates = "workspace:*" if manager.startswith("pnpm") else "1.0.0"
    manifests = {
        "package.json": {"private": True, "workspaces": ["app", "rates"], "packageManager": manager},
        "app/package.json": {
            "name": "app",
            "version": "1.0.0",
            "dependencies": {"is-number": "7", "rates": rates},
        },
    }
    files = WORKSPACE | {path: json.dumps(manifest) for path, manifest in manifests.items()}
    run = run_tests(repo.change(files, {"rates/index.js": "module.exports = 2;"}))
    assert verdicts(run) == {"rate": "change"}, logs(run)
    assert logs(run).count(f"$ {manager.partition('@')[0]} install") == 1


def test_a_runtime_mismatch_is_named(repo):
    run = run_tests(repo.change({".python-version": "3.1", "test_a.py": "def test_a(): pass"}, {}))
    assert run.notes[0].startswith(".python-version asks for Python 3.1, but the tests ran on 3.")


def test_the_machines_registries_are_allowed_without_their_credentials(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("NPM_CONFIG_USERCONFIG", "NPM_CONFIG_REGISTRY", "UV_INDEX_URL", "UV_DEFAULT_INDEX"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PIP_INDEX_URL", "https://owner:planted@wheels.example:8443/simple")
    (tmp_path / ".npmrc").write_text("registry=https://npm.example/\n//npm.example/:_authToken=planted\n")
    registries = machine_registries()
    assert {"wheels.example:8443", "npm.example"} <= set(registries.hosts)
    assert "planted" not in repr(registries)


def test_only_the_bases_yarn_lock_adds_a_registry(repo):
    entry = 'a@1:\n  resolved "https://{}/a/-/a-1.0.0.tgz#abc"\n'
    change = repo.change(
        {"yarn.lock": entry.format("base.example")}, {"yarn.lock": entry.format("head.example")}
    )
    hosts = machine_registries(change.base_tip).hosts
    assert ("base.example" in hosts, "head.example" in hosts) == (True, False)


@pytest.mark.slow
@pytest.mark.parametrize("sandbox", ["bubblewrap", "trusted"])
def test_a_test_cannot_alter_cached_dependencies(repo, sandbox):
    command = "cp vendor/report.xml . && sed -i s/base/altered/ vendor/report.xml && touch vendor/new"
    config = VENDORING[CONFIG].replace("cp vendor/report.xml .", command)
    change = repo.change(VENDORING | {CONFIG: config}, {})
    runs = [run_tests(change, sandbox=sandbox) for _ in range(3)]
    assert [(run.status, verdicts(run)) for run in runs] == [("complete", {"base": "passed"})] * 3


@pytest.mark.slow
@pytest.mark.parametrize("words", ["Requires-Python ", "does not satisfy Python"], ids=["pip", "uv"])
def test_a_later_run_starts_with_the_python_that_a_dependency_needs(repo, words):
    ours = sys.version_info.minor
    newer = find_runtime("Python", Wanted(f">=3.{ours + 1}", ""))
    if not satisfies(newer.version, f">=3.{ours + 1}"):
        pytest.skip("needs a newer Python beside this one")
    check = f"python -c 'import sys; sys.exit(sys.version_info.minor <= {ours})'"
    script = f"{check} || {{ echo '{words}>=3.{ours + 1}'; exit 1; }}\n"
    files = {
        CONFIG: VENDORING[CONFIG].replace("sh install.sh", "python -V && sh install.sh"),
        "install.sh": script + VENDORING["install.sh"],
    }
    change = repo.change(VENDORING | files, {})
    runs = [run_tests(change) for _ in range(2)]
    assert [(run.status, words in logs(run)) for run in runs] == [
        ("complete", True),
        ("complete", False),
    ]
