import hashlib
import io
import json
import os
import tarfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest

from reviews.engine.config.suites import Suite
from reviews.runner.context import RunContext
from reviews.runner.downloads import NotDownloaded, download, downloaded
from reviews.runner.errors import Cancelled
from reviews.runner.options import Limits, RunOptions
from reviews.runner.project.detected import DetectedSuite
from reviews.runner.runtimes import languages_of, wanted_runtime
from reviews.runner.toolchain import satisfies
from tests.support.runner import CONFIG, logs, run_tests, verdicts

PLACEHOLDER = "/opt/placeholder"
NODE = f"#!/bin/sh\ncat {PLACEHOLDER}/share/report.xml; ! touch {PLACEHOLDER}/written 2>/dev/null\n"
PNPM_LOCK = """importers:
  .:
    devDependencies:
      vitest:
        specifier: ^5
        version: 5.0.1(vite@8.0.0)
packages:
  vitest@5.0.1:
    resolution: {integrity: x}
    engines: {node: ^22.12.0 || >=24.0.0}
"""


def publish(folder, name, version, files):
    index = {"name": name, "version": version, "build": "0", "build_number": 0, "subdir": "noarch"}
    paths = [
        {"_path": path, "path_type": "hardlink", "prefix_placeholder": PLACEHOLDER, "file_mode": "text"}
        for path in files
    ]
    info = {"info/index.json": index, "info/paths.json": {"paths_version": 1, "paths": paths}}
    file = folder / f"{name}-{version}-0.tar.bz2"
    with tarfile.open(file, "w:bz2") as archive:
        for path, text in (files | {path: json.dumps(data) for path, data in info.items()}).items():
            entry = tarfile.TarInfo(path)
            entry.size, entry.mode = len(text), 0o755
            archive.addfile(entry, io.BytesIO(text.encode()))
    return {file.name: index | {"sha256": hashlib.sha256(file.read_bytes()).hexdigest()}}


