"""The manual names the variables, keys and metrics that the code has, and its examples load."""

import re
import textwrap
from typing import get_args

import pytest
import yaml
from django.urls import resolve
from pydantic import BaseModel

from reviews.engine.config.file import ReviewConfig
from reviews.engine.config.reading import parse_settings
from reviews.engine.options import SourceText
from reviews.engine.signals.lenses import parse_lens
from reviews.evals.fixture import Manifest
from tests.support.manual import PAGES, ROOT, blocks, rows, shell_lines, source_files, whole_manual

VARIABLE = re.compile(r"\bLOCALDOST_[A-Z0-9_]+")
DOCS = ROOT / "docs"


def variables(paths):
    return {name for path in paths for name in VARIABLE.findall(path.read_text())}


def test_the_configuration_page_lists_every_variable_that_an_operator_can_set():
    # The runner and the model CLIs set variables of their own, for the processes that they start.
    ours = [path for path in source_files() if "runner" not in path.parts and path.name != "process.py"]
    assert variables(ours) - variables([DOCS / "configuration.md"]) == set()


def test_no_page_names_a_variable_that_nothing_reads():
    readers = [*source_files(), *(ROOT / "benchmarks").glob("*.py"), DOCS / "examples/localdost.yml"]
    deployment = [ROOT / "compose.yaml", ROOT / "Dockerfile", DOCS / "examples/localdost.service"]
    assert variables([*PAGES, *deployment]) - variables(readers) == set()


def keys_of(annotation):
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        for name, field in annotation.model_fields.items():
            yield field.alias or name
            yield from keys_of(field.annotation)
    for inner in get_args(annotation):
        yield from keys_of(inner)


def test_every_key_of_review_yml_is_documented():
    manual = whole_manual()
    assert {key for key in keys_of(ReviewConfig) if not re.search(rf"[`.]{key}`|\b{key}:", manual)} == set()


@pytest.mark.parametrize(
    ("page", "example"),
    [pytest.param(page.name, block, id=page.name) for page in PAGES for block in blocks(page, "yaml")],
)
def test_a_yaml_example_loads(page, example):
    if example.startswith(" "):  # a part of one suite
        example = "suites:\n  - name: example\n" + textwrap.indent(textwrap.dedent(example), "    ")
    model = Manifest if page == "evals.md" else ReviewConfig
    assert len(parse_settings(model, example, page).model_fields_set) == len(yaml.safe_load(example))


def test_the_lens_example_loads_and_the_bundled_lenses_are_listed():
    (example,) = blocks(DOCS / "lenses.md", "markdown")
    assert parse_lens(SourceText("stock.md", example), own=True).name == "stock"
    bundled = [parse_lens(SourceText(path.name, path.read_text())) for path in (ROOT / "lenses").glob("*.md")]
    listed = {(row[0], row[1]) for row in rows(DOCS / "lenses.md") if row[0].startswith("`qa-")}
    assert listed == {(f"`{lens.name}`", f"`{lens.kind}`") for lens in bundled}


def test_the_api_script_calls_endpoints_that_take_those_methods():
    calls = [line.split("#")[0].split() for line in shell_lines(DOCS / "api.md") if line.startswith("api ")]
    assert calls
    for _, path, *options in calls:
        assert hasattr(resolve(f"/api/v1/{path}").func.view_class, "post" if "-d" in options else "get"), path


def test_the_listed_metrics_are_those_that_are_served(client, db, settings):
    settings.LOCALDOST_METRICS_TOKEN = "token"
    served = client.get("/metrics", headers={"Authorization": "Bearer token"}).text
    table = (DOCS / "operations.md").read_text().partition("| Metric")[2].partition("\n\n")[0]
    first_cells = " ".join(line.split("|")[1] for line in table.splitlines()[2:])
    assert set(re.findall(r"`(\w+)", first_cells)) == set(re.findall(r"# TYPE localdost_(\w+)", served))
