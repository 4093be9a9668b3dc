import pytest

from reviews.engine.areas.names import kind_of_file
from reviews.engine.index.classes import classify, is_catalogue, is_spec, specs_outside_inventory
from reviews.engine.selection.affected import find_affected
from tests.support.reviews import review_of

SPECS = [
    "Shop/CartTests.cs",
    "src/test/java/CartIT.java",
    "test/cart_test.exs",
    "test/test_cart.rb",
    "tests/cart.rs",
    "lib/cart_test.dart",
]


@pytest.mark.parametrize("path", SPECS)
def test_a_spec_in_a_language_without_an_inventory_is_test_code(path):
    assert classify(path) == "test"
    assert specs_outside_inventory([path, "tests/test_cart.py"]) == [path]


@pytest.mark.parametrize(
    "path",
    ["k8s/PodSpec.java", "src/AUDIT.cs", "oci/runtime_spec.go", "app/test_run.rb", "api/openapi_spec.py"],
)
def test_a_name_that_only_resembles_a_spec_is_source(path):
    assert (classify(path), is_spec(path)) == ("source", False)


@pytest.mark.parametrize("path", ["src/l10n/en.json", "po/de.po", "locales/de.ts", "config/locales/fil.yml"])
def test_catalogues(path):
    assert is_catalogue(path)
    assert kind_of_file(path, classify(path)) == "Translations"


@pytest.mark.parametrize(
    "path", ["i18n/package.json", "i18n/tsconfig.json", "i18n/index.ts", "messages/api.py"]
)
def test_what_stands_beside_catalogues_is_none(path):
    assert not is_catalogue(path)


def test_a_message_in_l10n_selects_only_the_tests_that_show_it(repo, facts):
    before = {"src/l10n/en.json": '{\n"pay": "Pay",\n"help": "Help"\n}\n'}
    for name in ("pay", "help"):
        before[f"src/{name}.ts"] = f"import './l10n/en.json'\nexport const label = t('{name}')\n"
        before[f"src/{name}.test.ts"] = f"import './{name}'\n"
    change = repo.change(before, {"src/l10n/en.json": '{\n"pay": "Buy",\n"help": "Help"\n}\n'})
    assert [test.path for test in find_affected(change, facts).tests] == ["src/pay.test.ts"]


def test_an_edit_to_a_csharp_test_gets_no_money_check(repo):
    test = "class CartTests {{\n  void Total() {{ Assert.Equal({}, cart.Price * tax); }}\n}}\n"
    change = repo.change({"Shop/CartTests.cs": test.format(1)}, {"Shop/CartTests.cs": test.format(2)})
    assert "money" not in {signal.kind for signal in review_of(change).signals}
