"""Both ways of installing give a whole Polder, outside the checkout.

POLDER_ARCHIVE is the archive of `make dist`. `cargo install` builds the last commit, and takes
more flags from POLDER_INSTALL_FLAGS, such as `--debug`.
"""

import os
import re
import shlex
import subprocess
import tarfile
from pathlib import Path

import pytest

import demo_loop
from api import Api
from install.tab import offered
from processes import Process

REPOSITORY = Path(__file__).parents[2]
PART_OF_ANY_LINUX = r"(ld-linux.*|lib(c|m|dl|rt|pthread|gcc_s)\.so\.\d)"


def run_demo(program, folder):
    demo = [program, "demo", "--tables", 4, "--listen", "127.0.0.1:0"]
    with Process(demo, folder / "log", {}) as server:
        api = Api.set_up(server.setup_link())
        assert "incomplete" not in server.output()
        demo_loop.check_web_app(api)
        demo_loop.in_demo(api)
    assert server.child.returncode == 0


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    archive, folder = Path(os.environ["POLDER_ARCHIVE"]), tmp_path_factory.mktemp("unpacked")
    subprocess.run(["sha256sum", "-c", f"{archive.name}.sha256"], cwd=archive.parent, check=True)
    with tarfile.open(archive) as contents:
        contents.extractall(folder, filter="data")
    (top,) = folder.iterdir()
    assert f"{top.name}.tar.gz" == archive.name
    return top


def test_the_archive_runs_the_demo(unpacked, tmp_path):
    run_demo(unpacked / "polder", tmp_path)


def test_the_archive_needs_nothing_from_where_it_was_built(unpacked):
    headers = subprocess.check_output(["objdump", "-p", unpacked / "polder"], text=True)
    assert not re.findall(r"(?:RPATH|RUNPATH) +\S+", headers)
    libraries = re.findall(r"NEEDED +(\S+)", headers)
    assert "libc.so.6" in libraries
    assert [name for name in libraries if not re.fullmatch(PART_OF_ANY_LINUX, name)] == []


def test_the_archive_completes_commands(unpacked):
    assert offered(unpacked / "completions/polder.bash", "polder dr") == ["drift"]
    assert (unpacked / "completions/_polder").read_text().startswith("#compdef polder")
    assert "complete -c polder" in (unpacked / "completions/polder.fish").read_text()


def test_the_archive_has_the_licences(unpacked):
    assert "Apache License" in (unpacked / "LICENSE").read_text()
    notices = (unpacked / "THIRD-PARTY-NOTICES.txt").read_text()
    embedded = ["datafusion ", "leptos ", "Inter Project", "JetBrains", "Lucide Icons"]
    embedded += ["@codemirror/", "SmartBear"]
    assert [name for name in embedded if name not in notices] == []


def test_the_archive_has_what_its_manual_links_to(unpacked):
    links = [
        page.parent / link
        for page in [unpacked / "README.md", *unpacked.glob("docs/*.md")]
        for link in re.findall(r"\]\((?!\w+:)([^)#]+)", page.read_text())
    ]
    assert unpacked / "docs/running.md" in links
    assert [link for link in links if not link.exists()] == []


def test_cargo_install_runs_the_demo(tmp_path):
    flags = shlex.split(os.environ.get("POLDER_INSTALL_FLAGS", ""))
    install = ["cargo", "install", "--locked", "--git", REPOSITORY.as_uri(), "polder"]
    # Whoever installs it has not asked for the web app.
    variables = {name: value for name, value in os.environ.items() if name != "POLDER_WEB_APP"}
    subprocess.run([*install, "--root", tmp_path, *flags], cwd=tmp_path, env=variables, check=True)
    run_demo(tmp_path / "bin/polder", tmp_path)
