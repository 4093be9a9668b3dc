"""A changed mail: have the app send it, and read it."""

import re
from collections.abc import Iterator

from reviews.engine.checklist.phrases import quoted, quoted_list, steps_to
from reviews.engine.checklist.place import Place
from reviews.engine.checklist.reading import Reading
from reviews.engine.checklist.records import ManualCheck, Suggestion
from reviews.engine.checklist.texts import is_readable

COMMAND = r"management/commands/(\w+)\.py$"
PLAIN_TEXT = r"[/_-](?:text|plain)[_.-][^/]*$|\.txt$"


def mail_checks(reading: Reading) -> Iterator[Suggestion]:
    """For the most edited one."""
    files = [file for file in reading.screens.files if file.path in reading.mails]
    if not files:
        return
    mail = reading.places.mail(files[0].path)
    sender = reading.places.sender_of(mail)
    command = next(filter(None, (re.search(COMMAND, spot.path) for spot in mail.users)), None)
    name = f"the {quoted(mail.name)} mail"
    if sender and (sender.way or sender.method):
        steps = steps_to(sender)
    elif sender:
        steps = [*steps_to(sender), f"Do there what sends {name}."]
    elif command:
        steps = [f"Run the app's management command {quoted(command[1])}, which sends it when one is due."]
    else:
        steps = [f"Have the app send {name}."]
    is_plain = {bool(re.search(PLAIN_TEXT, file.path)) for file in files}
    version = " in its plain text version" if is_plain == {True} else ""
    subject = f", with the subject {quoted(mail.subject)}" if mail.subject else ""
    new = [each.control for each in reading.screens.new if each.path == files[0].path]
    labels = [each.label for each in new if is_readable(each) and len(each.label) < 60][:3]
    check = ManualCheck(
        f"Read {name}",
        [*steps, f"Read the mail that arrives{version}{subject}."],
        f"The mail is whole and readable{f', and has {quoted_list(labels)}' * bool(labels)}.",
        place=Place(name, who=sender.who if sender else ""),
        why=f"{files[0].path} is part of this mail.",
    )
    topic = f"{mail.name} {mail.subject} mail email"
    yield Suggestion(("mail", mail.name), check, "should", reading.changed_lines(files), topic)
