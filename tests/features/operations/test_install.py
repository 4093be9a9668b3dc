"""localdost as a user installs it: with the newest dependencies, outside the checkout.

Set INSTALL_PYTHON to try another interpreter.
"""

import json
import os
import re
import subprocess
import sys
from urllib.request import urlopen

import pytest
import requests

from tests.support.faults.processes import until

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_demo_review_and_serve_work(source, program, pytestconfig, home, tmp_path):
    def run(*command):
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    uv, package = program("uv"), f"git+file://{pytestconfig.rootpath}"
    if source == "wheel":
        run(uv, "build", "--wheel", "--out-dir", "dist", pytestconfig.rootpath)
        (package,) = tmp_path.glob("dist/*.whl")
    run(uv, "venv", "--python", os.environ.get("INSTALL_PYTHON", sys.executable), "env")
    run(uv, "pip", "install", "--python", "env", package)
    localdost = tmp_path / "env/bin/localdost"
    assert any(tmp_path.glob("env/lib/*/site-packages/localdost/assets/lenses/*.md"))

    assert re.search(r"spring-sale +failed", run(localdost, "demo"))
    shop = ("--repo", home / "demo-shop", "--head", "spring-sale")
    assert json.loads(run(localdost, "review", *shop, "--format", "json"))["risks"]

    with subprocess.Popen(
        [localdost, "serve", "--port", "0"], cwd=tmp_path, stdout=subprocess.PIPE
    ) as server:
        try:
            link = next(line for line in map(bytes.decode, server.stdout) if "/setup/" in line).strip()
            url, page = link.partition("/setup/")[0], urlopen(link).read().decode()
            assets = re.findall(r'(?:href|src)="(/(?:static/|app\.)[^"]+)', page)
            assert len(assets) >= 3
            assert all(urlopen(url + asset).read() for asset in assets)
            until(lambda: requests.get(f"{url}/health/worker").status_code == 200)
        finally:
            server.terminate()
