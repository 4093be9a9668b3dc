"""Each module in a views package brings its own `urlpatterns`."""

from localdost.discovery import import_submodules

VIEW_PACKAGES = ("localdost.accounts.views", "localdost.ui.views", "reviews.views")

urlpatterns = [
    pattern
    for package in VIEW_PACKAGES
    for module in import_submodules(package)
    for pattern in getattr(module, "urlpatterns", ())
]
