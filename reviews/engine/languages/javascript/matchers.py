"""The assertions of Jest, Vitest, Playwright, Chai and Cypress, in lower case."""

from reviews.engine.languages.expectations.records import ANY_POSITION, Rule, ValueAssertions

TEXT_ASSERTIONS: dict[str, Rule] = {
    **dict.fromkeys(("tohavetext", "tohavetitle", "tohaveaccessiblename", "have.text"), "exact"),
    **dict.fromkeys(("tocontaintext", "tohavetextcontent", "contain", "contain.text"), "contains"),
    **dict.fromkeys(("include.text", "contains.text"), "contains"),
    **dict.fromkeys(("withtext", "tohaveaccessibledescription"), "contains"),
}
VALUE_ASSERTIONS: ValueAssertions = {
    **dict.fromkeys(("tobe", "toequal", "tostrictequal", "tomatchobject", "tocontainequal"), ("exact", (0,))),
    **dict.fromkeys(("equal", "eq", "eql", "strictequal", "deepequal", "deepstrictequal"), ("exact", (0, 1))),
    **dict.fromkeys(("tocontain", "tomatch", "tothrow", "tothrowerror", "tocontainhtml"), ("contains", (0,))),
    **dict.fromkeys(("stringcontaining", "stringmatching", "include", "contain"), ("contains", (0,))),
    **dict.fromkeys(("tohavebeencalledwith", "tohavebeenlastcalledwith"), ("exact", ANY_POSITION)),
    **dict.fromkeys(("tohavebeennthcalledwith", "tohavebeencalledexactlyoncewith"), ("exact", ANY_POSITION)),
    **dict.fromkeys(("tobecalledwith", "calledwith", "calledoncewith"), ("exact", ANY_POSITION)),
    **dict.fromkeys(("tomatchinlinesnapshot", "tothrowerrormatchinginlinesnapshot"), ("contains", (0,))),
}
CHAINED_VALUES: dict[str, Rule] = {
    **dict.fromkeys(("eq", "equal", "be.equal"), "exact"),
    **dict.fromkeys(("include", "match", "contain.html", "include.html"), "contains"),
}
