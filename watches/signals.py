"""How a watch asks for work without knowing who does it. The sender is always the Watch class."""

from django.dispatch import Signal

# watch, trigger: there is a change to review.
triggered = Signal()

# watch, key, is_merged: the branch or pull request was merged, closed or deleted.
subject_closed = Signal()

# watch: time to look for changes. A receiver serves the sources that it knows, inside a worker.
poll_due = Signal()

# link, events, key: news from GitHub, for a receiver to store. A key that comes again marks a repeat.
events_received = Signal()

# link, picked: a watched repository was picked again. `picked` is unsaved, and has been tested.
picked_again = Signal()

# watch: it is about to be deleted. A receiver may return a warning for the person who removes it.
removing = Signal()
