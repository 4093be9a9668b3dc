import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from packaging.specifiers import SpecifierSet

from reviews.runner.dependencies.left_out import misses_a_package
from reviews.runner.dependencies.python import declared_dependencies, python_recipe
from reviews.runner.dependencies.python_files import specifiers
from reviews.runner.dependencies.registries import machine_registries


@pytest.mark.parametrize(
    ("poetry", "pip"),
    [("^1.2.3", ">=1.2.3,<2"), ("^0.2", ">=0.2,<0.3"), ("~1.2", ">=1.2,<1.3"), ("1.*", "==1.*"), ("*", "")],
)
def test_poetrys_constraints_are_translated(poetry, pip):
    assert specifiers(poetry) == pip


@settings(max_examples=50, derandomize=True)
@given(st.sampled_from(["^", "~", "", ">= "]), st.lists(st.integers(0, 20), min_size=1, max_size=4))
def test_a_constraint_admits_the_version_that_it_names(operator, parts):
    version = ".".join(map(str, parts))
    assert version in SpecifierSet(specifiers(operator + version))


def test_the_extras_of_setup_cfg_are_read(repo):
    text = "[options]\r\ninstall_requires =\r\n  six\r\n[options.extras_require]\r\ntest = pytest\r\n"
    head = repo.change({"a": ""}, {"setup.cfg": text}).head
    assert declared_dependencies(head, "").requirements == ["six", "pytest"]


def test_given_extras_go_to_the_lockfile_and_the_rest_on_top(repo):
    head = repo.change({"a": ""}, {"pyproject.toml": "[build-system]", "uv.lock": ""}).head
    declared = declared_dependencies(head, "", ["-e .[ci]", "six>=1; rm x", "--system"])
    _, sync, rest = python_recipe(head, declared, "").steps
    assert "--frozen --extra=ci" in sync
    assert rest.endswith("'six>=1; rm x' ' --system'")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("Pipfile", '[[source]]\nname = "a"\nurl = "http://{}/simple"'),
        ("pyproject.toml", '[[tool.poetry.source]]\nurl = "https://{}/simple"'),
        (".npmrc", "registry=http://{}/"),
        (".yarnrc", 'registry "https://{}"'),
        ("package-lock.json", '"resolved": "http://{}/a/-/a-1.0.0.tgz"'),
    ],
)
def test_only_the_base_names_a_registry(repo, monkeypatch, path, text):
    monkeypatch.setattr("reviews.runner.dependencies.registries.file_hosts", lambda *_: "")
    change = repo.change({path: text.format("base.example")}, {path: text.format("head.example")})
    assert {"base.example", "head.example"} & set(machine_registries(change.base_tip).hosts) == {
        "base.example"
    }


def test_a_missing_module_is_traced_to_its_package():
    assert misses_a_package("ModuleNotFoundError: No module named 'MySQLdb'", ["mysqlclient"])
    assert not misses_a_package("ModuleNotFoundError: No module named 'shop'", ["mysqlclient"])
