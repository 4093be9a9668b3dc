"""Keeps this release's data for later ones to open: `python -m tests.releases.freeze`. It needs Chromium.

It writes tests/releases/VERSION/. Run it before a release, and never again for a version that is out.
Its passwords and keys were made for that folder, and open nothing else.
"""

import getpass
import json
import os
import re
import shutil
import socket
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

import pytest

HERE = Path(__file__).parent
UNHURRIED = {"read": "10000/minute", "write": "10000/minute"}


def freeze(world, repo, backend, push_service, work, home, tmp_path, settings, caplog):
    from django.db import connection

    from localdost.backup.saving import save_backup
    from localdost.base.keys import forget_key, key
    from tests.releases import opening
    from tests.releases.a_days_work import PASSWORD, VARIABLE, Team

    settings.REST_FRAMEWORK = settings.REST_FRAMEWORK | {"DEFAULT_THROTTLE_RATES": UNHURRIED}
    key("django", lambda: settings.SECRET_KEY)
    team = Team(work)
    team.add_devices(push_service(), push_service(503))
    team.work_through(team.review_a_branch(repo, backend))
    team.push_again(repo)
    team.use_github(world)
    team.leave_news_unsent()
    caplog.clear()
    move_away(
        {
            world.github.url: "https://github.example",
            str(repo.path): "/srv/shop",
            str(home): "/var/lib/localdost",
            str(tmp_path): "/scratch",
            f"{tempfile.gettempdir()}/": "/scratch/",
            sys.prefix: "/opt/localdost",
            f"{sys.base_prefix}/": "/usr/",
            str(HERE.parents[1]): "/opt/localdost",
        }
    )
    assert not opening.empty_tables()
    for name in set(os.listdir(home / "keys")) - {"django", "encryption"}:
        forget_key(name)  # a private key in a repository sets off alarms, and this one is made again

    folder = HERE / version("localdost")
    shutil.rmtree(folder, ignore_errors=True)
    for name in ("keys", "artifacts"):
        shutil.copytree(home / name, folder / name)
    dump = "\n".join(connection.connection.iterdump()) + "\n"
    places = (tempfile.gettempdir(), str(Path.home()), f"pytest-of-{getpass.getuser()}")
    assert not re.findall(rf".{{0,40}}(?<![\w.])(?:{'|'.join(map(re.escape, places))})/.{{0,40}}", dump)
    assert not re.search(rf"[/@]{re.escape(socket.gethostname())}\b", dump)
    (folder / "database.sql").write_text(dump)
    save_backup(folder / "backup.zip")
    known = {
        "password": PASSWORD,
        "token": team.owner.token,
        "variable": VARIABLE,
        "addresses": opening.addresses_that_open(),
    }
    (folder / "known.json").write_text(json.dumps(known, indent=1) + "\n")


def move_away(places):
    """Puts made-up folders and hosts in place of this machine's."""
    from django.db import connection, models

    from localdost.backup import tables
    from reviews.models import Device

    with connection.cursor() as cursor:
        for model in tables.saved_models(tables.applied_migrations()):
            for field in model._meta.concrete_fields:
                if isinstance(field, models.CharField | models.TextField | models.JSONField):
                    column = f'"{field.column}"'
                    change = f"UPDATE {model._meta.db_table} SET {column} = replace({column}, %s, %s)"
                    cursor.executemany(change, places.items())
    for device in Device.objects.all():
        device.address = re.sub(r"http://[^/]+", "https://push.example", device.address)
        device.save()


if __name__ == "__main__":
    sys.exit(pytest.main([__file__, "-q", "--tb=short", "-o", "python_functions=freeze"]))