@pytest.fixture
def channel(tmp_path, monkeypatch):
    folder = tmp_path / "channel" / "noarch"
    folder.mkdir(parents=True)
    packages = publish(folder, "mongodb", "4.2.1", {"bin/mongod": "#!/bin/sh\necho Error: no AVX; exit 1\n"})
    for version in ("90.1.0", "90.2.0", "91.0.0", "92.0.0"):
        files = {
            "bin/node": NODE,
            "bin/.nodejs-post-link.sh": f"touch {tmp_path}/script-ran\n",
            "share/report.xml": f"<testsuite><testcase name='{version}'/></testsuite>",
        }
        packages |= publish(folder, "nodejs", version, files)
    (folder / "repodata.json").write_text(json.dumps({"info": {"subdir": "noarch"}, "packages": packages}))

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            server.seen.append(self.path)
            server.answers.wait()
            super().do_GET()

        def log_message(self, *args):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder.parent))
    server.seen, server.answers, server.folder = [], threading.Event(), folder
    server.answers.set()
    server.handle_error = lambda *args: None
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    monkeypatch.setenv("LOCALDOST_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("LOCALDOST_CONDA_CHANNEL", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("LOCALDOST_DOWNLOADS")
    yield server
    server.answers.set()
    server.shutdown()
    server.server_close()


def context(cancel=None, **limits):
    return RunContext(SimpleNamespace(head=None), None, RunOptions(limits=Limits(**limits)), cancel=cancel)


def test_a_missing_runtime_is_downloaded_and_is_read_only(repo, channel, bwrap, tmp_path):
    files = {CONFIG: "suites: [{name: a, command: node > r.xml, junit: r.xml}]", ".nvmrc": "v90.1.0"}
    lines = []
    run = run_tests(repo.change(files, {}), on_line=lines.append)
    assert (run.status, verdicts(run), run.notes) == ("complete", {"90.2.0": "passed"}, []), logs(run)
    assert "» Downloading Node 90.2.0" in lines
    assert not (tmp_path / "script-ran").exists()
    assert not Path(downloaded("Node")[0].prefix, "written").exists()


def test_a_missing_server_is_downloaded_and_its_error_is_given(repo, channel, bwrap):
    suite = "suites: [{name: a, command: 'true', junit: r.xml, services: [{name: mongo, version: 4-focal}]}]"
    run = run_tests(repo.change({CONFIG: suite}, {}))
    assert "ended before it was ready: Error: no AVX" in run.suites[0].detail


def test_two_runs_share_a_download_and_unused_ones_go(channel, tmp_path):
    for name in ("Node-2.0.0", "partial-dead"):
        (tmp_path / "home/runtimes" / name / "bin").mkdir(parents=True)
        os.utime(tmp_path / "home/runtimes" / name, (0, 0))
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(lambda _: download(context(), "Node", ">=91"), range(2))
    assert downloaded("Node") == [first] == [second]
    assert first.version == "92.0.0"
    assert channel.seen.count("/noarch/nodejs-92.0.0-0.tar.bz2") == 1
    assert not [*tmp_path.glob("home/runtimes/partial-*")]


def test_an_altered_package_is_refused_and_the_failure_is_remembered(channel):
    publish(channel.folder, "nodejs", "92.0.0", {"bin/node": "altered"})
    with pytest.raises(NotDownloaded, match="The download of Node failed"):
        download(context(), "Node", "92")
    channel.seen.clear()
    with pytest.raises(NotDownloaded, match="The download of Node failed") as error:
        download(context(), "Node", "92")
    assert (channel.seen, downloaded("Node")) == ([], [])
    assert "127.0.0.1" not in str(error.value)


def test_a_download_ends_on_cancel_and_at_its_time_limit(channel, tmp_path):
    channel.answers.clear()
    cancel, started = threading.Event(), time.monotonic()
    threading.Timer(0.2, cancel.set).start()
    with pytest.raises(Cancelled):
        download(context(cancel), "Node")
    with pytest.raises(NotDownloaded, match="did not finish within"):
        download(context(install_seconds=0.2), "Node")
    assert time.monotonic() - started < 20
    assert not [*tmp_path.glob("home/runtimes/partial-*")]


def test_downloads_can_be_turned_off(channel, monkeypatch):
    monkeypatch.setenv("LOCALDOST_DOWNLOADS", "off")
    with pytest.raises(NotDownloaded, match="turned off"):
        download(context(), "Node")
    assert not channel.seen


def package(**fields):
    return {"package.json": json.dumps(fields)}


def npm_lock(engine):
    lock = {"packages": {"node_modules/a": {"engines": {"node": engine}}}}
    return package(dependencies={"a": "1"}) | {"package-lock.json": json.dumps(lock)}


@pytest.mark.parametrize(
    ("files", "kind", "given", "fitting"),
    [
        ({".nvmrc": "lts/Jod\r\n"}, Suite, "", [22]),
        ({".nvmrc": "lts/*"}, Suite, "", [24]),
        ({".nvmrc": "18"}, Suite, "22.1.0", [22]),
        ({".nvmrc": "18"}, DetectedSuite, "22", [18]),
        (package(engines={"node": ">=20"}), DetectedSuite, "18 || 22 || lts/*", [22, 24]),
        (package(packageManager="pnpm@11.0.1"), Suite, "", [22, 24]),
        (package(devDependencies={"vitest": "^5"}) | {"pnpm-lock.yaml": PNPM_LOCK}, Suite, "", [22, 24]),
        (npm_lock(">=20"), DetectedSuite, "18 || 20", [20]),
        (npm_lock("0.10.x || 20"), DetectedSuite, "18 || 20", [18, 20]),
    ],
)
def test_what_a_project_says_of_node_is_combined(repo, files, kind, given, fitting):
    workspace = SimpleNamespace(snapshot=repo.change(files, {}).head)
    wanted = wanted_runtime(workspace, kind(name="a", runtimes={"node": given}), "Node")
    assert [major for major in (18, 20, 22, 24) if satisfies(f"{major}.20.0", wanted.versions)] == fitting


@pytest.mark.parametrize(("command", "languages"), [("make test", ["Node", "Go"]), ("go test ./...", ["Go"])])
def test_a_command_gets_the_runtimes_that_it_or_its_folder_names(repo, command, languages):
    head = repo.change({"go.mod": "module a\ngo 1.22\n", **package()}, {}).head
    assert languages_of(Suite(name="a", framework="command", command=command), head) == languages
