"""The demo is an ordinary watch on an ordinary repository; only its removal is special."""

import sys
from pathlib import Path

from localdost.base.paths import home
from reviews.demo.repository import build_shop
from reviews.features.watches.service import add_watch, demo_folder, remove_demo, review_branch
from watches.models import Watch


def offer_demo() -> None:
    """Installs it once for a data folder, so that it stays away after it is removed."""
    if not _marker().exists():
        install_demo()


def install_demo() -> Watch:
    if (watch := Watch.objects.filter(is_demo=True).first()) and demo_folder().is_dir():
        return watch
    remove_demo()
    branches = build_shop(demo_folder())
    _lend_environment()
    watch = add_watch(str(demo_folder()), "Demo shop")
    # The rules backend, because nobody has asked to spend money on a model for this.
    watch.is_demo, watch.trusted, watch.backend = True, True, "rules"
    watch.mission = "Customers can find a product and pay the right amount for it, on any screen."
    watch.save(update_fields=["is_demo", "trusted", "backend", "mission"])
    for branch in reversed(branches):  # lists show the newest first
        review_branch(watch, branch)
    _marker().touch()
    return watch


def settle_demo() -> None:
    """After a restore, which may have brought the demo to another folder and another installation."""
    if demo_folder().is_dir():
        Watch.objects.filter(is_demo=True).update(location=str(demo_folder().resolve()))
        _lend_environment()


def _lend_environment() -> None:
    """As the shop's own environment, ours spares its tests an install and the network."""
    link = demo_folder() / ".venv"
    if link.is_symlink():
        link.unlink()
    if not link.exists():
        link.symlink_to(sys.prefix)


def _marker() -> Path:
    return Path(home("demo-offered"))
