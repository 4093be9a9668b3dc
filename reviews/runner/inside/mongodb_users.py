"""Creates accounts, given as database, user and password. MongoDB refuses a sign-in that it does not know."""

import socket
import struct
import sys

OP_MSG = 2013


def document(fields: dict) -> bytes:  # type: ignore[type-arg]
    """BSON, for text and empty lists only. The server's newer releases come with no shell."""
    body = b""
    for name, value in fields.items():
        if isinstance(value, str):
            text = value.encode() + b"\0"
            body += b"\x02" + name.encode() + b"\0" + struct.pack("<i", len(text)) + text
        else:
            body += b"\x04" + name.encode() + b"\0" + document({})
    return struct.pack("<i", len(body) + 5) + body + b"\0"


def main(port: str, *words: str) -> None:
    for database, user, password in zip(words[::3], words[1::3], words[2::3]):  # noqa: B905
        # Access control is off, so an account needs no role.
        command = document({"createUser": user, "pwd": password, "roles": [], "$db": database})
        with socket.create_connection(("127.0.0.1", int(port))) as server:
            server.sendall(struct.pack("<iiiiIB", len(command) + 21, 1, 0, OP_MSG, 0, 0) + command)
            server.recv(65536)


if __name__ == "__main__":
    main(*sys.argv[1:])
