"""Each recorded release, put back as it was left."""

import json
import tarfile
from types import SimpleNamespace

import pytest

from api import Api
from processes import Postgres, git
from releases import stage

RECORDED = sorted(dump.parent for dump in stage.RELEASES.glob("*/database.sql"))
assert RECORDED


@pytest.fixture(params=RECORDED, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def facts(release):
    return SimpleNamespace(**json.loads((release / "facts.json").read_text()))


@pytest.fixture(scope="session")
def postgres(tmp_path_factory):
    with Postgres(tmp_path_factory.mktemp("postgres"), "fsync=off") as postgres:
        yield postgres


@pytest.fixture
def restored(release, postgres):
    postgres.sql("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    postgres.sql((release / "database.sql").read_text())
    with stage.taken():
        git(stage.STAGE, "clone", "-qb", "main", release / "specs.bundle", stage.SPECS)
        for file in release.glob("*.tar.gz"):
            with tarfile.open(file) as archive:
                archive.extractall(stage.STAGE, filter="data")
        yield postgres


@pytest.fixture
def api(restored):
    with stage.serve(restored) as server:
        yield Api(server.awaits(r"(?<=running at )\S+(?=\n)")).sign_in()
