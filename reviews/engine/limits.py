"""Limits that several modules share. The others stand beside the code that they bound."""

KB = 1024
MB = 1024 * KB

# Reading a change
MAX_CHANGED_FILES = 20_000
MAX_BLOB_BYTES = 8 * MB  # above any hand-written file, and above most lockfiles
MAX_CONFIG_BYTES = 256 * KB
MAX_REPORT_BYTES = 256 * MB
GIT_NETWORK_SECONDS = 900

# What a prompt or a page shows
MAX_SIGNALS_SHOWN = 40
MAX_CITATION_LINES = 200
