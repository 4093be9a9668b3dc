"""The stand-in's HTTP side: routing, credentials, pages, ETags, planted faults and git."""

import base64
import hashlib
import hmac
import json
import os
import re
import subprocess
import threading
import traceback
import uuid
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

import jwt

from tests.support.github.state import Credential, HostedRepository

API = "/api/v3"
ROUTES = []


def route(verb, template, needs=None):
    """`template` is the path as the OpenAPI description has it; `needs` is such as "checks:write".

    The function takes a Call, and returns the reply's JSON or raises Answer.
    """

    def register(function):
        pattern = re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]+)", template)
        if "/git/" in template:
            pattern = pattern.replace("(?P<ref>[^/]+)", "(?P<ref>.+)")
        ROUTES.insert(0, (verb, template, re.compile(pattern), needs, function))
        return function

    return register


class Answer(Exception):
    def __init__(self, status, message="", **headers):
        self.status, self.data = status, {"message": message} if message else None
        self.headers = {name.replace("_", "-"): str(value) for name, value in headers.items()}


@dataclass
class Call:
    github: "StandIn"
    verb: str
    path: str
    query: dict
    body: object
    template: str = ""
    args: dict = field(default_factory=dict)
    who: Credential | None = None
    repo: HostedRepository | None = None
    status: int = 200
    reply: object = None
    headers: dict = field(default_factory=dict)

    def page(self, items, key=None):
        size, number = min(int(self.query.get("per_page", 30)), 100), int(self.query.get("page", 1))
        if len(items) > size * number:
            query = urlencode(self.query | {"page": number + 1})
            self.headers["Link"] = f'<{self.github.api}{self.path}?{query}>; rel="next"'
        shown = items[size * (number - 1) : size * number]
        return {"total_count": len(items), key: shown} if key else shown


class StandIn:
    def __init__(self, folder):
        self.folder = folder
        self.repositories, self.credentials, self.stored, self.manifests = {}, {}, {}, {}
        self.app = self.caller_port = None
        self.before_git = lambda port: None  # gets the client's port, and may stall
        self.calls, self.webhooks, self.faults, self.crashes = [], [], [], []
        self.ids = count(1001)
        self.lock = threading.RLock()
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.github = self
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        self.api = self.url + API

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.server.shutdown()
        self.server.server_close()
        assert not self.crashes, self.crashes[0]

    def add_repository(self, full_name, files):
        self.repositories[full_name] = HostedRepository(self, full_name, files)
        return self.repositories[full_name]

    def add_token(self, login="owner", without=(), prefix="ghp"):
        """A login that ends in [bot] makes an App's token. `without` holds such as "statuses:write"."""
        token = f"{prefix}_{uuid.uuid4().hex}"
        self.credentials[token] = Credential(login, set(without))
        return token

    def intercept(self, verb, path_part, action, times=1, after=False):
        """`action` is an Answer to give, or a function to call. With `after`, the work is done first."""
        self.faults += [(verb, path_part, action, after)] * times

    def called(self, verb, path_part=""):
        return [call for call in self.calls if call.verb == verb and path_part in call.path]

    def take_webhooks(self, secret):
        """The bodies and headers of what GitHub has to send."""
        with self.lock:
            waiting, self.webhooks = self.webhooks, []
        return [signed(name, payload, secret) for name, payload in waiting]

    def answer(self, call, headers):
        try:
            self._faults(call, after=False)
            call.reply = self._dispatch(call, headers.get("Authorization", ""))
            self._faults(call, after=True)
        except Answer as answer:
            call.status, call.reply, call.headers = answer.status, answer.data, answer.headers
        if call.verb == "GET" and call.status == 200:
            # As on GitHub, an ETag holds only for the token that got it.
            content = json.dumps([call.reply, headers.get("Authorization")]).encode()
            call.headers["ETag"] = f'W/"{hashlib.sha256(content).hexdigest()}"'
            if headers.get("If-None-Match") == call.headers["ETag"]:
                call.status, call.reply = 304, None
        call.reply = json.loads(json.dumps(call.reply))  # as it was then
        self.calls.append(call)

    def _faults(self, call, after):
        for fault in self.faults:
            verb, path_part, action, is_after = fault
            if (verb, is_after) == (call.verb, after) and path_part in call.path:
                self.faults.remove(fault)
                if isinstance(action, Answer):
                    raise action
                return action()
        return None

    def _dispatch(self, call, authorization):
        for verb, template, pattern, needs, function in ROUTES:
            if verb == call.verb and (match := pattern.fullmatch(call.path)):
                call.template, call.args = template, {k: unquote(v) for k, v in match.groupdict().items()}
                call.status = 201 if verb == "POST" else 200
                call.who = self._authenticate(authorization.partition(" ")[2], needs)
                if "repo" in call.args:
                    call.repo = self.repositories.get("{owner}/{repo}".format(**call.args))
                    if not call.repo or not call.who:
                        raise Answer(404, "Not Found")
                if call.who and needs in call.who.without:
                    raise Answer(403, "Resource not accessible by personal access token")
                return function(call)
        raise AssertionError(f"The stand-in has no route for {call.verb} {call.path}")

    def _authenticate(self, token, needs):
        if needs == "jwt" and self.app:
            jwt.decode(token, self.app.key.public_key(), ["RS256"], issuer=str(self.app.id))
            return Credential(self.app.login, set())
        if token and token not in self.credentials:
            raise Answer(401, "Bad credentials")
        return self.credentials.get(token)


