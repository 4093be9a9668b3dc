"""What an admin types into a watch's test settings."""

import re

from localdost.server.startup import load_django
from tests.fuzz.run import Target

load_django()


def settings_text(content):
    from reviews.features.tests.setup import parse_hosts, parse_variables

    text = content[1:].decode(errors="replace")
    if content[:1] == b"h":
        hosts = parse_hosts(text)
        assert parse_hosts("\n".join(hosts)) == hosts
        assert all(re.fullmatch(r"[a-z0-9][a-z0-9.:-]*", host) for host in hosts)
    else:
        for name, value in parse_variables(text).items():
            assert name.isidentifier()
            assert "\0" not in value  # no environment can hold it
            assert value in text.replace("\r\n", "\n")


TARGETS = {
    "settings_text": Target(
        settings_text,
        [
            b"hnpm.example.com, Cache.example.com:8443\r\n",
            b"v# keys\nexport TOKEN=abc # old\nKEY='two\r\nlines'\nEMPTY=\nQUOTED = \"a#b\" # why\n",
        ],
    )
}
