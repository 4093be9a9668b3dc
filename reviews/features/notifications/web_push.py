"""Web Push. The payload is encrypted for one browser, and signed with this server's VAPID key."""

import base64
import json
import time
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings

from localdost.base.keys import push_key
from reviews.engine.errors import InputError
from reviews.features.notifications.transport import post
from reviews.models import Device, Notification

KEPT_SECONDS = 24 * 3600  # by the push service, for a phone that is off
SIGNATURE_SECONDS = 12 * 3600  # services refuse more than a day, by their own clock


def public_key() -> str:
    from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

    point = _vapid().public_key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return base64.urlsafe_b64encode(point).decode().rstrip("=")


def check_subscription(endpoint: str, p256dh: str, auth: str) -> None:
    from cryptography.hazmat.primitives.asymmetric.ec import SECP256R1, EllipticCurvePublicKey

    try:
        point, secret = _decoded(p256dh), _decoded(auth)
        EllipticCurvePublicKey.from_encoded_point(SECP256R1(), point)
        if (len(point), len(secret)) != (65, 16) or "[" in endpoint:
            raise ValueError
    except ValueError:
        raise InputError(
            "This is not a subscription as a browser makes it. Turn notifications on again."
        ) from None


def send(device: Device, news: Notification) -> None:
    import http_ece
    from cryptography.hazmat.primitives.asymmetric.ec import SECP256R1, generate_private_key

    payload = {
        "title": news.title,
        "body": news.body,
        "path": news.path,
        "tag": news.key,
        "urgency": news.urgency,
    }
    body = http_ece.encrypt(
        json.dumps(payload, ensure_ascii=False).encode(),
        private_key=generate_private_key(SECP256R1()),  # a new one for each message, as RFC 8291 asks
        dh=_decoded(device.public_key),
        auth_secret=_decoded(device.secret),
    )
    endpoint = urlsplit(device.address)
    claims = {
        "aud": f"{endpoint.scheme}://{endpoint.netloc}",
        "sub": f"https://{urlsplit(settings.LOCALDOST_URL).hostname}",
        "exp": int(time.time()) + SIGNATURE_SECONDS,
    }
    headers = {"Content-Encoding": "aes128gcm", "TTL": str(KEPT_SECONDS), "Urgency": news.urgency}
    post(device.address, body, headers | _vapid().sign(claims))


def _decoded(key: str) -> bytes:
    return base64.b64decode(key + "=" * (-len(key) % 4), b"-_", True)


def _vapid() -> Any:
    from py_vapid import Vapid

    vapid = Vapid.from_pem(push_key().encode() + b"\n")
    vapid.conf = {"no-strict": True}  # or it refuses a host name without a dot
    return vapid
