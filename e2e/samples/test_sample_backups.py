"""Every sample table, backed up and restored."""

import json
import shutil

import pytest
import test_samples
from deltalake import DeltaTable
from test_samples import CANNOT_BE_CHANGED, CANNOT_BE_REWRITTEN, TABLES

from shelf import contents, rows

CANNOT_BE_COPIED = {"catalog_managed_0": "cannot be read", "table-with-domain-metadata": "is gone"}
# Python's deltalake refuses to scan these too, so their files are compared.
CANNOT_BE_SCANNED = {"type-widening"}
COPIED = sorted(TABLES.keys() - CANNOT_BE_COPIED.keys())

unpacked = test_samples.unpacked


def state(table, name):
    found = DeltaTable(table)
    files = sorted(uri.removeprefix(str(table)) for uri in found.file_uris())
    return json.loads(found.schema().to_json()), files, name in CANNOT_BE_SCANNED or rows(table)


def test_every_whole_table_is_copied_and_restored_with_its_rows(shelf, unpacked):
    for name, folder in TABLES.items():
        shutil.copytree(unpacked / folder, shelf.source / name)
    before = {name: state(shelf.source / name, name) for name in COPIED}
    originals = contents(shelf.source)
    missed = {it["table"].split("/")[-1]: it["cause"] for it in shelf.back_up(exits=1)["missed"]}
    assert missed.keys() == CANNOT_BE_COPIED.keys()
    assert all(CANNOT_BE_COPIED[name] in cause for name, cause in missed.items())
    assert shelf.back_up("Sync", exits=1)["files_copied"] == 0
    assert contents(shelf.source) == originals

    shutil.rmtree(shelf.source)
    elsewhere = shelf.restored()
    assert contents(elsewhere).items() <= originals.items()
    for name in COPIED:
        assert state(shelf.latest / name, name) == state(elsewhere / name, name) == before[name]
    shelf.restore_original()
    assert contents(shelf.source) == contents(elsewhere)


@pytest.mark.parametrize("name", sorted(set(COPIED) - {*CANNOT_BE_CHANGED, *CANNOT_BE_REWRITTEN}))
def test_a_table_that_was_emptied_and_vacuumed_gets_its_rows_back(shelf, unpacked, name):
    table = shutil.copytree(unpacked / TABLES[name], shelf.source / "t")
    before = state(table, name)
    shelf.back_up()
    DeltaTable(table).delete()
    for file in [*table.rglob("*.parquet"), *table.rglob("*.bin")]:
        if "_delta_log" not in file.parts:
            file.unlink()
    assert rows(table) == []
    shelf.restore_original()
    assert state(table, name) == before
