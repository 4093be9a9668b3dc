"""Files that a bundler, a test runner or Prisma ties to a changed one, though no import shows it."""

import re
from collections.abc import Iterator

from reviews.engine.change import Snapshot
from reviews.engine.languages.resolver import Links
from reviews.engine.paths import folder_of, name_of

# A bundler may take any of these for one import: button.ts, button.js, button.native.ts.
VARIANT = r"(?:\.(?:ios|android|native|web|browser|node))?\.[cm]?[jt]sx?$"


def implied_users(path: str, head: Snapshot, graph: Links) -> Iterator[str]:
    folder, files = folder_of(path), head.files
    if path.endswith(".prisma") or ("prisma/migrations/" in path and path.endswith(".sql")):
        yield from graph.users_of("@prisma/client")
        for user, specifiers in graph.unresolved.items():
            if any("generated" in name or "prisma" in name for name in specifiers):
                yield user
    elif "__mocks__/" in path:
        mocked, package = path.replace("__mocks__/", ""), path.partition("__mocks__/")[2].rpartition(".")[0]
        yield from [mocked] if mocked in files else graph.users_of(package)
    elif path.endswith(".snap"):
        yield from files.keys() & [path.replace("__snapshots__/", "").removesuffix(".snap")]
    elif "-snapshots/" in path:
        yield from files.keys() & [path.partition("-snapshots/")[0]]
    elif folder and name_of(path) == "package.json":
        # Its exports and dependencies matter to whoever imports the package.
        for inner in head.under(folder):
            yield from (user for user in graph.importers(inner) if not user.startswith(folder))
    if (variant := re.search(VARIANT, path)) and not graph.importers(path):
        stem = path[: variant.start()]
        for twin in head.under(f"{stem}."):
            if re.fullmatch(VARIANT, twin[len(stem) :]):
                yield from graph.importers(twin)
