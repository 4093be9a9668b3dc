"""The package registries that this machine is set up for, without their credentials."""

import configparser
import hashlib
import json
import os
import re
import shutil
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

from uv import find_uv_bin

from localdost.base.paths import home
from reviews.engine.change import Snapshot, decode
from reviews.engine.limits import MB
from reviews.runner.manifests import parse_manifest

ASK_SECONDS = 30
INDEX_SECONDS = 10
KEPT_SECONDS = 86_400
RETRY_SECONDS = 60  # after a question that got no answer
HOST = r"""https?://(?:[^/\s@"']*@)?([\w.:-]+)"""
TARBALL = rf'{HOST}/[^"\n]*/-/[^"\n]*\.tgz'
SOURCE = rf"""(?m)^\[\[(?:tool\.\w+\.)?(?:source|index)\]\][^\[]*?^url\s*=\s*["']{HOST}"""
SETTING = rf"""(?mi)^[ \t"']*(?:@[\w.-]+:)?(?:registry|npmRegistryServer)[ \t"':=]+{HOST}"""
# Where a project names a registry, which its tools then use whatever the machine's settings are.
NAMED_REGISTRIES = {
    **dict.fromkeys(("yarn.lock", "package-lock.json", "npm-shrinkwrap.json", "bun.lock"), TARBALL),
    **dict.fromkeys((".npmrc", ".yarnrc", ".yarnrc.yml"), SETTING),
    **dict.fromkeys(("Pipfile", "pyproject.toml"), SOURCE),
    "requirements.txt": rf"(?m)^(?:-i|--(?:extra-)?index-url)[ =]*{HOST}",
    "uv.lock": rf'url = "{HOST}/[^"\n]*", hash',
}
PIP_FILES = ("/etc/xdg/pip/pip.conf", "/etc/pip.conf", "~/.pip/pip.conf", "~/.config/pip/pip.conf")
CERTIFICATE_VARIABLES = (
    *("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "PIP_CERT"),
    *("NODE_EXTRA_CA_CERTS", "GIT_SSL_CAINFO"),
)


class Registries(NamedTuple):
    hosts: tuple[str, ...]
    variables: dict[str, str]
    certificates: tuple[str, ...]  # the files and folders that those variables name


def machine_registries(base: Snapshot | None = None) -> Registries:
    """`base` is the base branch, whose files are the owner's. A change's own add no host."""
    pip, npm = _pip_settings(), _npm_settings()
    if "registry" not in npm:
        npm["registry"] = _remembered(f"npm {shutil.which('npm')}", _npm_default)
    variables = {name: os.environ[name] for name in CERTIFICATE_VARIABLES if os.environ.get(name)}
    for name, file in (("PIP_CERT", pip.get("cert")), ("SSL_CERT_FILE", pip.get("cert"))):
        variables |= {name: file} if file and name not in variables else {}
    if "cafile" in npm:
        variables.setdefault("NODE_EXTRA_CA_CERTS", npm["cafile"])
    variables = {name: os.path.realpath(path) for name, path in variables.items()}
    certificates = tuple(set(variables.values()))

    index = addresses(pip.get("index-url", ""))[:1]
    extra = addresses(pip.get("extra-index-url", ""))
    scopes = {
        key: found[0] for key, url in npm.items() if key.endswith("registry") and (found := addresses(url))
    }
    settings = {
        ("PIP_INDEX_URL", "UV_DEFAULT_INDEX"): " ".join(index),
        ("PIP_EXTRA_INDEX_URL", "UV_INDEX"): " ".join(extra),
        ("PIP_TRUSTED_HOST", "UV_INSECURE_HOST"): " ".join(pip.get("trusted-host", "").split()),
        (
            "YARN_REGISTRY",
            "YARN_NPM_REGISTRY_SERVER",
            "pnpm_config_registry",
            "BUN_CONFIG_REGISTRY",
        ): scopes.get("registry", ""),
    }
    variables |= {name: value for names, value in settings.items() if value for name in names}
    variables |= {f"npm_config_{key}": url for key, url in scopes.items()}
    default = default_index()
    hosts = [urlsplit(url).netloc for url in (default, *index, *extra, *scopes.values())]
    if base and any(path.endswith((".py", "requirements.txt", "pyproject.toml")) for path in base.files):
        for url in dict.fromkeys(filter(None, (*index, *extra, default))):
            hosts += _remembered(url, partial(file_hosts, url, variables.get("SSL_CERT_FILE"))).split()
    hosts += _named_hosts(base) if base else ()
    return Registries(tuple(dict.fromkeys(filter(None, hosts))), variables, certificates)


def trusted_indexes() -> dict[str, str]:
    """uv does not read pip's settings. These keep their credentials, so they never enter a sandbox."""
    pip = _pip_settings()
    names = {"index-url": "UV_DEFAULT_INDEX", "extra-index-url": "UV_INDEX"}
    return {name: " ".join(urls) for key, name in names.items() if (urls := _web(pip.get(key, "")))}


def default_index() -> str:
    def ask() -> str:
        manual = _output([find_uv_bin(), "pip", "install", "--help"])
        found = re.search(r"(?s)--default-index <.*?(https://[\w./-]+)", manual)
        return found[1] if found else ""

    return _remembered("default index", ask)


def file_hosts(index: str, certificates: str | None = None) -> str:
    """Where an index keeps its files, from its page for a package that every index has."""
    import ssl
    from http.client import HTTPException
    from urllib.request import Request, urlopen

    request = Request(f"{index.rstrip('/')}/pip/", headers={"Accept": "text/html"})
    try:
        context = ssl.create_default_context(cafile=certificates)
        with urlopen(request, timeout=INDEX_SECONDS, context=context) as page:
            links = re.findall(r"""href=["']([^"']+\.(?:whl|tar\.gz))""", decode(page.read(MB)))
            hosts = (urlsplit(urljoin(page.url, link)).netloc.rpartition("@")[2] for link in ("", *links))
            return " ".join(dict.fromkeys(hosts))
    except (OSError, ValueError, HTTPException):
        return ""  # the installer meets the same fault, and reports it


def _remembered(question: str, ask: Callable[[], str]) -> str:
    file = Path(home("registries", hashlib.sha256(question.encode()).hexdigest()[:24]))
    known = ""
    with suppress(OSError, ValueError):
        known, expires = json.loads(file.read_text())
        if time.time() < expires:
            return str(known)
    answer = ask()
    with suppress(OSError):
        file.parent.mkdir(mode=0o700, exist_ok=True)
        file.write_text(
            json.dumps([answer or known, time.time() + (KEPT_SECONDS if answer else RETRY_SECONDS)])
        )
    return answer or known


def _npm_default() -> str:
    npm = shutil.which("npm")
    return _output([npm, "config", "get", "registry"]) if npm else ""


def _output(command: list[str]) -> str:
    # Away from any project, whose settings would otherwise answer.
    return subprocess.run(
        command, cwd="/", capture_output=True, text=True, timeout=ASK_SECONDS
    ).stdout.strip()


def _named_hosts(base: Snapshot) -> list[str]:
    patterns = {path: p for path in base.files if (p := NAMED_REGISTRIES.get(path.rpartition("/")[2]))}
    return [host for path, text in base.texts(patterns).items() for host in re.findall(patterns[path], text)]


def addresses(text: str) -> list[str]:
    return [re.sub(r"//[^/]*@", "//", url) for url in _web(text)]


def _web(text: str) -> list[str]:
    return [url for url in text.split() if url.startswith(("http://", "https://"))]


def _pip_settings() -> dict[str, str]:
    parser = configparser.RawConfigParser(strict=False)
    with suppress(configparser.Error):  # pip itself would refuse such a file
        parser.read(map(os.path.expanduser, (*PIP_FILES, os.environ.get("PIP_CONFIG_FILE", ""))))
    settings = {
        key.replace("_", "-"): value
        for section in ("global", "install")
        if parser.has_section(section)
        for key, value in parser.items(section)
    }
    uv = parse_manifest(_read("~/.config/uv/uv.toml"), is_toml=True)
    indexes = [index for index in uv.get("index", []) if isinstance(index, dict) and index.get("default")]
    if url := indexes[0].get("url") if indexes else uv.get("index-url"):
        settings["index-url"] = str(url)
    for key, names in {
        "index-url": ("PIP_INDEX_URL", "UV_INDEX_URL", "UV_DEFAULT_INDEX"),
        "extra-index-url": ("PIP_EXTRA_INDEX_URL", "UV_EXTRA_INDEX_URL"),
        "trusted-host": ("PIP_TRUSTED_HOST",),
    }.items():
        for value in filter(None, map(os.environ.get, names)):
            settings[key] = value
    return settings


def _npm_settings() -> dict[str, str]:
    line = r"""(?m)^[ \t]*((?:@[\w.-]+:)?registry|cafile)\s*=\s*["']?([^\s"']+)"""
    settings = dict(re.findall(line, _read(os.environ.get("NPM_CONFIG_USERCONFIG", "~/.npmrc"))))
    for name, value in os.environ.items():
        if name.lower() in ("npm_config_registry", "npm_config_cafile"):
            settings[name.lower().removeprefix("npm_config_")] = value
    return settings


def _read(path: str) -> str:
    file = Path(os.path.expanduser(path))
    return file.read_text("utf-8-sig", "replace") if file.is_file() else ""
