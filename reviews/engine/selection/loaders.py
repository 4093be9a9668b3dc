"""Code that loads a file by a path that it builds, such as `HERE / "queries" / name`."""

import re
from collections.abc import Iterator

from reviews.engine.change import ChangedPath, Snapshot
from reviews.engine.index.classes import LOOKUP_FOLDERS, NOTES, is_template
from reviews.engine.index.graph import Graph
from reviews.engine.index.linker import config_reader
from reviews.engine.index.per_blob import facts_per_blob
from reviews.engine.languages.references import LOADER, SETTINGS
from reviews.engine.languages.registry import language_of
from reviews.engine.paths import STYLE_ENDINGS, folder_of, name_of
from reviews.engine.ports import FactStore

PATH_STRING = r"""["'`](?<!from .)([\w./*%${}@-]{1,200})["'`]"""
LOADS_CODE = (
    r"import_module\(|iter_modules\(|walk_packages\(|__import__\(|spec_from_file|runpy|readdir|globSync"
)
# Words that no string can be: the file loads code, and it knows its own folder.
CODE, HERE = "(code)", "(here)"


def loaders_of(
    edits: list[ChangedPath], head: Snapshot, store: FactStore, graph: Graph
) -> Iterator[tuple[str, str]]:
    """Each loader with a path that it may load."""
    loose = [edit.path for edit in edits if _is_loose(edit, graph)]
    if not loose:
        return
    by_word: dict[str, list[str]] = {}
    for path in loose:
        for word in (*path.split("/"), _ending(path)):
            by_word.setdefault(word, []).append(path)
    settings = graph.marked(SETTINGS)
    for loader, text in facts_per_blob(head, store, "path words", graph.marked(LOADER), _path_words).items():
        words = set(text.split("/"))
        likely = {path for word in words & by_word.keys() for path in by_word[word] if path != loader}
        for path in sorted(likely):
            # The graph follows a template or a static file by its name, which is the finer answer.
            is_looked_up = loader in settings and (graph.clauses(path) or re.search(LOOKUP_FOLDERS, path))
            if not is_looked_up and _may_load(loader, words, path, graph):
                yield loader, path
                break


def _is_loose(edit: ChangedPath, graph: Graph) -> bool:
    """For code and templates that the graph knows, it has the finer answer."""
    path = edit.path
    if config_reader(path) or re.search(NOTES, path.lower()):
        return False
    is_known = edit.status == "removed" or bool(graph.clauses(path))
    return not (is_known and (_is_code(path) or is_template(path)))


def _may_load(loader: str, words: set[str], path: str, graph: Graph) -> bool:
    folders, own = path.split("/")[:-1], loader.split("/")[:-1]
    while folders and own and folders[0] == own[0]:
        del folders[0], own[0]
    is_way_named = words.issuperset(folders)
    if name_of(path) in words:
        return is_way_named
    if _is_code(path):
        return CODE in words and is_way_named and (bool(folders) or (HERE in words and not own))
    if not folders:
        return HERE in words and folder_of(loader) == folder_of(path) and _ending(path) in words
    if graph.clauses(path):
        return is_way_named
    return folders[0] in words or folders[-1] in words


def _path_words(text: str) -> str:
    """The folders, file names and endings in its strings, and the parts of dotted names."""
    words = {CODE} if re.search(LOADS_CODE, text) else set()
    if re.search(r"__file__|__path__|__name__|__dirname|import\.meta\.(?:url|dirname)", text):
        words.add(HERE)
    names_packages = CODE in words or "importlib" in text or "pkgutil" in text
    for string in set(re.findall(PATH_STRING, text)):
        *folders, name = re.sub(r"\$?\{[^{}]*\}|%\w", "*", string).split("/")
        words.update(folders, [name])
        if name.startswith(".") or "*" in name:
            words.add(_ending(name))
        if names_packages:
            words.update(name.split("."))
    return "/".join(sorted(words))


def _ending(path: str) -> str:
    return "*." + name_of(path).rpartition(".")[2]


def _is_code(path: str) -> bool:
    return bool(language_of(path)) or path.endswith(STYLE_ENDINGS)
