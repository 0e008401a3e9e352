"""Tables that Spark and Databricks wrote, from the test data of delta-rs and delta-kernel-rs."""

import json
import os
import re
import shutil
import tarfile

import pytest

ARCHIVE = os.environ["POLDER_SAMPLES"]
with tarfile.open(ARCHIVE) as archive:
    LOGS = [name for name in archive.getnames() if name.endswith("/_delta_log")]
TABLES = {log.split("/")[-2]: log.removesuffix("/_delta_log") for log in LOGS}

CANNOT_BE_OPENED = {"catalog_managed_0"}
# By the feature that stands in the way.
CANNOT_BE_CHANGED = {"table_with_liquid_clustering": "liquid"}
CANNOT_BE_REWRITTEN = {
    "basic-with-vacuum-protocol-check-feature": "vacuumProtocolCheck",
    "cdc_ict_table": "inCommitTimestamp",
    "checkpoint-v2-table": "identityColumns",
    "table-with-domain-metadata": "clustering",
    "type-widening": "typeWidening-preview",
}
CHANGEABLE = sorted(TABLES.keys() - CANNOT_BE_OPENED - CANNOT_BE_CHANGED.keys())


@pytest.fixture(scope="session")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(folder, filter="data")
    return folder


def imported(project, unpacked, name):
    """Puts the sample in the lake as `t`, and returns its spec's file."""
    shutil.copytree(unpacked / TABLES[name], project.path())
    project.run("import", "dev.s")
    return project.root / "tables" / "t.yml"


def add_column(spec, column):
    text = spec.read_text()
    columns = re.search(r"^columns:\n(?:[ -].*\n)+", text, re.MULTILINE)
    indent = re.match(r" *", columns[0].splitlines()[1])[0]
    spec.write_text(f"{text[: columns.end()]}{indent}- {column}\n{text[columns.end() :]}")


def test_every_table_that_opens_imports_and_the_plan_only_claims(project, unpacked):
    for name, folder in TABLES.items():
        shutil.copytree(unpacked / folder, project.path(name))
    assert len(TABLES) == 24
    assert "catalog_managed_0 is left out" in project.run("import", "dev.s").stderr
    steps = project.plan()["steps"]
    assert [step["action"]["type"] for step in steps] == ["claim"] * 23
    blocked = {step["object"].removeprefix("dev.s.") for step in steps if step["blocked"]}
    assert blocked == CANNOT_BE_CHANGED.keys()


def test_real_clustering_is_read_from_the_log(project, unpacked):
    spec = imported(project, unpacked, "table-with-domain-metadata")
    assert "cluster_by: [department]" in spec.read_text()
    spec.write_text(spec.read_text().replace("[department]", "[name]"))
    assert "liquid clustering" in project.blocked()


@pytest.mark.parametrize("name", CHANGEABLE)
def test_a_claim_and_a_new_column_keep_the_protocol_and_the_files(project, unpacked, name):
    spec = imported(project, unpacked, name)
    before = project.table()
    protocol, files = before.protocol(), sorted(before.file_uris())
    add_column(spec, "{name: added, type: string}")
    project.apply()
    after = project.table()
    assert after.schema().fields[-1].name == "added"
    assert (after.protocol(), sorted(after.file_uris())) == (protocol, files)


def test_in_commit_timestamps_go_on(project, unpacked):
    imported(project, unpacked, "cdc_ict_table")
    project.apply()
    commits = [project.path() / "_delta_log" / f"{version:020}.json" for version in (3, 4)]
    old, new = (json.loads(it.read_text().splitlines()[0])["commitInfo"] for it in commits)
    assert new["inCommitTimestamp"] > old["inCommitTimestamp"]


@pytest.mark.parametrize("name", CHANGEABLE)
def test_a_rewrite_and_its_undo_keep_every_row_or_name_the_feature(project, unpacked, name):
    spec = imported(project, unpacked, name)
    project.apply()
    add_column(spec, "{name: added, type: int, using: '1'}")
    if name in CANNOT_BE_REWRITTEN:
        assert CANNOT_BE_REWRITTEN[name] in project.blocked()
        return
    rows, version = project.rows(), project.table().version()
    project.apply()
    assert project.rows() == sorted(({**row, "added": 1} for row in rows), key=repr)

    project.run("restore", "dev.s.t", "--to", version, "-o", "undo.json")
    project.run("apply", "undo.json", "--allow-destructive")
    assert project.rows() == rows
