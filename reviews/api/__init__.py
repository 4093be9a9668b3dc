"""Each module here with `urlpatterns` is mounted under /api/v1/. What they share is in frame/."""
