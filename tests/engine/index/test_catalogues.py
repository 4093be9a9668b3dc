import pytest

from reviews.engine.index.catalogues import is_english, messages_of, missing_from, read_messages
from reviews.engine.stale_tests.translations import message_values

GETTEXT = '#: shop/views.py:3\nmsgid "pay"\nmsgstr "Pay now"\n\nmsgid "Same"\nmsgstr "Same"\n'


@pytest.mark.parametrize(
    ("path", "text", "entries"),
    [
        ("en.yml", "en:\n  cart:\n    pay: Pay now\n", [("en.cart.pay", "Pay now", 3, 3)]),
        ("en.yml", "pay: >\n  Pay\n  now\ndays: [Mon]\n", [("pay", "Pay now", 1, 3), ("days", "Mon", 4, 4)]),
        ("en.ts", "export default {\n  pay: 'Pay {sum}',\n};\n", [("pay", "Pay \0", 2, 2)]),
        ("en.po", GETTEXT, [("pay", "Pay now", 1, 4)]),
        ("en.ftl", "pay =\n    Pay { $sum }\n", [("pay", "Pay \0", 1, 2)]),
        (
            "en.json",
            '{"a":{"pay_one":"Pay","go":{"message":"Go"}}}',
            [("a.pay", "Pay", 1, 1), ("a.go", "Go", 1, 1)],
        ),
        ("en.json", '{\r\n"a": {"b": "Hi \\ud83d\\ude00"}\r\n}', [("a.b", "Hi \ufffd\ufffd", 2, 2)]),
        (
            "en.json",
            '{\n "n": "{n, plural, one {# item} other {# items}}"\n}',
            [("n", "\0 item", 2, 2), ("n", "\0 items", 2, 2)],
        ),
    ],
)
def test_catalogue_formats(path, text, entries):
    found = message_values(read_messages(path, text))
    assert [(entry.key, entry.value, entry.line, entry.last_line) for entry in found] == entries


@pytest.mark.parametrize(
    ("path", "text"), [("en.json", '{"a": "b" "c"'), ("en.yml", "[" * 100_000), ("en.po", "what is this")]
)
def test_a_broken_catalogue_is_not_an_empty_one(path, text):
    assert read_messages(path, text) is None


@pytest.mark.parametrize(
    "text",
    [
        '{"a": {"pay_one": "Pay", "go": {"message": "Go \\u00e9"}}, "a": {"b": ""}}',
        '{"days": ["Mon", {"short": "Tu"}, []], "n": 1.50, "on": true, "off": null}',
        '["no key"]',
        '{\n  // a comment\n  "pay": "Pay",\n}',
        '{"a": "b" "c"',
        '{"a":' * 40 + '"deep"' + "}" * 40,
        "[" * 100_000,
    ],
    ids=["nested", "lists and numbers", "no key", "not strict", "broken", "deep", "too deep"],
)
def test_json_has_the_same_messages_without_lines(repo, facts, text):
    head = repo.change({"a.txt": ""}, {"en.json": text}).head
    placed, unplaced = (messages_of(head, facts, "en.json", with_lines) for with_lines in (True, False))
    assert (unplaced and [each[:3] for each in unplaced]) == (placed and [each[:3] for each in placed])


def test_a_catalogue_that_is_a_path_does_not_open_that_file(tmp_path):
    (tmp_path / "private.po").write_text(GETTEXT)
    assert read_messages("en.po", str(tmp_path / "private.po")) is None


def test_a_message_that_only_moves_is_not_missing():
    before = read_messages("de.po", GETTEXT)
    after = read_messages("de.po", "\n" + GETTEXT.replace(":3", ":9").replace('str "Same"', 'str "Gleich"'))
    assert [message.key for message in missing_from(after, before)] == ["Same"]


def test_the_language_of_a_catalogue_is_in_its_path():
    paths = ["public/locales/en-US/app.json", "config/locales/shop.en.yml", "i18n/de.json", "i18n/client.ts"]
    assert list(map(is_english, paths)) == [True, True, False, False]
