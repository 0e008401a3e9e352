"""Real stores on this machine: MinIO for s3://, and Azurite for abfss://.

Every client is given a loopback address and full keys, so that none looks for credentials itself.
"""

import base64
import os
import secrets
import signal
import time
import urllib.error
import urllib.request
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pytest
from deltalake import DeltaTable, QueryBuilder, write_deltalake
from pyarrow import fs

from processes import Process, free_port

ACCOUNT = "polderlake"


@dataclass
class Store:
    """An empty bucket or container. Paths start from its top."""

    bucket: str
    top: str
    endpoint: str
    # What Polder reads from its environment, and what Python's deltalake is given.
    variables: dict[str, str]
    options: dict[str, str]
    disk: fs.FileSystem

    def url(self, path=""):
        return f"{self.top}/{path}"

    def table(self, path, version=None):
        return DeltaTable(self.url(path), version=version, storage_options=self.options)

    def append(self, path, rows, **options):
        """`rows` is an Arrow table, or dictionaries for a table that exists."""
        if isinstance(rows, list):
            rows = pa.Table.from_pylist(rows, pa.schema(self.table(path).schema().to_arrow()))
        write_deltalake(
            self.url(path), rows, mode="append", storage_options=self.options, **options
        )

    def rows(self, path, version=None):
        query = QueryBuilder().register("t", self.table(path, version))
        return sorted(pa.table(query.execute("select * from t")).to_pylist(), key=repr)

    def files(self, path=""):
        folder = f"{self.bucket}/{path}".rstrip("/")
        found = self.disk.get_file_info(fs.FileSelector(folder, True, recursive=True))
        return sorted(file.path.removeprefix(f"{folder}/") for file in found if file.is_file)

    def read(self, path):
        with self.disk.open_input_stream(f"{self.bucket}/{path}") as file:
            return file.read()

    def write(self, path, content):
        with self.disk.open_output_stream(f"{self.bucket}/{path}") as file:
            file.write(content)


@pytest.fixture(params=["s3", "azure"])
def store(request):
    """Runs a test on each store. Its credentials are in the environment."""
    return request.getfixturevalue(request.param)


@pytest.fixture
def s3(minio, set_variables):
    endpoint, key, secret = minio
    variables = {
        "AWS_ENDPOINT_URL": endpoint,
        "AWS_ACCESS_KEY_ID": key,
        "AWS_SECRET_ACCESS_KEY": secret,
        "AWS_REGION": "us-east-1",
    }
    set_variables(variables)
    disk = fs.S3FileSystem(
        access_key=key,
        secret_key=secret,
        region="us-east-1",
        endpoint_override=endpoint,
        allow_bucket_creation=True,
    )
    disk.create_dir(bucket := f"b{secrets.token_hex(6)}")
    options = {**variables, "allow_http": "true"}
    return Store(bucket, f"s3://{bucket}", endpoint, variables, options, disk)


@pytest.fixture
def azure(azurite, set_variables):
    server, key = azurite
    endpoint = f"{server}/{ACCOUNT}"
    variables = {"AZURE_STORAGE_ENDPOINT": endpoint, "AZURE_STORAGE_ACCOUNT_KEY": key}
    set_variables({**variables, "AZURITE_BLOB_STORAGE_URL": server})
    authority = server.removeprefix("http://")
    disk = fs.AzureFileSystem(
        account_name=ACCOUNT,
        account_key=key,
        blob_storage_authority=authority,
        dfs_storage_authority=authority,
        blob_storage_scheme="http",
        dfs_storage_scheme="http",
    )
    disk.create_dir(container := f"c{secrets.token_hex(6)}")
    options = {**variables, "azure_storage_use_emulator": "true", "allow_http": "true"}
    top = f"abfss://{container}@{ACCOUNT}.dfs.core.windows.net"
    return Store(container, top, endpoint, variables, options, disk)


@pytest.fixture
def set_variables(monkeypatch):
    """Starts from an environment without anyone's real credentials."""
    for name in list(os.environ):
        is_cloud = name.startswith(("AWS_", "AZURE_", "AZURITE_", "POLDER_AMBIENT"))
        if is_cloud or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")

    def set_all(variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)

    return set_all


@pytest.fixture(scope="session")
def minio(tmp_path_factory):
    folder, address = tmp_path_factory.mktemp("minio"), f"127.0.0.1:{free_port()}"
    key, secret = "polder", secrets.token_hex(16)
    variables = {
        "MINIO_ROOT_USER": key,
        "MINIO_ROOT_PASSWORD": secret,
        "MINIO_UPDATE": "off",
        "MINIO_CALLHOME_ENABLE": "off",
        "MINIO_BROWSER": "off",
    }
    command = ["minio", "server", "--address", address, folder / "data"]
    with serving(command, variables, folder, f"http://{address}/minio/health/cluster"):
        yield f"http://{address}", key, secret


@pytest.fixture(scope="session")
def azurite(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("azurite"), free_port()
    key = base64.b64encode(secrets.token_bytes(32)).decode()
    command = ["azurite-blob", "--blobHost", "127.0.0.1", "--blobPort", str(port)]
    command += ["--disableTelemetry", "--inMemoryPersistence", "--skipApiVersionCheck", "--silent"]
    server = f"http://127.0.0.1:{port}"
    with serving(command, {"AZURITE_ACCOUNTS": f"{ACCOUNT}:{key}"}, folder, server):
        yield server, key


@contextmanager
def serving(command, variables, folder: Path, health):
    process = Process(command, folder / "log", variables)
    try:
        while not answers(health):
            assert process.child.poll() is None, process.output()
            time.sleep(0.2)
        yield
    finally:
        process.stop(signal.SIGKILL)


def answers(url):
    try:
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url).close()
    except urllib.error.HTTPError as refusal:
        return refusal.code < 500
    except OSError:
        return False
    return True
