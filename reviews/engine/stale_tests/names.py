"""Tests that import or use a name which the change removed."""

from collections.abc import Iterator
from posixpath import basename

from reviews.engine.change import Change
from reviews.engine.impact import Impact
from reviews.engine.languages.testing.reader import title_at
from reviews.engine.scope.records import ChangeScope
from reviews.engine.stale_tests.records import Stale


def stale_names(change: Change, scope: ChangeScope, impact: Impact) -> Iterator[Stale]:
    used_in = {use.file for removed in impact.removed_names for use in removed.uses}
    texts = change.head.texts(used_in.intersection(impact.inventory))
    for removed in impact.removed_names:
        file = basename(removed.file)
        if removed.renamed_to:
            fate = f"{file} now calls it {removed.renamed_to}"
        elif (changed := scope.by_path.get(removed.file)) and changed.status == "removed":
            fate = f"the change deletes {file}"
        else:
            fate = f"{file} no longer has it"
        reason = f"The test uses {removed.name}, but {fate}."
        failed_imports = set()  # these need no list of the tests that they take along
        for use in sorted(removed.uses):
            if use.file in texts and use.file not in failed_imports:
                title = title_at(use.file, texts[use.file], use.line)
                if not title and not use.symbol:
                    failed_imports.add(use.file)
                yield Stale(use.file, use.line, title, removed.name, reason, removed.file, removed.line)
