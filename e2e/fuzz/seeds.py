"""What each fuzz target starts from: the example, the tests' cases, and a few lines of its own."""

import re
from pathlib import Path
from typing import Any

import yaml

ROOT = Path(__file__).parents[2]
FIXTURES = "backend/spec/tests/spec/fixtures"
CASES = "backend/planner/tests/planner/cases"

SYNTAX = [
    *["\n- ", "\n  ", ": ", "? ", "&a ", "*a", "<<: ", "|\n", ">-\n", "|2+\n", "!!str ", " # "],
    *["\n---\n", "\r\n", "\ufeff", "\u2028", "\x85", "İ", "😀", "\\u0000", "null", "1e999"],
    *["${catalog}", "${var.", "${{ variables.days }}", "``", "--", "/*", "*/", "/*+", "r'", "::"],
    *["array<", "map<", "struct<", "decimal(38,38)", "9223372036854775807", "4294967295", "/../"],
]


def seeds() -> dict[str, list[str]]:
    """By target."""
    plans, adoptions = _cases(f"{CASES}/plans.yml"), _cases(f"{CASES}/adopt.yml")
    trees = [case[side] for case in plans for side in ("before", "after")]
    trees += [case["files"] for case in _cases(f"{FIXTURES}/invalid.yml")]
    files = [file for tree in trees for file in tree.items()]
    specs = [text for path, text in files if path.endswith(".yml")]
    specs += _read(f"{FIXTURES}/table.yml", "examples/sensors/tables/*")
    changes = [(case["live"], case["spec"]) for case in adoptions]
    for case in plans:
        changes += zip(case["before"].values(), case["after"].values(), strict=False)
    statements = [text for path, text in files if path.endswith(".sql")]
    statements += _read(f"{FIXTURES}/table.sql")
    return {
        "yaml_spec": specs,
        "sql_spec": [*statements, "CREATE VIEW c.s.v AS SELECT 1; GRANT SELECT ON c.s.v TO p"],
        "project_file": _read(f"{FIXTURES}/project.yml", "examples/*/polder.yml"),
        "bundle": _read(f"{FIXTURES}/databricks.yml", "examples/*/databricks.yml"),
        "contract": _read(f"{FIXTURES}/contract.yml"),
        "seed": [
            'id,text,price,ratio,ok,day,at\n1,"a,b",1.25,1e3,yes,2024-02-29,2024-02-29 01:02:03\n'
        ],
        "maintenance": _read(f"{FIXTURES}/maintenance.yml"),
        "change": ["\n---\n".join(pair) for pair in changes],
        "saved_plan": _read(f"{CASES}/saved/plan.json"),
        "yaml_edit": [f"new|text\n{case['spec']}" for case in adoptions],
        "yaml_write": ["plain", "two\n lines\n", "it's: #1", "0x1F", "2024-02-29"],
        "data_type": ["map<string,array<struct<`a b`:decimal(9,3) not null comment 'x'>>>"],
        "name": ["c.s", "c.`s 1`.t", "/a/../b", "s3://b/c", "abfss://b@a.net/c", "uc://c/s/t"],
        "sql": [*statements, "CASE WHEN a.b > 1L THEN exists(c, x -> x LIKE r'\\%') END -- why"],
        "setting": [
            *["10.0.0.0/8", "::ffff:10.0.0.1", "git.example.com", f"12:{'a' * 64}"],
            *["interval 1 week - 1.5 hours", "exclude /lake/a*/{b,c}"],
        ],
        "git_url": [
            "git@ssh.dev.azure.com:v3/org/project/name",
            "https://user:password@example.com/a/_git/b.git\nhttps://example.com/api/v4",
        ],
        "webhook": [
            'Push Hook\n{"ref": "refs/heads/main"}',
            'Merge Request Hook\npayload={"object_attributes": {"iid": 1}}',
            '\n{"id": "1", "eventType": "git.push", "resource": {"refUpdates": [{"name": ""}]}}',
        ],
    }


def dictionary() -> str:
    """In libFuzzer's format: bits of syntax, and the keys and keywords in the readers' source."""
    source = "".join(_read("backend/spec/src/**/*.rs"))
    words = sorted({*SYNTAX, *re.findall(r'"([A-Za-z_]{2,24}|[A-Z ]{3,24})"', source)})
    return "".join('"' + "".join(f"\\x{byte:02x}" for byte in it.encode()) + '"\n' for it in words)


def _read(*patterns: str) -> list[str]:
    return [file.read_text() for pattern in patterns for file in sorted(ROOT.glob(pattern))]


def _cases(path: str) -> Any:
    return yaml.safe_load((ROOT / path).read_text())
