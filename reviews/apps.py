from django.apps import AppConfig

from localdost.discovery import import_submodules
from localdost.queue import load_broker


class ReviewsConfig(AppConfig):
    name = "reviews"

    def ready(self) -> None:
        import_submodules("reviews.receivers")
        load_broker()
