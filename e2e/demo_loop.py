"""The loop that every way of running Polder must get through, from a spec to drift and back."""

import shutil
from collections.abc import Callable
from pathlib import Path

import notebook
from api import Api
from processes import commit, git

EXAMPLE = Path(__file__).parent.parent / "examples/sensors"


def in_demo(api: Api) -> str:
    """On `polder demo`, which plays the notebook and merges. Returns the environment's route."""
    demo = api("/demo")
    return _loop(
        api,
        Path(demo["git_url"]),
        Path(demo["lake_path"]),
        add_column=lambda: api("/demo/notebook", {"action": "append_rows_with_new_column"}),
        merge=lambda branch: api("/demo/merges", {"branch": branch}),
    )


def in_folder(api: Api, folder: Path) -> str:
    """On any server that sees `folder`. Returns the environment's route."""
    repository, lake = folder / "specs", folder / "lake"
    commit(shutil.copytree(EXAMPLE, repository))
    lake.mkdir()
    return _loop(
        api,
        repository,
        lake,
        add_column=lambda: notebook.append(str(lake / "dev/iot/readings"), ["sensor"], 0),
        merge=lambda branch: git(repository, "merge", "--quiet", branch),
    )


def check_web_app(api: Api) -> None:
    assert 'src="/assets/start.js"' in api.text("/")
    assert "/assets/app_bg.wasm" in api.text("/assets/start.js")
    # A missing file would be answered with the page.
    assert "WebAssembly.instantiate" in api.text("/assets/app.js")
    with api.browser.open(f"{api.origin}/assets/app_bg.wasm") as answer:
        assert answer.headers["content-type"] == "application/wasm"
        assert answer.read().startswith(b"\0asm")


def _loop(
    api: Api,
    repository: Path,
    lake: Path,
    add_column: Callable[[], object],
    merge: Callable[[str], object],
) -> str:
    project = api.add_project("Sensors", repository)
    dev = api.add_environment(project, lake)
    api.apply(dev)
    assert _scan(api, dev) == {"in_sync": 1}

    add_column()
    assert _scan(api, dev) == {"drifted": 1}
    (finding,) = api.every(f"{dev}/findings")
    assert (finding["origin"], finding["label"]) == ("drift", "column sensor")

    proposal = api(f"{dev}/adoptions", {"findings": [finding["id"]]})
    exported = api(f"/proposals/{proposal['id']}/export", {})
    api.finish(exported["task"])
    merge(exported["branch"])
    assert "{name: sensor, type: string}" in git(repository, "show", "main:tables/readings.yml")

    api.sync(project)
    assert _scan(api, dev) == {"in_sync": 1}
    assert api(api.plan(dev))["status"] == "empty"
    return dev


def _scan(api: Api, environment: str) -> dict[str, int]:
    api.finish(api(f"{environment}/scans", {})["task"])
    return {state: count for state, count in api(environment)["counts"].items() if count}
