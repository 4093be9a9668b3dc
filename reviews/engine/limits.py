"""How much input localdost takes. docs/limits.md says what happens past each limit.

A cap on what is merely shown stands beside its code.
"""

KB = 1024
MB = 1024 * KB

# A repository and a change
MAX_LISTING_BYTES = 64 * MB  # about 500,000 files
MAX_PATH_CHARS = 4096
MAX_CHANGED_FILES = 20_000
MAX_UNCOMMITTED_BYTES = 1024 * MB  # each run reads and copies them all
MAX_PACKAGE_LINKS = 1_000_000  # past it, a file that would link to whole packages counts as unread
MAX_LINKS = 2_000_000  # 50,000 files have about 200,000; globs can link each file to every other
MAX_BLOB_BYTES = 8 * MB  # above any hand-written file, and above most lockfiles
MAX_CHANGED_LINES = 500_000
MAX_READ_BYTES = 128 * MB  # both versions of every changed text file, whole
MAX_READ_LINES = 5_000_000  # likewise
MAX_PARSED_CHARS = 1_000_000
MAX_TREE_DEPTH = 1000  # a node's parent is found from the root, so depth multiplies every later step
MAX_LINE_CHARS = 1000
MAX_HELD_NODES = 2_000_000  # of the syntax trees that are kept to find code that moved between files
MAX_LEXED_CHARS = 200_000
MAX_LEXED_LINE_CHARS = 5000  # some lexers take quadratic time on a long line
MAX_LEXING_SECONDS = 1.0  # or on comments that never close
MAX_ALIAS_TARGETS = 100  # every import may try them all
MAX_REEXPORTS = 12
MAX_SYMBOLS_TRACED = 40
MAX_CALLER_FILES = 40  # parsed for one change
MAX_IMPORTERS_READ = 150  # for one symbol
MAX_ROUTES = 50_000  # of one framework; mounts multiply, so a few lines can declare any number
MAX_ROUTE_CHARS = 1000
MAX_ROUTE_PARTS = 100  # of its path, or of its handler
MAX_CONSTANT_DEPTH = 4
MAX_MOUNT_DEPTH = 50
MAX_MOUNT_TABLES = 20  # in one file, which is searched for each
MAX_RAILS_STATEMENT_CHARS = 2000
STAGE_SECONDS = 60  # of CPU time; an ordinary change takes under 2 in all
MAX_URL_LENGTH = 4000  # with a token in it
GIT_NETWORK_SECONDS = 900
GIT_SILENCE_SECONDS = 120

# Tests at risk
MAX_ARGUMENTS = 200
MAX_MATCHER_CHARS = 2000
MATCHER_SECONDS = 0.05  # a stage's deadline cannot interrupt one search
MAX_ALIGNED_PAIRS = 250_000  # of a token of the text and one of the value

# Settings in a repository
MAX_CONFIG_BYTES = 256 * KB
MAX_EXPANDED_CHARS = 4 * MAX_CONFIG_BYTES  # with every alias written out
MAX_GLOB_CHARS = 20_000  # with its braces written out
MAX_OWN_LENSES = 100
MAX_PATTERN_CHARS = 4000
MAX_PATTERN_REPEATS = 100_000  # counts such as {8} multiplied: compiling spells them out, with no timeout
SECONDS_PER_PATTERN = 1.0  # and a little more for each line that it is given
MAX_INSTRUCTIONS_BYTES = 16 * KB
MAX_CODEOWNERS_BYTES = 3 * MB  # GitHub ignores a larger file too

# Reports
MAX_REPORT_BYTES = 256 * MB
MAX_REPORT_ENTRIES = 500_000  # in Cobertura, a file counts once for each source folder
MAX_REPORT_PATH_CHARS = 1000
MAX_XML_DEPTH = 100
MAX_REPORT_PIECES = 5_000_000  # memory follows their number more than the size; a test takes 2 to 15

# Models
MAX_ANSWER_BYTES = 32 * MB  # the longest answer, streamed a token at a time, takes about 5 MB
MAX_READABLE_BYTES = 1 * MB
MAX_DISMISSALS = 200  # the newest; each is a line of the reviewer's brief

# Running tests
INSTALL_SECONDS = 1200
TEST_SECONDS = 1800
HANG_SECONDS = 180
MAX_HANG_SECONDS = 600  # in one pass over the tests
MAX_INTERRUPTIONS = 50  # likewise
MAX_MEMORY_BYTES = 8192 * MB
MAX_DISK_BYTES = 20_480 * MB  # of one checkout, with its home folder and what it installs
MAX_PROCESSES = 1024
MAX_OUTPUT_BYTES = 64 * MB
MAX_OUTPUT_LINES = 1_000_000
MAX_CHECKOUT_COMMITS = 10_000  # of the history in a checkout's .git
MAX_SHARDS = 8
MAX_START_CACHES = 24
MAX_START_CACHE_BYTES = 512 * MB
MAX_KEPT_BASES = 50  # results of one suite on one base commit
MAX_DRAFTS = 20
MAX_DRAFT_BYTES = 64 * KB
MAX_COMPARED_TESTS = 600
MAX_COMPARED_SECONDS = 120  # that they took in the run for the verdict
MAX_CAPTURED_BODY_BYTES = 5 * MB
MAX_CAPTURED_BYTES = 300 * MB  # of one run
MAX_PAGES = 30
MAX_PICTURE_BYTES = 20 * MB
MAX_PAGE_REPORT_BYTES = 8 * MB

# Artifacts and archives
MAX_ARTIFACT_BYTES = 50 * MB
MAX_ARTIFACTS_PER_TEST = 12
MAX_RUN_BYTES = 500 * MB
MAX_STORE_BYTES = 5000 * MB
MAX_TRACE_BYTES = 200 * MB
MAX_TRACE_ENTRIES = 50_000
MAX_BACKUP_RATIO = 300  # at the level at which we write, deflate never passes 230
MAX_BACKUP_ROW_BYTES = 256 * MB

# Reading CI on GitHub
MAX_WORKFLOWS = 10
MAX_DOWNLOADS = 20  # of each kind, for one workflow
MAX_DOWNLOAD_BYTES = 64 * MB
MAX_ARCHIVE_BYTES = 128 * MB  # of one artifact, unpacked
MAX_ARCHIVE_ENTRIES = 100_000
MAX_COVERAGE_BYTES = 256 * MB  # of one commit, since its reports are held together
MAX_LOG_SECONDS = 20  # of the processor's time
MAX_CI_SECONDS = 600  # for one commit's coverage, and again for its results

# Requests
MAX_BODY_BYTES = 2 * MB  # a form or a JSON body; no page takes a file
MAX_FORM_FIELDS = 1000
MAX_WEBHOOK_BYTES = 26 * MB  # GitHub sends none over 25 MB
READS_PER_MINUTE = 600  # of the API, for one person
WRITES_PER_MINUTE = 120  # of the API and the pages together
MAX_WRONG_PASSWORDS = 5  # in 15 minutes, for one username
MAX_WRONG_PASSWORDS_FROM_ADDRESS = 30  # an office shares one

# What people enter
MAX_TOKENS = 50  # for one person
MAX_DEVICES = 20  # likewise
MAX_ITEMS = 300  # of one checklist
MAX_NOTES = 500  # for one branch or pull request
MAX_NOTE_LENGTH = 2000
MAX_MEMORY_LENGTH = 2000
MAX_MISSION_LENGTH = 4000
MAX_SEARCH_LENGTH = 200
