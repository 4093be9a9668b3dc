"""Checks the stand-in's traffic against GitHub's published description, which npm installs."""

import json
import shutil
import subprocess
from pathlib import Path

import jsonschema
import pytest

JSON = "application/json"


@pytest.fixture(scope="session")
def octokit(program, tmp_path_factory):
    """The folder of the @octokit packages. They are large, so it is removed afterwards."""
    folder = tmp_path_factory.mktemp("octokit")
    shutil.copytree(Path(__file__).with_name("spec"), folder, dirs_exist_ok=True)
    subprocess.run(
        [program("npm"), "ci", "--ignore-scripts", "--no-audit", "--no-fund"], cwd=folder, check=True
    )
    yield folder / "node_modules" / "@octokit"
    shutil.rmtree(folder)


@pytest.fixture(scope="session")
def description(octokit):
    return Description(octokit / "openapi" / "generated" / "api.github.com.json")


class Description:
    def __init__(self, path):
        self.document = json.loads(path.read_bytes(), object_hook=_with_null)

    def faults(self, calls):
        """One line for each way in which a request or a reply is not as described."""
        return [
            f"{call.verb} {call.template}: {fault}"
            for call in calls
            if call.template not in ("", "/api/graphql")  # a planted fault, and the other API
            for fault in self._faults(call)
        ]

    def _faults(self, call):
        operation = self.document["paths"][call.template][call.verb.lower()]
        described = {p["name"]: p for p in map(self._resolved, operation.get("parameters", []))}
        for name, value in call.query.items():
            if name not in described:
                yield f"no parameter {name}"
            else:
                is_text = self._resolved(described[name]["schema"]).get("type") == "string"
                yield from self._against(described[name]["schema"], value if is_text else json.loads(value))
        if call.body is not None:
            schema = operation["requestBody"]["content"][JSON]["schema"]
            yield from self._against(schema, call.body)
            yield from (f"no field {name}" for name in call.body.keys() - schema["properties"].keys())
        # Errors and 304 may come from any endpoint, and the description lists them only for some.
        if call.status < 304:
            response = self._resolved(operation["responses"][str(call.status)])
            if "content" in response:
                yield from self._against(response["content"][JSON]["schema"], call.reply)

    def _against(self, schema, value):
        validator = jsonschema.Draft4Validator({"allOf": [schema], "components": self.document["components"]})
        return (f"{error.json_path}: {error.message[-200:]}" for error in validator.iter_errors(value))

    def _resolved(self, item):
        if "$ref" not in item:
            return item
        _, _, kind, name = item["$ref"].split("/")
        return self.document["components"][kind][name]


def _with_null(schema):
    """OpenAPI 3.0 says `nullable` where JSON Schema has a type for it."""
    if schema.get("nullable") is not True:
        return schema
    return {"anyOf": [{"type": "null"}, schema], "properties": schema.get("properties", {})}
