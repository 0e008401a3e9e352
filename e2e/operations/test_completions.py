"""What Tab offers in bash."""

import os
import subprocess

import pytest

from install.tab import offered


@pytest.fixture(scope="module")
def script(tmp_path_factory):
    file = tmp_path_factory.mktemp("completions") / "polder.bash"
    file.write_bytes(subprocess.check_output([os.environ["POLDER_BIN"], "completions", "bash"]))
    return file


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("polder dr", ["drift"]),
        ("polder audit v", ["verify"]),
        ("polder serve --log-f", ["--log-format"]),
        ("polder serve --log-format ", ["text", "json"]),
        ("polder rotate-key --data", ["--data-dir"]),
    ],
)
def test_bash_completes(script, typed, words):
    assert offered(script, typed) == words
