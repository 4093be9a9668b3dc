from importlib import import_module

from django.apps import AppConfig

RECEIVERS = (
    "reviews.features.drafts.receivers",
    "reviews.features.github.receivers",
    "reviews.features.inbox.receivers",
    "reviews.features.notifications.receivers",
    "reviews.features.operations.receivers",
    "reviews.features.runs.receivers",
    "reviews.features.watches.receivers",
)


class ReviewsConfig(AppConfig):
    name = "reviews"

    def ready(self) -> None:
        for module in RECEIVERS:
            import_module(module)
