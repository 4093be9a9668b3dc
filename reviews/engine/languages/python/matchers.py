"""The assertions of unittest, its mocks and Django, in lower case and without underscores."""

from reviews.engine.languages.expectations.records import ANY_POSITION, ValueAssertions

VALUE_ASSERTIONS: ValueAssertions = {
    **dict.fromkeys(("assertequal", "assertequals", "assertdictequal", "assertlistequal"), ("exact", (0, 1))),
    **dict.fromkeys(("assertjsonequal", "asserthtmlequal", "assertcountequal"), ("exact", (0, 1))),
    **dict.fromkeys(("assertin", "assertinhtml"), ("contains", (0,))),
    **dict.fromkeys(("assertcontains", "assertraisesmessage"), ("contains", (1,))),
    **dict.fromkeys(("assertregex", "assertraisesregex"), ("pattern", (1,))),
    **dict.fromkeys(("assertcalledwith", "assertcalledoncewith", "assertanycall"), ("exact", ANY_POSITION)),
    "assertformerror": ("exact", (2, 3)),
}
