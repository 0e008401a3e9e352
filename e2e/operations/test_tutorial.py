"""Runs the commands of docs/tutorial.md, and checks the output that it shows.

An `sh` block must succeed in silence. In a `console` block, `…` stands for what is left out.
"""

import os
import re
import subprocess
from pathlib import Path

from deltalake import DeltaTable

from api import Api
from processes import Process, commit, free_port

TUTORIAL = (Path(__file__).parents[2] / "docs/tutorial.md").read_text()


def steps():
    for language, block in re.findall(r"^```(\w*)\n(.*?)^```", TUTORIAL, re.MULTILINE | re.DOTALL):
        if language == "sh":
            yield block, ""
        else:
            assert language == "console"
            for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
                yield step.split("\n", 1)


def check(printed, shown):
    pattern = re.escape(shown.strip()).replace("…", ".*")
    assert re.fullmatch(pattern, printed.strip(), re.DOTALL), f"it printed:\n{printed}"


def test_the_tutorial_is_true(tmp_path):
    (folder := tmp_path / "shop").mkdir()
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/polder").symlink_to(os.environ["POLDER_BIN"])
    (tmp_path / ".gitconfig").write_text("[user]\nname = Author\nemail = author@example.com\n")
    variables = {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}", "HOME": str(tmp_path)}
    options = {"cwd": folder, "env": variables, "stdout": subprocess.PIPE, "text": True}

    *in_terminal, (serve, greeting) = steps()
    for command, shown in in_terminal:
        # A command whose exit code is shown may fail.
        shell = ["bash", "-c" if "$?" in command else "-ec", command]
        done = subprocess.run(shell, check=False, stderr=subprocess.STDOUT, **options)
        assert done.returncode == 0, done.stdout
        check(done.stdout, shown)

    variables["POLDER_LISTEN"] = address = f"127.0.0.1:{free_port()}"
    with Process(serve.split(), tmp_path / "log", variables) as server:
        api = Api.set_up(server.setup_link())
        check(server.output(), greeting.replace("127.0.0.1:8080", address))

        # What the browser's buttons send.
        project = api.add_project("Shop", folder)
        dev = api.add_environment(project, folder / "lake")
        with (folder / "tables/orders.yml").open("a") as spec:
            spec.write("  - {name: total, type: double}\n")
        commit(folder)
        api.sync(project)
        api.apply(dev)

    orders = DeltaTable(folder / "lake/dev/shop/orders")
    assert [field.name for field in orders.schema().fields] == [
        "id",
        "placed_on",
        "coupon",
        "total",
    ]
    assert orders.count() == 1
