"""Paths in a repository, as plain text. It is asked of every file, so it does without `posixpath`."""

from collections.abc import Iterable

STYLE_ENDINGS = (".css", ".scss", ".sass", ".less")


def folder_of(path: str) -> str:
    """With its closing slash, so that the top folder is "" and a name can simply be appended."""
    return path[: path.rfind("/") + 1]


def name_of(path: str) -> str:
    return path[path.rfind("/") + 1 :]


def extension(path: str) -> str:
    """In lower case, without the dot. A name that has none, such as Dockerfile, stands for it."""
    return name_of(path).rpartition(".")[2].lower()


def folders_above(path: str) -> list[str]:
    """Nearest first. A folder counts as above itself."""
    folders = [folder_of(path)]
    while folders[-1]:
        folders.append(folder_of(folders[-1][:-1]))
    return folders


def all_folders(paths: Iterable[str]) -> set[str]:
    folders = set()
    for folder in map(folder_of, paths):
        while folder not in folders:
            folders.add(folder)
            folder = folder_of(folder[:-1])
    return folders


def join(folder: str, relative: str) -> str:
    """Without a closing slash. A path that leaves the repository starts with "..", and is never found."""
    parts = folder.split("/")[:-1]
    for part in relative.split("/"):
        if part == ".." and parts and parts[-1] != "..":
            parts.pop()
        elif part not in ("", "."):
            parts.append(part)
    return "/".join(parts)


def as_folder(path: str) -> str:
    return path + "/" if path else ""
