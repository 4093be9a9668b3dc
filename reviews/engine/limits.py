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
MAX_LISTING_BYTES = 64 * MB  # a commit's paths and ids: about 500,000 files
MAX_PATH_CHARS = 4096
MAX_UNCOMMITTED_BYTES = 1024 * MB  # each run reads and copies them all
MAX_LINKS = 2_000_000  # 50,000 files have about 200,000; globs can link each file to every other
MAX_ROUTES = 50_000  # of one framework; mounts multiply, so a few lines can declare any number
MAX_ROUTE_CHARS = 1_000  # of one route
MAX_MOUNT_DEPTH = 50
MAX_READ_BYTES = 128 * MB
MAX_READ_LINES = 5_000_000
MAX_CHANGED_LINES = 500_000
MAX_PARSED_CHARS = 1_000_000
MAX_TREE_DEPTH = 1000  # a node's parent is found from the root, so depth multiplies every later step
MAX_LINE_CHARS = 1000  # patterns see no more of a line
MAX_GLOB_CHARS = 20_000  # with its braces written out
MAX_EXPANDED_CHARS = 4 * MAX_CONFIG_BYTES  # with every alias written out
MAX_INSTRUCTIONS_BYTES = 16 * KB
MAX_CODEOWNERS_BYTES = 3 * MB  # GitHub ignores a larger file too
MAX_REPORT_ENTRIES = 500_000  # in Cobertura, a file counts once for each source folder
MAX_REPORT_PATH_CHARS = 1000
MAX_XML_DEPTH = 100
MAX_OWN_LENSES = 100
MAX_PATTERN_CHARS = 4000
SECONDS_PER_PATTERN = 1.0
MAX_ANSWER_BYTES = 32 * MB  # the longest answer, streamed a token at a time, takes about 5 MB
MAX_READABLE_BYTES = 1 * MB
MAX_BACKUP_RATIO = 300  # at the level at which we write, deflate never passes 230
MAX_BACKUP_ROW_BYTES = 256 * MB
MAX_SEARCH_LENGTH = 200
MAX_NOTE_LENGTH = 2000
MAX_ITEMS = 300
MAX_NOTES = 500  # for one branch or pull request
MAX_MEMORY_LENGTH = 2000
MAX_MISSION_LENGTH = 4000
MAX_STORE_BYTES = 5000 * MB
MAX_DISMISSALS = 200  # the newest; each is a line of the reviewer's brief
