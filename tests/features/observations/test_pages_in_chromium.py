import http.server
import json
import socket
import threading
from contextlib import contextmanager

import pytest
from PIL import Image

from tests.support.site import SERVER, by_address, compared, edited, site

pytestmark = pytest.mark.slow

RESTLESS = """
<style>@keyframes turn { to { rotate: 1turn } } #wheel { width: 40px; animation: turn .37s infinite }</style>
<p>Served at NOW by <b>STARTED</b>, <i>3 seconds ago</i></p><p id=wheel>wait</p><p id=clock></p>
<label>Name <input autofocus></label><p class=advert></p><canvas></canvas><p>Steady</p>
<script>
setInterval(() => { clock.textContent = `${new Date().toISOString()} ${Math.random()}` }, 50);
document.querySelector(".advert").textContent = crypto.randomUUID();
const pen = document.querySelector("canvas").getContext("2d");
pen.fillText(crypto.randomUUID(), 10, 50);
</script>
"""
SIGN_IN = [{"goto": "/door", "fill": {"[name=word]": "$WORD"}, "click": "button"}]


@pytest.fixture(autouse=True)
def _chromium(program):
    program("chromium")


@pytest.fixture
def other_server():
    """Another server on loopback, which notes every connection."""

    class Server(http.server.ThreadingHTTPServer):
        seen = []

        def verify_request(self, request, address):
            self.seen.append(address)
            return False

    with Server(("127.0.0.1", 0), http.server.BaseHTTPRequestHandler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


def test_each_kind_of_difference_is_told_from_noise(repo, program, tmp_path):
    program("bwrap")
    before = {"restless": RESTLESS, "faulty": "<p>Fine</p>", "account": f"{RESTLESS}<p>members only: old</p>"}
    after = {
        "faulty": "<p>Fine</p><img src=/gone.png><script>setTimeout(() => missing(), 200)</script>",
        "account": f"{RESTLESS}<p>members only: SECRET</p>",
    }
    change = repo.change(site(before, signIn=SIGN_IN, mask=".advert"), edited(after))
    variables = {"WORD": "open-sesame", "SECRET": "not-for-anybody"}
    found = compared(
        change, sandbox="bubblewrap", variables=variables, artifact_folder=str(tmp_path / "kept")
    )

    pages = by_address(found)
    assert found.comparison.missing == found.comparison.notes == []
    assert {address: page.outcome for address, page in pages.items()} == {
        "/restless": "same",
        "/faulty": "broken",
        "/account": "changed",
    }
    assert pages["/faulty"].summary.startswith(
        "throws 1 new uncaught error, has 1 new failed request, has 1 new accessibility violation"
    )
    assert "missing is not defined" in pages["/faulty"].details[0]
    account = pages["/account"]
    assert (account.removed_text, account.added_text) == (["members only: old"], ["members only: [hidden]"])
    assert "not-for-anybody" not in found.model_dump_json()
    for pictures, width in zip(account.pictures, (390, 1280), strict=True):
        assert len(pictures.regions) == 1
        assert Image.open(tmp_path / "kept" / pictures.after).size == (width, pictures.height)
    assert [(risk.severity, risk.basis) for risk in found.risks] == [("high", "ran")]
    assert [item.key for item in found.what_to_test] == [account.key]


def test_the_browser_reaches_only_the_app_and_only_with_get(repo, other_server):
    """With no sandbox, nothing else keeps it from the other server."""
    other = f"127.0.0.1:{other_server.server_port}"
    wanders = f"""<p>Hello</p><img alt="" src="http://{other}/a"><img alt="" src="/away">
        <link rel=preconnect href="http://{other}"><iframe title=other src="http://{other}/b"></iframe>
        <script>
        new WebSocket("ws://{other}/c");
        fetch("/write", {{method: "POST", body: "x"}}).catch(() => {{}});
        new Worker(URL.createObjectURL(new Blob([`fetch("http://{other}/d").catch(() => {{}})`])));
        addEventListener("pagehide", () => navigator.sendBeacon("/beacon", "x"));
        </script>"""
    pages = {"wanders": wanders, "away": f"redirect http://{other}/e", "account": "members only"}
    lines = []

    @contextmanager
    def progress(stage):
        yield lines.append

    found = by_address(compared(repo.change(site(pages), {"notes.py": "x = 1"}), progress, sandbox="trusted"))
    assert other_server.seen == []
    assert any("GET /wanders" in line for line in lines)
    assert not any("posted" in line for line in lines)
    assert found["/wanders"].outcome == "same"
    assert found["/away"].summary == "It redirects to another site."
    assert found["/account"].summary == "It lands on the sign-in page."


def test_a_port_that_another_server_holds_is_never_visited(repo, other_server):
    files = site({"home": "Hi"}, url=f"http://127.0.0.1:{other_server.server_port}")
    found = compared(repo.change(files, edited({"home": "Hello"})), sandbox="trusted")
    assert "is in use" in found.comparison.missing[0]
    assert other_server.seen == found.risks == []


def test_nor_is_one_that_it_holds_only_over_ipv6(repo):
    try:
        holder = socket.create_server(("::1", 0), family=socket.AF_INET6)
    except OSError:
        pytest.skip("This machine has no IPv6 loopback.")
    with holder:
        files = site({"home": "Hi"}, url=f"http://localhost:{holder.getsockname()[1]}")
        found = compared(repo.change(files, edited({"home": "Hello"})), sandbox="trusted")
    assert "is in use" in found.comparison.missing[0]


def test_playwrights_server_starts_and_a_sign_in_without_effect_is_incomplete(repo, program):
    program("bwrap")
    files = site({"account": "members only"}, signIn=SIGN_IN, command="")
    files["playwright.config.js"] = (
        "export default { webServer: { command: 'python site_server.py', port: 3000 } }"
    )
    found = compared(repo.change(files, edited({"account": "members only!"})), sandbox="bubblewrap")
    assert by_address(found)["/account"].summary == "It lands on the sign-in page."
    assert "No page could be compared" in found.comparison.missing[0]


def test_a_command_signs_in_and_a_head_that_does_not_start_is_a_risk(repo):
    cookie = {"name": "member", "value": "yes", "url": "http://localhost"}
    files = site({"account": "members only"}, signInCommand='cp state.json "$STORAGE_STATE"')
    files["state.json"] = json.dumps({"cookies": [cookie], "origins": []})
    lines = []

    @contextmanager
    def progress(stage):
        yield lines.append

    change = repo.change(files, {"site_server.py": f"    import absent\n{SERVER}"})
    found = compared(change, progress, sandbox="trusted")
    assert any('"GET /account HTTP/1.1" 200' in line for line in lines)
    [risk] = found.risks
    assert (risk.title, str(risk.evidence[0])) == ("The app no longer starts", "site_server.py:1-2")
    assert "on the head" in found.comparison.missing[0]
    assert by_address(found)["/account"].outcome == "not_visited"
