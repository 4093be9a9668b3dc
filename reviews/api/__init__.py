"""What the endpoints under /api/v1/ share. Each feature brings its own."""
