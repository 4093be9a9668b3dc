"""How many of the import edges that dependency-cruiser and grimp find are in localdost's graph."""

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path

from peers import lay_out, node_tool, python_tool

from reviews.engine.index.graph import build_graph
from reviews.engine.languages.javascript import JavaScript
from reviews.engine.paths import folder_of, folders_above, name_of
from reviews.repos.facts_cache import FactsCache
from reviews.repos.ranges import open_change

Edges = set[tuple[str, str]]

GRIMP = """
import grimp, json, sys
graph = grimp.build_graph(*sys.argv[1:], cache_dir=None)
print(json.dumps([(m, i) for m in graph.modules for i in graph.find_modules_directly_imported_by(m)]))
"""
CRUISER_OPTIONS = {
    "tsPreCompilationDeps": True,
    "doNotFollow": {"path": r"node_modules|^\.\./"},
    "enhancedResolveOptions": {
        "exportsFields": ["exports"],
        "conditionNames": ["import", "require", "default", "types"],
        "mainFields": ["module", "main", "types"],
    },
}


def cruiser_edges(tree: Path, files: dict[str, str]) -> Edges:
    """One run for each tsconfig.json, on the files that are nearest to it."""
    projects: dict[str, list[str]] = {}
    for path in files:
        if path.endswith(JavaScript.endings) and (tree / path).exists():
            folder = next((up for up in folders_above(path) if f"{up}tsconfig.json" in files), "")
            projects.setdefault(folder, []).append(path)
    edges = set()
    for folder, paths in projects.items():
        own = {"tsConfig": {"fileName": "tsconfig.json"}} if f"{folder}tsconfig.json" in files else {}
        (tree / "cruise.json").write_text(json.dumps({"options": CRUISER_OPTIONS | own}))
        command = [
            node_tool("depcruise"),
            "-c",
            tree / "cruise.json",
            "-T",
            "json",
            "-f",
            tree / "edges.json",
        ]
        inner = [path.removeprefix(folder) for path in paths]
        done = subprocess.run([*command, "--", *inner], cwd=tree / folder, capture_output=True, text=True)
        if done.returncode:
            print(f"left out {folder or '.'} ({len(paths)} files): {' '.join(done.stderr.split())[:120]}")
            continue
        for module in json.loads((tree / "edges.json").read_text())["modules"]:
            source = os.path.normpath(folder + module["source"])
            if source in paths:
                edges |= {
                    (source, os.path.normpath(folder + to["resolved"])) for to in module["dependencies"]
                }
    return edges


def grimp_edges(tree: Path, files: dict[str, str]) -> Edges:
    """For each package at the top or in src/."""
    edges = set()
    for root in ("", "src/"):
        inits = [path for path in files if name_of(path) == "__init__.py"]
        packages = [name_of(folder_of(path)[:-1]) for path in inits if folders_above(path)[1:2] == [root]]
        if packages:
            command = [python_tool("python"), "-c", GRIMP, *packages]
            output = subprocess.run(command, cwd=tree / root, stdout=subprocess.PIPE, check=True).stdout
            for pair in json.loads(output):
                stems = (root + module.replace(".", "/") for module in pair)
                source, target = (
                    stem + ("/__init__.py" if f"{stem}/__init__.py" in files else ".py") for stem in stems
                )
                edges.add((source, target))
    return edges


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=["dependency-cruiser", "grimp"])
    parser.add_argument("repo", help="a git repository; it is only read")
    parser.add_argument("--head", default="HEAD")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, open_change(args.repo, args.head, args.head) as change:
        tree, files = Path(scratch).resolve(), change.head.files
        lay_out(change.head, tree)
        found = (grimp_edges if args.peer == "grimp" else cruiser_edges)(tree, files)
        theirs = {(source, target) for source, target in found if source != target and target in files}
        graph = build_graph(change.head, FactsCache(None))
        missed = sorted(edge for edge in theirs if edge[0] not in graph.clauses(edge[1]))
    for source, target in missed[:20]:
        print(f"missed {source} -> {target}")
    agreed = len(theirs) - len(missed)
    print(f"{agreed:,} of {len(theirs):,} edges from {args.peer}: {agreed / max(len(theirs), 1):.2%}")


if __name__ == "__main__":
    main()
