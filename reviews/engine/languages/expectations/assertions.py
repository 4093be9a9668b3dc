"""The assertions of Jest, Vitest, Playwright, Chai, Cypress, unittest and Django.

Names are in lower case and without underscores. Libraries are ported, so each counts in every language.
"""

from reviews.engine.languages.expectations.records import Rule

ANY_POSITION = tuple(range(8))
TEXT_ASSERTIONS: dict[str, Rule] = {
    **dict.fromkeys(("tohavetext", "tohavetitle", "tohaveaccessiblename", "have.text"), "exact"),
    **dict.fromkeys(("tocontaintext", "tohavetextcontent", "contain", "contain.text"), "contains"),
    **dict.fromkeys(("include.text", "contains.text"), "contains"),
    **dict.fromkeys(("withtext", "tohaveaccessibledescription"), "contains"),
}
# Each with its rule, and the positions at which the expected value may stand.
VALUE_ASSERTIONS: dict[str, tuple[Rule, tuple[int, ...]]] = {
    **dict.fromkeys(("tobe", "toequal", "tostrictequal", "tomatchobject", "tocontainequal"), ("exact", (0,))),
    **dict.fromkeys(("equal", "eq", "eql", "strictequal", "deepequal", "deepstrictequal"), ("exact", (0, 1))),
    **dict.fromkeys(("tocontain", "tomatch", "tothrow", "tothrowerror", "tocontainhtml"), ("contains", (0,))),
    **dict.fromkeys(("stringcontaining", "stringmatching", "include", "contain"), ("contains", (0,))),
    **dict.fromkeys(("tohavebeencalledwith", "tohavebeenlastcalledwith"), ("exact", ANY_POSITION)),
    **dict.fromkeys(("tohavebeennthcalledwith", "tohavebeencalledexactlyoncewith"), ("exact", ANY_POSITION)),
    **dict.fromkeys(("tobecalledwith", "calledwith", "calledoncewith"), ("exact", ANY_POSITION)),
    **dict.fromkeys(("tomatchinlinesnapshot", "tothrowerrormatchinginlinesnapshot"), ("contains", (0,))),
    **dict.fromkeys(("assertequal", "assertequals", "assertdictequal", "assertlistequal"), ("exact", (0, 1))),
    **dict.fromkeys(("assertjsonequal", "asserthtmlequal", "assertcountequal"), ("exact", (0, 1))),
    **dict.fromkeys(("assertin", "assertinhtml"), ("contains", (0,))),
    **dict.fromkeys(("assertcontains", "assertraisesmessage"), ("contains", (1,))),
    **dict.fromkeys(("assertregex", "assertraisesregex"), ("pattern", (1,))),
    **dict.fromkeys(("assertcalledwith", "assertcalledoncewith", "assertanycall"), ("exact", ANY_POSITION)),
    "assertformerror": ("exact", (2, 3)),
}
CHAINED_VALUES: dict[str, Rule] = {
    **dict.fromkeys(("eq", "equal", "be.equal"), "exact"),
    **dict.fromkeys(("include", "match", "contain.html", "include.html"), "contains"),
}
