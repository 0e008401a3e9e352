"""Runs Python where it can do no harm: `python -m conformance.enclosure -m pytest conformance`.

Polder connects to the addresses and writes to the folders that requests name. In here the only
network is a loopback of its own, and only programs are to be seen, read-only, beside a new /tmp.
"""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

from processes import postgres_program

NOBODY = "65534"


def main() -> None:
    e2e = Path(__file__).parents[1]
    visible = [
        *["/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc"],
        *[sys.prefix, sys.base_prefix, Path(postgres_program("initdb")).parents[1]],
        *[e2e, os.environ["POLDER_BIN"]],
    ]
    variables = {name: os.environ[name] for name in ("PATH", "POLDER_BIN")}
    variables |= {name: it for name, it in os.environ.items() if name.startswith("CONFORMANCE_")}
    variables |= {"HOME": "/tmp", "HYPOTHESIS_STORAGE_DIRECTORY": "/tmp/hypothesis"}
    variables |= {"PYTEST_ADDOPTS": "-p no:cacheprovider", "PYTHONHASHSEED": "0"}
    folder = tempfile.mkdtemp(prefix="polder-conformance-")
    command = [
        *["bwrap", "--unshare-all", "--unshare-user", "--uid", NOBODY, "--gid", NOBODY],
        *["--die-with-parent", "--dev", "/dev", "--proc", "/proc", "--bind", folder, "/tmp"],
        *(word for path in visible for word in ("--ro-bind-try", str(path), str(path))),
        *["--remount-ro", "/", "--chdir", str(e2e), sys.executable, *sys.argv[1:]],
    ]
    if subprocess.run(command, check=False, env=variables).returncode:
        sys.exit(f"What it had as /tmp is kept in {folder}")
    shutil.rmtree(folder)


def require_enclosed() -> None:
    is_offline = [name for _, name in socket.if_nameindex()] == ["lo"]
    is_read_only = all(os.statvfs(path).f_flag & os.ST_RDONLY for path in ("/", __file__))
    assert is_offline and is_read_only, "run this through `python -m conformance.enclosure`"


if __name__ == "__main__":
    main()
