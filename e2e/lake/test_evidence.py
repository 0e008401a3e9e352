"""What retention deleted, and where those rows survive."""

import csv
import io
import shutil

from keeper import CHANGE_FEED, NO_RETENTION, OPTIMIZE, RETENTION, VACUUM, VACUUM_NOW, VECTORS

FULL = {"type": "backup", "name": "Daily", "mode": "Full"}


def survivors(keeper, *flags):
    """The places that hold rows of the first deletion."""
    evidence = keeper.evidence(*flags)[0]
    places = {place: found for place, found in evidence["survives_in"].items() if found}
    assert evidence["is_final"] == (not places)
    return places


def test_from_the_first_deletion_to_final(keeper, tmp_path):
    backups = ["--backup-to", tmp_path / "backups"]
    table = keeper.table().append(1, 40, configuration=CHANGE_FEED).append(2).append(50)
    keeper.cells(OPTIMIZE, FULL, flags=backups)
    outcome = keeper.run(RETENTION, flags=backups)
    stated, (evidence,) = outcome["evidence"], keeper.evidence()
    assert {**evidence, "traced_at": None} == {**stated, "traced_at": None, "is_final": False}
    assert [evidence[key] for key in ("rows", "version_before", "version_after")] == [2, 3, 4]
    assert (evidence["column"], evidence["cutoff"]) == ("at", outcome["cutoff"])

    # Two of the old files held the rows before the optimize, and the one with only row 2 never did.
    (backup,) = evidence["survives_in"]["backups"]
    assert survivors(keeper) == {"old_files": 3, "change_data_files": 1, "backups": [backup]}
    assert f"in the backup {backup}" in keeper.project.run("evidence", table.path).stdout
    table.age(8)
    keeper.run(VACUUM)
    assert survivors(keeper) == {"backups": [backup]}
    keeper.cells(FULL, flags=backups)
    assert survivors(keeper) == {}
    assert "final: the rows survive nowhere" in keeper.project.run("evidence", table.path).stdout


def test_rows_behind_a_deletion_vector_survive_until_they_are_purged(keeper, tmp_path):
    backups = ["--backup-to", tmp_path / "backups"]
    table = (
        keeper.table().append(1, 40, configuration=VECTORS | NO_RETENTION | CHANGE_FEED).append(50)
    )
    table.hide(table.added(0), 1)
    keeper.outcomes(RETENTION, VACUUM_NOW)
    assert survivors(keeper) == {"files_behind_deletion_vectors": 1}
    keeper.cells(FULL, flags=backups)

    outcome, _ = keeper.outcomes({**RETENTION, "purge": True}, VACUUM_NOW)
    assert (outcome["rows_deleted"], outcome["files_removed"], outcome["evidence"]) == (0, 1, None)
    assert (table.ids(), table.changes(4), survivors(keeper)) == ([1], [], {})
    assert survivors(keeper, *backups).keys() == {"backups"}


def test_a_restore_brings_the_rows_back_and_the_evidence_says_so(keeper):
    table = keeper.table().append(1, 40)
    keeper.run(RETENTION)
    table.open().restore(0)
    assert survivors(keeper) == {"live_files": 1}


def test_old_files_are_found_after_the_log_has_forgotten_them(keeper):
    table = keeper.table().append(40, configuration=NO_RETENTION).append(1).append(2)
    keeper.outcomes(OPTIMIZE, RETENTION)
    table.append(3).forget_log_before(5)
    assert survivors(keeper) == {"old_files": 2}


def test_evidence_that_is_only_in_its_commit_is_found_and_filed(keeper):
    table = keeper.table().append(40)
    keeper.run(RETENTION)
    shutil.rmtree(table.path / "_polder.evidence")
    assert [it["rows"] for it in keeper.evidence()] == [1]
    keeper.run(VACUUM)
    table.append(1).forget_log_before(2)
    assert [it["rows"] for it in keeper.evidence()] == [1]


def test_backups_that_cannot_be_looked_in_keep_it_from_being_final(keeper, tmp_path):
    keeper.table().append(40, configuration=NO_RETENTION)
    keeper.cells(FULL, RETENTION, VACUUM_NOW, flags=["--backup-to", tmp_path / "backups"])
    next((tmp_path / "backups").rglob("_polder.backup.json")).write_text("{damaged")
    assert survivors(keeper).keys() == {"not_checked"}


def test_csv_cells_stay_text(keeper):
    table = keeper.table().append(40)
    table.edit(
        0,
        "metaData",
        lambda it: it.update(schemaString=it["schemaString"].replace('"at"', '"=at"')),
    )
    table.edit(0, "add", lambda it: it.update(stats=it["stats"].replace('"at"', '"=at"')))
    keeper.run({**RETENTION, "column": "=at"})
    (line,) = csv.DictReader(
        io.StringIO(keeper.project.run("evidence", table.path, "-f", "csv").stdout)
    )
    assert (line["column"], line["rows"], line["is_final"]) == ("'=at", "1", "false")


def test_a_path_without_deletions_or_without_a_folder_says_so(keeper):
    assert "No deletion" in keeper.project.run("evidence", keeper.table().append(1).path).stdout
    assert "no folder" in keeper.project.run("evidence", "nowhere", exits=1).stderr
