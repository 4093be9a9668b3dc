"""Pages. Each module lists its own `urlpatterns`."""
