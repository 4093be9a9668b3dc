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

# Requests
MAX_BODY_BYTES = 2 * MB  # a form or a JSON body; no page takes a file
MAX_FORM_FIELDS = 1000
READS_PER_MINUTE = 600  # of the API, for one person
WRITES_PER_MINUTE = 120  # of the API and the pages together
MAX_WRONG_PASSWORDS = 5  # in 15 minutes, for one username
MAX_WRONG_PASSWORDS_FROM_ADDRESS = 30  # an office shares one
MAX_TOKENS = 50  # for one person
