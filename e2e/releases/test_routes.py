"""Today's OpenAPI document breaks nothing that a release described, as oasdiff judges it."""

import json
import os
import subprocess

import pytest

from releases import answers, stage


def breaks(old, new, folder):
    (folder / "new.json").write_text(json.dumps(new))
    # docs/api.md tells clients to expect new keywords in answers.
    (folder / "levels").write_text(
        "response-property-enum-value-added info\n"
        "response-property-one-of-added info\n"
        "response-optional-property-removed err\n"
    )
    command = [os.environ["POLDER_OASDIFF"], "breaking", old, "new.json", "--format", "json"]
    found = subprocess.check_output([*command, "--severity-levels", "levels"], cwd=folder)
    return {f"{it['id']}: {it.get('path')} {it['text']}" for it in json.loads(found or "[]")}


def test_no_route_is_broken(release, api, tmp_path):
    assert breaks(release / "openapi.json", api("/openapi.json"), tmp_path) == set()


def test_breaks_are_noticed(tmp_path):
    old = stage.RELEASES / "0.1.0/openapi.json"
    new = json.loads(old.read_text())
    schemas = new["components"]["schemas"]
    del new["paths"]["/api/v1/overview"]
    schemas["Project"]["required"].remove("name")
    del schemas["Project"]["properties"]["name"]
    schemas["ProjectSettings"]["required"].append("subfolder")
    schemas["NotebookAction"]["enum"].pop()
    schemas["Demo"]["properties"]["table"]["type"] = "integer"
    # This one breaks nothing.
    schemas["PlanStatus"]["enum"].append("new")
    assert {found.split(":")[0] for found in breaks(old, new, tmp_path)} == {
        "api-path-removed-without-deprecation",
        "request-property-became-required",
        "request-property-enum-value-removed",
        "response-property-type-changed",
        "response-required-property-removed",
    }


@pytest.mark.parametrize(
    ("new", "lost"),
    [
        ({"a": [0, 1, 2], "b": None, "c": 3}, []),
        ({"a": [1, 2]}, [".b is gone"]),
        ({"a": [1, 3], "b": None}, [".a[1] was 2 and is 3"]),
        ({"a": [2, 1, 0], "b": None}, [".a[1] is gone or has changed: 2"]),
    ],
)
def test_an_answer_may_only_grow(new, lost):
    assert list(answers.losses({"a": [1, 2], "b": None}, new)) == lost
