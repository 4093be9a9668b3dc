"""One POST to a checked address. It follows no redirect, uses no proxy and reads no answer but the status."""

import socket
import ssl
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache
from http.client import HTTPConnection, HTTPException
from urllib.parse import urlsplit

from reviews.engine.errors import InputError
from reviews.features.notifications.addresses import Target, UnknownHost, checked_target

TIMEOUT_SECONDS = 10
MAX_ADDRESSES_TRIED = 3


class NotDelivered(InputError):
    """Its message never holds the address, which is a secret."""

    def __init__(self, reason: str, *, may_pass: bool = False, status: int = 0) -> None:
        super().__init__(reason)
        self.may_pass, self.status = may_pass, status


def post(url: str, body: bytes, headers: dict[str, str]) -> None:
    try:
        target = checked_target(url)
    except InputError as error:
        raise NotDelivered(str(error), may_pass=isinstance(error, UnknownHost)) from None
    parts = urlsplit(url)
    try:
        with closing(HTTPConnection(target.host, target.port)) as connection:
            connection.sock = _connect(target)
            path = parts._replace(scheme="", netloc="").geturl()
            with _deadline(connection.sock):
                connection.request("POST", path, body, {"Host": parts.netloc, **headers})
                status = connection.getresponse().status
    except ssl.SSLCertVerificationError:
        raise NotDelivered(f"The certificate of {target.host} is not trusted.") from None
    except (OSError, HTTPException):
        raise NotDelivered(f"{target.host} did not answer.", may_pass=True) from None
    if status not in range(200, 300):
        may_pass = status in (408, 429) or status >= 500
        advice = "It may be busy." if may_pass else "Remove this device and add it again."
        raise NotDelivered(f"{target.host} answered {status}. {advice}", may_pass=may_pass, status=status)


@contextmanager
def _deadline(link: socket.socket) -> Iterator[None]:
    """A socket's timeout starts anew with each byte, so a server that trickles could keep a worker."""

    def hang_up() -> None:
        with suppress(OSError):
            socket.socket.shutdown(link, socket.SHUT_RDWR)  # beneath TLS, which another thread is reading

    timer = threading.Timer(TIMEOUT_SECONDS, hang_up)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def _connect(target: Target) -> socket.socket:
    failure = OSError()
    for address in target.addresses[:MAX_ADDRESSES_TRIED]:
        try:
            plain = socket.create_connection((address, target.port), TIMEOUT_SECONDS)
        except OSError as error:
            failure = error
        else:
            return _tls().wrap_socket(plain, server_hostname=target.host) if target.is_secure else plain
    raise failure


@cache
def _tls() -> ssl.SSLContext:
    from requests.utils import DEFAULT_CA_BUNDLE_PATH

    context = ssl.create_default_context()
    context.load_verify_locations(DEFAULT_CA_BUNDLE_PATH)  # some builds of Python know of no system store
    return context
