"""Prints the licence notices of what the binary embeds, for scripts/dist.

python3 notices.py TARGET
"""

import json
import re
import subprocess
import sys
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

REPOSITORY = Path(__file__).resolve().parents[2]
ASSETS = REPOSITORY / "frontend/assets"
NOTICE = re.compile(
    r"(licen[cs]e|copying|copyright|notice|unlicense)(?!.*\.(rs|py|c|h)$)", re.IGNORECASE
)
HEADING = """\
Polder embeds Rust's standard library (MIT OR Apache-2.0), two fonts, Lucide's icons, CodeMirror,
Swagger UI and the crates below, whose source is at https://crates.io. The licence texts follow the
list. Where a crate offers a choice that has Apache-2.0 or MIT in it, Polder takes that.
"""


def main(target: str) -> None:
    # Swagger UI comes in through a build script.
    found = [*crates(target, "polder", "utoipa-swagger-ui-vendored")]
    found += crates("wasm32-unknown-unknown", "polder-frontend")
    named = {f"{crate['name']} {crate['version']}": crate for crate in found}
    print(HEADING)
    owners = defaultdict(list)
    for name, crate in sorted(named.items()):
        # Some crates are published without a text. Their authors are then all that is known.
        print(f"{name} ({crate['license']}) {', '.join(crate['authors'])}".strip())
        for text in dict.fromkeys(texts(Path(crate["manifest_path"]).parent)):
            owners[text.strip()].append(name)
    for file in sorted(ASSETS.rglob("*LICENSE*")):
        owners[file.read_text().strip()].append(str(file.relative_to(ASSETS)))
    for text, names in owners.items():
        print("", "=" * 100, *names, "=" * 100, "", text, sep="\n")


def crates(target: str, *roots: str) -> Iterator[Any]:
    """Those from a registry among `roots` and what they depend on, apart from builds and tests."""
    command = ["cargo", "metadata", "--locked", "--format-version=1", "--filter-platform", target]
    metadata = json.loads(subprocess.check_output(command, cwd=REPOSITORY))
    packages = {package["id"]: package for package in metadata["packages"]}
    needs = {node["id"]: node["deps"] for node in metadata["resolve"]["nodes"]}
    reached = [key for key, package in packages.items() if package["name"] in roots]
    for key in reached:
        for need in needs[key]:
            is_linked = any(use["kind"] is None for use in need["dep_kinds"])
            if is_linked and need["pkg"] not in reached:
                reached.append(need["pkg"])
    return (packages[key] for key in reached if packages[key]["source"])


def texts(crate: Path) -> Iterator[str]:
    """Also those of the C libraries that a crate holds, and of Swagger UI, which is zipped."""
    for file in sorted(crate.rglob("*")):
        if file.is_file() and (NOTICE.match(file.name) or file.parent.name == "LICENSES"):
            yield file.read_text(errors="replace")
    for file in crate.glob("res/*.zip"):
        (top,) = zipfile.Path(file).iterdir()
        yield from (it.read_text() for it in top.iterdir() if NOTICE.match(it.name))


if __name__ == "__main__":
    main(sys.argv[1])
