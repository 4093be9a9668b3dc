"""The package registries that this machine is set up for, without their credentials."""

import configparser
import os
import re
import shutil
import subprocess
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from reviews.engine.change import Snapshot
from reviews.runner.manifests import parse_manifest

NPM_SECONDS = 30
# Yarn 1 downloads from the address in its lockfile, whatever registry is set.
LOCKED_TARBALL = r'(?m)^  resolved "https://([\w.:-]+)/[^"\n]*/-/[^"\n]*\.tgz'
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
    """`base` is the base branch, whose lockfiles are the owner's. A change's own add no host."""
    # pip has no public way to ask where its default index keeps the files.
    from pip._internal.models.index import PyPI

    pip, npm = _pip_settings(), _npm_settings()
    if "registry" not in npm:
        npm["registry"] = _npm_default()
    variables = {name: os.environ[name] for name in CERTIFICATE_VARIABLES if os.environ.get(name)}
    for name, file in (("PIP_CERT", pip.get("cert")), ("SSL_CERT_FILE", pip.get("cert"))):
        variables |= {name: file} if file and name not in variables else {}
    if "cafile" in npm:
        variables.setdefault("NODE_EXTRA_CA_CERTS", npm["cafile"])
    variables = {name: os.path.realpath(path) for name, path in variables.items()}
    certificates = tuple(set(variables.values()))

    index = _addresses(pip.get("index-url", ""))[:1]
    extra = _addresses(pip.get("extra-index-url", ""))
    scopes = {
        key: found[0] for key, url in npm.items() if key.endswith("registry") and (found := _addresses(url))
    }
    settings = {
        ("PIP_INDEX_URL", "UV_DEFAULT_INDEX"): " ".join(index),
        ("PIP_EXTRA_INDEX_URL", "UV_INDEX"): " ".join(extra),
        ("PIP_TRUSTED_HOST", "UV_INSECURE_HOST"): " ".join(pip.get("trusted-host", "").split()),
        ("YARN_REGISTRY", "YARN_NPM_REGISTRY_SERVER", "pnpm_config_registry"): scopes.get("registry", ""),
    }
    variables |= {name: value for names, value in settings.items() if value for name in names}
    variables |= {f"npm_config_{key}": url for key, url in scopes.items()}
    named = (urlsplit(url).netloc for url in (*index, *extra, *scopes.values()))
    hosts = (PyPI.netloc, PyPI.file_storage_domain, *named, *(_locked_hosts(base) if base else ()))
    return Registries(tuple(dict.fromkeys(hosts)), variables, certificates)


@cache
def _npm_default() -> str:
    if not (npm := shutil.which("npm")):
        return ""
    # Away from any project, whose .npmrc would otherwise answer.
    command = [npm, "config", "get", "registry"]
    return subprocess.run(
        command, cwd="/", capture_output=True, text=True, timeout=NPM_SECONDS
    ).stdout.strip()


def _locked_hosts(base: Snapshot) -> list[str]:
    lockfiles = base.texts(path for path in base.files if path.rpartition("/")[2] == "yarn.lock")
    return [host for text in lockfiles.values() for host in re.findall(LOCKED_TARBALL, text)]


def _addresses(text: str) -> list[str]:
    return [re.sub(r"//[^/]*@", "//", url) for url in text.split() if url.startswith(("http://", "https://"))]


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
