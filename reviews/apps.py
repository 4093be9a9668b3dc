from django.apps import AppConfig

from localdost.base.queue import load_broker
from localdost.discovery import import_submodules, in_features


class ReviewsConfig(AppConfig):
    name = "reviews"

    def ready(self) -> None:
        for package in in_features("receivers"):
            import_submodules(package)
        load_broker()
