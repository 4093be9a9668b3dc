"""Where a Nuxt application keeps its code."""

from reviews.engine.change import Snapshot
from reviews.engine.languages.routing.paths import is_application_code
from reviews.engine.paths import folder_of

AUTO_IMPORTED = ("components", "composables", "utils", "stores", "store", "layouts", "middleware", "plugins")


def source_folders(snapshot: Snapshot) -> list[str]:
    roots = sorted({folder_of(path) for path in snapshot.files if "nuxt.config." in path})
    return [root + inner for root in filter(is_application_code, roots) for inner in ("", "app/", "src/")]


def auto_imported(snapshot: Snapshot) -> list[str]:
    sides = [source + side for source in source_folders(snapshot) for side in ("", "server/")]
    return [f"{side}{name}/" for side in sides for name in AUTO_IMPORTED]
