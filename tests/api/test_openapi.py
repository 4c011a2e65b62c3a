"""Run as a module, this writes openapi.yaml."""

import json
import re
from pathlib import Path

import jsonschema
import pytest
import yaml

from truemap.api.app import create_app

FILE = Path(__file__).parents[2] / "openapi.yaml"
DOCUMENT = json.loads(json.dumps(create_app().openapi()))
SCHEMAS = DOCUMENT["components"]["schemas"]


def test_the_file_is_current():
    assert yaml.safe_load(FILE.read_text()) == DOCUMENT, "run ./run openapi"


def test_every_reference_resolves():
    assert set(re.findall(r'"#/components/schemas/([^"]+)"', json.dumps(DOCUMENT))) == set(SCHEMAS)


def test_every_operation_and_parameter_is_described():
    for operation in (operation for path in DOCUMENT["paths"].values() for operation in path.values()):
        assert operation["description"]
        assert all(parameter.get("description") for parameter in operation.get("parameters", [])), operation


@pytest.mark.parametrize("name", SCHEMAS)
def test_every_schema_has_descriptions_and_an_example_that_fits(name):
    schema = SCHEMAS[name]
    assert schema["description"]
    assert [field for field, each in schema["properties"].items() if not each.get("description")] == []
    jsonschema.validate(schema["examples"][0], {**DOCUMENT, "$ref": f"#/components/schemas/{name}"})


def test_the_published_pattern_for_names_agrees_with_the_services_on_ascii():
    published = DOCUMENT["paths"]["/v1/sets/{name}"]["get"]["parameters"][0]["schema"]["pattern"]
    for character in map(chr, range(128)):
        assert bool(re.fullmatch(published, character)) == (character.isalnum() or character == "_")
        assert bool(re.fullmatch(published, f"é{character}")) == (character.isalnum() or character in "_. -")


if __name__ == "__main__":
    FILE.write_text(yaml.safe_dump(DOCUMENT, sort_keys=False, allow_unicode=True, width=110))
