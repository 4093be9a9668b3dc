from django.apps import AppConfig

from localdost.discovery import import_submodules


class ReviewsConfig(AppConfig):
    name = "reviews"

    def ready(self) -> None:
        import_submodules("reviews.receivers")
