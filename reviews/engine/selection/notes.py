"""Says where the selection is less sure than it looks."""

from reviews.engine.index.classes import other_language
from reviews.engine.index.graph import Graph
from reviews.engine.wording import count, listing


def notes_on(graph: Graph, changed: list[str]) -> tuple[str, ...]:
    notes = []
    if unresolved := [f"{name} in {path}" for path, names in graph.unresolved.items() for name in names]:
        notes.append(
            f"{count(len(unresolved), 'import')} could not be resolved: {listing(unresolved, 2)}. "
            "Tests that reach one that is named like a changed file are selected."
        )
    if graph.unread:
        notes.append(
            f"{count(len(graph.unread), 'source file')} could not be read: {listing(graph.unread)}. "
            "Tests that reach one are selected."
        )
    if graph.unreadable_configs:
        notes.append(
            f"{listing(graph.unreadable_configs)} could not be read as JSON, or passed a limit, so aliases "
            "and exports that are set there are not all followed."
        )
    if languages := sorted(set(filter(None, map(other_language, changed)))):
        notes.append(
            f"Imports are not followed in {listing(languages, len(languages))}. "
            "Tests there are found by path, name, route and text."
        )
    return tuple(notes)
