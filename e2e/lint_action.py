"""Runs actionlint on our own workflows, the example, and the steps of action.yml.

actionlint knows an action's inputs only if it is local, and reads steps only in a workflow.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import yaml

REPOSITORY = Path(__file__).parent.parent


def as_workflow(action: dict[str, Any]) -> dict[str, Any]:
    outputs = {name: output["value"] for name, output in action["outputs"].items()}
    return {
        "on": {
            "workflow_call": {"inputs": {name: {"type": "string"} for name in action["inputs"]}}
        },
        "jobs": {
            "action": {
                "runs-on": "ubuntu-latest",
                "outputs": outputs,
                "steps": action["runs"]["steps"],
            }
        },
    }


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        workflows = Path(folder, ".github/workflows")
        shutil.copytree(REPOSITORY / ".github/workflows", workflows)
        subprocess.run(["git", "init", "-q", folder], check=True)
        action = Path(shutil.copy(REPOSITORY / "action.yml", folder))
        steps = as_workflow(yaml.safe_load(action.read_text()))
        (workflows / "action.yml").write_text(yaml.safe_dump(steps))
        example = (REPOSITORY / "examples/pipelines/github.yml").read_text()
        (workflows / "example.yml").write_text(example.replace("your-org/polder@main", "./"))
        return subprocess.run([os.environ["POLDER_ACTIONLINT"]], cwd=folder, check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
