"""The services of docker-compose.yml as plain processes, with its commands and variables.

Only host names, ports and the paths of volumes are replaced. No image is built.
"""

import json
import os
import re
import secrets
import subprocess
from pathlib import Path

import yaml

import demo_loop
from api import Api
from processes import Postgres, Process, free_port, postgres_program

REPOSITORY = Path(__file__).parents[2]
SERVICES = yaml.safe_load((REPOSITORY / "docker-compose.yml").read_text())["services"]
IMAGE = dict(
    re.findall(r"^(ENV|ENTRYPOINT|CMD) (.*)", (REPOSITORY / "Dockerfile").read_text(), re.MULTILINE)
)
DOT_ENV = {
    "POSTGRES_PASSWORD": "with/signs@that a:URL#minds",
    "POLDER_SECRET_KEY": secrets.token_hex(32),
}


def environment(service):
    """A variable without a value is passed on only if .env has it."""
    return {
        name: re.sub(r"\$\{(\w+):\?.*\}", lambda it: DOT_ENV[it[1]], value or DOT_ENV[name])
        for name, value in SERVICES[service]["environment"].items()
        if value or name in DOT_ENV
    }


def replaced(text, places):
    for theirs, ours in places.items():
        text = text.replace(theirs, ours)
    return text


def container(service, folder, places):
    """Containers share no data folder."""
    (home := folder / service).mkdir()
    program, *arguments = json.loads(IMAGE["ENTRYPOINT"]) + SERVICES[service]["command"]
    assert program == "polder"
    variables = dict(pair.split("=") for pair in IMAGE["ENV"].split()) | environment(service)
    places = {"/data": str(home / "data"), **places}
    variables = {name: replaced(value, places) for name, value in variables.items()}
    return Process([os.environ["POLDER_BIN"], *arguments], home / "log", variables)


def is_healthy(service, places, **variables):
    _, *command = [replaced(word, places) for word in SERVICES[service]["healthcheck"]["test"]]
    return (
        subprocess.run(
            command, check=False, env={"PATH": os.environ["PATH"], **variables}
        ).returncode
        == 0
    )


def test_the_three_services_run_the_loop(tmp_path):
    database = environment("postgres")
    login = {"user": database["POSTGRES_USER"], "password": database["POSTGRES_PASSWORD"]}
    (published,) = SERVICES["server"]["ports"]
    port, address = published.rpartition(":")[2], f"127.0.0.1:{free_port()}"
    assert SERVICES["server"]["volumes"] == SERVICES["worker"]["volumes"] == ["lake:/lake"]

    with Postgres(tmp_path / "postgres", **login) as postgres:
        places = {
            "@postgres/": f"@127.0.0.1:{postgres.port}/",
            f"0.0.0.0:{port}": address,
            f"127.0.0.1:{port}/": f"{address}/",
            "pg_isready": postgres_program("pg_isready"),
        }
        assert is_healthy("postgres", places, PGPORT=str(postgres.port))
        # Both start at once, on an empty database.
        with (
            container("server", tmp_path, places) as server,
            container("worker", tmp_path, places) as worker,
        ):
            api = Api.set_up(server.setup_link())
            worker.awaits("The worker is running")
            assert api.origin == f"http://{address}"
            assert is_healthy("server", places)
            demo_loop.check_web_app(api)
            demo_loop.in_folder(api, tmp_path / "volume")

    assert (server.child.returncode, worker.child.returncode) == (0, 0)
    assert (tmp_path / "worker/data/git").exists(), "the worker did the tasks"
    assert not list(tmp_path.glob("*/data/secret.key")), "both took the key from .env"