def signed(name, payload, secret):
    body = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
    signature = "sha256=" + hmac.new(secret.encode(), body, hashlib.sha256).hexdigest()
    return body, {
        "X-GitHub-Event": name,
        "X-GitHub-Delivery": str(uuid.uuid4()),
        "X-Hub-Signature-256": signature,
    }


class Handler(BaseHTTPRequestHandler):
    def handle_request(self):
        github, url = self.server.github, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        try:
            if url.path.startswith("/api/"):
                call = Call(
                    github,
                    self.command,
                    url.path.removeprefix(API),
                    dict(parse_qsl(url.query)),
                    json.loads(body or "null"),
                )
                with github.lock:
                    github.caller_port = self.client_address[1]
                    github.answer(call, self.headers)
                content = b"" if call.reply is None else json.dumps(call.reply).encode()
                self.send(call.status, call.headers | {"Content-Type": "application/json"}, content)
            elif url.path in github.stored:
                self.send(400 if "Authorization" in self.headers else 200, {}, github.stored[url.path])
            elif url.path.endswith(("/settings/apps/new", "/installations/new")):
                self.send(302, {"Location": self.app_page(url, body)}, b"")
            else:
                github.before_git(self.client_address[1])
                self.git(url, body)
        except ConnectionError:
            pass  # the client was killed, or gave up
        except Exception:  # noqa: BLE001 - reported when the test ends
            github.crashes.append(traceback.format_exc())
            self.send(500, {}, b"")

    do_GET = do_POST = do_PATCH = do_PUT = do_DELETE = handle_request

    def app_page(self, url, body):
        """Where GitHub sends the browser once its user has agreed."""
        github = self.server.github
        if self.command == "GET":
            return github.app.manifest["setup_url"] + "?installation_id=7&setup_action=install"
        manifest, code = json.loads(dict(parse_qsl(body.decode()))["manifest"]), uuid.uuid4().hex
        github.manifests[code] = manifest
        return f"{manifest['redirect_url']}?code={code}&{url.query}"

    def git(self, url, body):
        github = self.server.github
        match = re.fullmatch(r"/([^/]+/[^/]+?)(?:\.git)?(/info/refs|/git-upload-pack)", url.path)
        token = base64.b64decode(self.headers.get("Authorization", "")[6:]).decode().partition(":")[2]
        if not match or match[1] not in github.repositories:
            return self.send(404, {}, b"")
        if token not in github.credentials or "contents:read" in github.credentials[token].without:
            return self.send(401, {"WWW-Authenticate": 'Basic realm="GitHub"'}, b"")
        variables = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": str(github.repositories[match[1]].bare),
            "GIT_HTTP_EXPORT_ALL": "1",
            "PATH_INFO": match[2],
            "QUERY_STRING": url.query,
            "REQUEST_METHOD": self.command,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
        }
        output = subprocess.run(
            ["git", "http-backend"], input=body, env=variables, capture_output=True
        ).stdout
        head, _, content = output.partition(b"\r\n\r\n")
        return self.send(200, dict(line.split(": ", 1) for line in head.decode().splitlines()), content)

    def send(self, status, headers, content):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(content)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *args):
        pass
