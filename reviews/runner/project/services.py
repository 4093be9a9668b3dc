"""Turns a job's containers into built-in services, and points its variables at them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from reviews.engine.config.suites import BUILT_IN_SERVICES, Service
from reviews.runner.project.jobs import Container


class Kind(NamedTuple):
    images: str
    schemes: str
    port: int
    port_variable: str
    url_variable: str


KINDS = {
    "postgres": Kind("postg|pgvector|timescale", "postg|psql|pgsql", 5432, "PGPORT", "DATABASE_URL"),
    "mysql": Kind("mysql|mariadb|percona", "mysql|mariadb", 3306, "MYSQL_PORT", "MYSQL_URL"),
    "mongodb": Kind("mongo", "mongodb$", 27017, "MONGODB_PORT", "MONGODB_URL"),
    "redis": Kind("redis|valkey", "redis$|valkey", 6379, "REDIS_PORT", "REDIS_URL"),
    "mail": Kind("mailpit|mailhog|maildev|mailcatcher|inbucket", "smtp$", 1025, "SMTP_PORT", ""),
}
LOCAL_HOSTS = ("localhost", "127.0.0.1", "0.0.0.0")
URL = re.compile(
    r"(?P<scheme>[\w+]+)://(?:(?P<user>[^:@/]*)(?::(?P<password>[^@/]*))?@)?(?P<host>[\w.-]+)(?::(?P<port>\d+))?"
    r""
    r"(?P<rest>(?:/(?P<database>[\w.-]*))?(?P<query>\?.*)?)"
)


def built_in(image: str) -> str:
    name = image.partition(":")[0].lower()
    if re.search("express|commander|insight|exporter|admin|postgrest", name):  # a tool for one
        return ""
    return next(
        (n for n, kind in KINDS.items() if n in BUILT_IN_SERVICES and re.search(kind.images, name)), ""
    )


def image_runtimes(images: Iterable[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for image in images:
        if named := re.search(r"(?:^|/)(python|node|go)(?:lang)?:([\d.]+)", image):
            found.setdefault(named[1], []).append(named[2])
    return found


class Services:
    def __init__(self, containers: Sequence[Container], env: Mapping[str, str], choice: str = "") -> None:
        """`env` is what the tests get. A job with a matrix starts every database, and uses one."""
        self._env = env
        self.containers = {name: each for each in reversed(containers) if (name := built_in(each.image))}
        self.unknown = [each.name for each in containers if not built_in(each.image)]
        about_database = (value for key, value in env.items() if re.search("DB|DATABASE|TOX|SETTINGS", key))
        said = f"{choice} {' '.join(about_database)}".lower()
        used = [name for name in ("postgres", "mysql") if re.search(KINDS[name].images, said)]
        if "sqlite" in choice.lower() or ("sqlite" in said and not used):
            used = []
        elif len(used) != 1 or used[0] not in self.containers:
            used = ["postgres" if "postgres" in self.containers else "mysql"]
        for name in {"postgres", "mysql"}.difference(used):
            self.containers.pop(name, None)
        self._hosts = {*LOCAL_HOSTS, *(each.name for each in containers if built_in(each.image))}
        self.services = {name: self._service(name) for name in KINDS if name in self.containers}

    def _service(self, name: str) -> Service:
        container = self.containers[name]
        url = next((url for value in self._env.values() if (url := self._url(value, name))), None)
        settings: dict[str, object] = {"name": name}
        if name in ("postgres", "mysql", "mongodb"):
            named = {"database": "(?:DB|DATABASE)", "user": "USER(?:NAME)?"}
            for key, ending in named.items():
                given = (
                    v
                    for k, v in container.env.items()
                    if re.fullmatch(rf"(?:(?:POSTG|MYSQL|MARIA|MONGO)\w*_)?{ending}", k)
                )
                if re.fullmatch(r"[\w.-]+", value := (url and url[key]) or next(given, "") or ""):
                    settings[key] = value
            if name == "postgres":  # as its image does
                settings.setdefault("database", settings.get("user", "postgres"))
        published = (re.search(rf"\b(\d{{4,5}}):{KINDS[name].port}\b", port) for port in container.ports)
        port = next((int(found[1]) for found in published if found), KINDS[name].port)
        if port != KINDS[name].port and 1024 < port < 65536:
            settings["port"] = port
        return Service.model_validate(settings)

    def _url(self, value: str, name: str) -> re.Match[str] | None:
        url = URL.fullmatch(value)
        return (
            url
            if url and url["host"] in self._hosts and re.match(KINDS[name].schemes, url["scheme"])
            else None
        )

    def pointed(self, key: str, value: str) -> str:
        """The value, with our address in place of a container's."""
        for name, service in self.services.items():
            kind = KINDS[name]
            port = f"${{{kind.port_variable}}}"
            if url := self._url(value, name):
                is_ours = (url["user"], url["database"]) == (service.user, service.database)
                if (
                    name == "postgres"
                    and is_ours
                    and url["scheme"] in ("postgres", "postgresql")
                    and not url["query"]
                ):
                    return f"${{{kind.url_variable}}}"
                user = f"{url['user']}@" if url["user"] and name in ("postgres", "mysql") else ""
                return f"{url['scheme']}://{user}127.0.0.1:{port}{url['rest']}"
            if "PORT" in key.upper() and value == str(service.port or kind.port):
                return port
            if value == self.containers[name].name and re.search("HOST|SERVER|ADDR", key.upper()):
                return "127.0.0.1"
        return value
