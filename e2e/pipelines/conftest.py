"""A real server and worker, and a project on them whose repository is a checkout on disk."""

import json
import os
from functools import partial

import pytest

import gitea as gitea_starter
from api import Api, backup_folder
from processes import Process, commit, free_port, git


class Server(Api):
    """Its two processes can be stopped, and started again at the same address."""

    def __init__(self, folder):
        super().__init__(f"http://127.0.0.1:{free_port()}")
        self.folder, self.processes = folder, {}

    def launch(self, command, *arguments):
        line = [os.environ["POLDER_BIN"], command, "--data-dir", self.folder / "data", *arguments]
        log = self.folder / f"{command}.log"
        self.processes[command] = Process(line, log, {"POLDER_ALLOW_NETWORKS": "127.0.0.1"})
        return self.processes[command]

    def serve(self):
        """Returns the link that it prints."""
        listen = self.origin.removeprefix("http://")
        return self.launch("serve", "--listen", listen, "--workers", 0).awaits(r"http\S+(?=\n)")

    def work(self):
        if "worker" not in self.processes:
            self.launch("worker")

    def stop(self, *commands):
        for command in commands:
            self.processes.pop(command).stop()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("server"))
    try:
        Api.set_up(server.serve())
        yield server.sign_in()
    finally:
        server.stop(*reversed(list(server.processes)))


class Team:
    """The project's commands go through the server, with a pipeline's token."""

    def __init__(self, server, project, name):
        self.server, self.project, self.name = server, project, name
        self.backups = project.root.parent / "backups"
        self.backups.mkdir()
        self.id = server.add_project(name, project.root).removeprefix("/projects/")
        self.dev = self.environment("dev", project.lake)
        self.token = self.token_of("author", "operator")

    def environment(self, name, lake):
        (self.backups / name).mkdir()
        backups = backup_folder(self.backups / name)
        return self.server.add_environment(f"/projects/{self.id}", lake, name, backups=backups)

    def token_of(self, *roles):
        return self.server.add_token(f"{self.name} {roles}"[-60:], *roles, project_id=self.id)

    def variables(self, token=None):
        return {"POLDER_SERVER": self.server.origin, "POLDER_TOKEN": token or self.token}

    def run(self, *arguments, token=None, **options):
        return self.project.run(*arguments, env=os.environ | self.variables(token), **options)

    def start(self, *arguments):
        return self.project.start(*arguments, env=os.environ | self.variables())

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "-f", "json", **options).stdout)

    def merge(self):
        merged = self.project.commit()
        self.run("sync")
        return merged

    def set_policy(self, quorums=None, **changes):
        now = self.server(f"{self.dev}/policy")
        policy = now["policy"] | changes
        policy["quorums"] |= {name: {"approvals": it} for name, it in (quorums or {}).items()}
        self.server(f"{self.dev}/policy", {"policy": policy, "version": now["version"]}, "PUT")

    def newest(self, kind="plans"):
        return f"/{kind}/" + self.server(f"{self.dev}/{kind}")["items"][0]["id"]

    def approve(self, kind="plans", *more):
        route = self.newest(kind)
        for act in "approval", *more:
            self.server(f"{route}/{act}", {"hash": self.server(route)["hash"]})

    def applied(self):
        self.run("plan")
        self.approve()
        self.run("apply", "-y")
        return self


@pytest.fixture
def project(project):
    """In git, with one spec."""
    project.git, project.commit = partial(git, project.root), partial(commit, project.root)
    project.write(".gitignore", "/lake\n/plan.*\n")
    project.spec(["id: int"])
    project.commit()
    return project


@pytest.fixture
def team(server, project, tmp_path):
    server.work()
    return Team(server, project, tmp_path.name)


@pytest.fixture(scope="session")
def gitea():
    with gitea_starter.running() as details:
        yield details
