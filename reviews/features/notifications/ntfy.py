"""ntfy. A message is published as JSON to the server's root, since headers cannot carry every character."""

import json
import re
from hashlib import sha256

from localdost.base.links import link_to
from reviews.engine.errors import InputError
from reviews.features.notifications.transport import post
from reviews.models import Device, Notification

PRIORITIES = {"low": 2, "normal": 3, "high": 4}


def topic_address(typed: str, token: str) -> str:
    """The ntfy apps show a topic without its scheme."""
    address = typed.strip().rstrip("/")
    address = address if "://" in address else f"https://{address}"
    if not re.fullmatch(r"\w+://[^/?]+/([^?]*/)?[\w-]{1,64}", address, re.ASCII):
        raise InputError("End the address with the topic's name: up to 64 letters, digits, - and _.")
    if not re.fullmatch(r"[!-~]*", token):
        raise InputError("An access token has no spaces or accents. Copy it again from ntfy.")
    return address


def send(device: Device, news: Notification) -> None:
    server, _, topic = device.address.rpartition("/")
    message = {
        "topic": topic,
        "title": news.title,
        "message": news.body,
        "click": link_to(news.path, device.site),
        "priority": PRIORITIES[news.urgency],
    }
    # If a crash makes us send it again, the second replaces the first.
    headers = {"Content-Type": "application/json", "X-Sequence-ID": sha256(news.key.encode()).hexdigest()}
    if device.secret:
        headers["Authorization"] = f"Bearer {device.secret}"
    post(f"{server}/", json.dumps(message).encode(), headers)
