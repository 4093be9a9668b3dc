"""localdost as an operator runs it. A test acts on it over HTTP, and looks into its database with the ORM."""

import os
import sys
import time
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from types import SimpleNamespace

import environ
import psutil
import redis
from django.conf import settings
from django.db import connections
from django.db.models import F
from django.db.utils import load_backend
from django.utils import timezone
from django_q.models import OrmQ, Schedule
from django_q.tasks import async_task

from localdost.base.queue import QUEUES, pools_of
from localdost.server.startup import MINUTE_SCHEDULE
from reviews.models import OutboxMessage, Run
from tests.support.faults.processes import Program, children_named, family, free_port, kill_alone
from tests.support.model_servers import ModelServer
from tests.support.push import PushService
from watches.models import GitHubLink, Watch


class Installation:
    """With PostgreSQL and Redis, the server and the worker are two commands. Without, `serve` is all."""

    def __init__(self, folder, logs, model, phone, postgres=None, broker=None, **variables):
        self.home, self.temporary, self.logs = folder / "home", folder / "tmp", logs
        self.model, self.phone, self.postgres, self.broker = model, phone, postgres, broker
        self.temporary.mkdir(parents=True)
        (self.home / "keys").mkdir(parents=True)
        (self.home / "keys/django").write_text(settings.SECRET_KEY)  # messages are signed with it
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        self.variables = {
            **os.environ,
            **model.variables("ollama"),
            "LOCALDOST_LLM": "ollama",
            "LOCALDOST_HOME": str(self.home),
            "LOCALDOST_PUSH_HOSTS": phone.host,
            "LOCALDOST_API_READS": "100000",
            "LOCALDOST_API_WRITES": "100000",
            "TMPDIR": str(self.temporary),
            **({"DATABASE_URL": postgres.url, "REDIS_URL": broker.url} if postgres else {}),
            **variables,
        }
        self.server = self._command("serve", "--port", port, *(["--no-worker"] if postgres else []))
        self.worker = self._command("worker") if postgres else self.server
        self._last_minute = 0

    def _command(self, *args):
        command = [Path(sys.executable).with_name("localdost"), *args]
        log = self.logs / f"{args[0]}.log"
        return Program(command, log, lambda said: "Ctrl-C" in said, env=self.variables, cwd=self.logs)

    def start(self):
        """Whatever is not running."""
        for program in filter(None, (self.postgres, self.broker, self.server, self.worker)):
            program.start()

    @contextmanager
    def as_our_database(self):
        url = self.variables.get("DATABASE_URL", f"sqlite:///{self.home}/localdost.sqlite3")
        given = environ.Env.db_url_config(url)
        if "sqlite" in given["ENGINE"]:
            given["OPTIONS"] = {"timeout": 60, "transaction_mode": "IMMEDIATE"}
        complete = connections.configure_settings({"default": given})["default"]
        usual = connections["default"]
        connections["default"] = load_backend(given["ENGINE"]).DatabaseWrapper(complete)
        try:
            yield
        finally:
            connections["default"].close()
            connections["default"] = usual

    # Processes

    def workers(self, queue):
        """The processes that the dispatcher has forked for a queue."""
        return [
            worker
            for dispatcher in children_named(self.worker.process, "dispatcher")
            for worker in children_named(dispatcher, f"{queue} queue")
        ]

    def helpers(self):
        """What workers have started and not ended: git, a sandbox, a test."""
        return [each for worker in self.pool() for each in family(worker)[1:]]

    def pool(self):
        return [worker for queue in pools_of(QUEUES) for worker in self.workers(queue)]

    def worker_of(self, process):
        return next(worker for worker in self.pool() if process in family(worker))

    def client_at(self, port):
        """The process that has a connection from this port, or to it."""
        for process in {*family(self.worker.process), *family(self.server.process)}:
            with suppress(psutil.Error):
                live = [each for each in process.net_connections("tcp") if each.status == "ESTABLISHED"]
                if any(port in (each.laddr.port, each.raddr.port) for each in live):
                    return process
        return None

    def kill_at(self, port):
        kill_alone(self.worker_of(self.client_at(port)))

    def checkouts(self):
        return [path.name for path in self.temporary.glob("localdost-*")]

    # Time

    def age(self, rows, column):
        rows.update(**{column: F(column) - timedelta(hours=1)})

    def outwait_job(self, model=Run):
        self.age(model.running(), "heartbeat_at")

    def outwait_lease(self):
        self.age(GitHubLink.objects.all(), "busy_until")
        self.outwait_retries()

    def outwait_retries(self):
        self.age(GitHubLink.objects.all(), "resting_until")
        self.age(OutboxMessage.objects.exclude(kind="push"), "due_at")
        self.age(Watch.objects.all(), "next_poll_at")

    def run_the_schedule(self):
        """As django-q2 does each minute. Called in a loop, it does so every second or two."""
        if time.monotonic() - self._last_minute < 1.5:
            return
        self._last_minute = time.monotonic()
        broker = SimpleNamespace(list_key="chores", enqueue=self._send_chore)
        async_task(Schedule.objects.get(name=MINUTE_SCHEDULE).func, cluster="chores", broker=broker)

    def _send_chore(self, message):
        if not self.broker:
            OrmQ.objects.create(key="chores", payload=message, lock=timezone.now())
        else:
            with redis.from_url(self.broker.url) as client:
                client.rpush("django_q:chores:q", message)


@contextmanager
def installed(folder, logs, **details):
    phone = PushService()
    with ModelServer() as model:
        installation = Installation(folder, logs, model, phone, **details)
        try:
            installation.start()
            yield installation
        finally:
            installation.worker.kill()
            installation.server.kill()
            phone.shutdown()
            phone.server_close()
