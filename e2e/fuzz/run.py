"""Builds the fuzz targets and runs each for a while: `python -m fuzz.run --seconds 60 sql`."""

import argparse
import os
import re
import subprocess
import sys
from pathlib import Path

from fuzz.seeds import ROOT, dictionary, seeds

CRATE = Path(__file__).parent
# What the search has learnt stays here, so that the next run goes on from it.
FOLDER = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve() / "fuzz"
PROGRAM = FOLDER / "debug/polder-fuzz"


def main() -> None:
    known = seeds()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", help=f"all if left out: {', '.join(known)}")
    parser.add_argument("--seconds", type=int, default=20, help="for each target")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    build = ["cargo", "build", "--locked", "--target-dir", str(FOLDER)]
    wrapper = {"RUSTC_WRAPPER": str(CRATE / "instrument")}
    subprocess.run(build, cwd=CRATE, env=os.environ | wrapper, check=True)
    (FOLDER / "dictionary").write_text(dictionary())
    targets = options.targets or known
    passed = [fuzz(it, known[it], options.seconds, options.seed) for it in targets]
    sys.exit(not all(passed))


def fuzz(target: str, starts: list[str], seconds: int, seed: int) -> bool:
    corpus = FOLDER / "corpus" / target
    corpus.mkdir(parents=True, exist_ok=True)
    assert starts, f"{target} has nothing to start from"
    for number, text in enumerate(starts):
        (corpus / f"seed-{number}").write_text(text)
    flags = {
        "max_total_time": seconds,
        "seed": seed,
        "timeout": 30,
        "dict": FOLDER / "dictionary",
        "artifact_prefix": FOLDER / f"{target}-",
        "print_final_stats": 1,
        "verbosity": 0,
    }
    command = [str(PROGRAM), str(corpus), *(f"-{name}={value}" for name, value in flags.items())]
    variables = os.environ | {"FUZZ_TARGET": target}
    run = subprocess.run(
        command, check=False, env=variables, stderr=subprocess.PIPE, errors="replace"
    )
    if run.returncode:
        print(f"{run.stderr}\nTo see it again: FUZZ_TARGET={target} {PROGRAM} FILE", flush=True)
        return False
    (executions,) = re.findall(r"number_of_executed_units: (\d+)", run.stderr)
    print(f"{target:<14}{int(executions):>12,} executions", flush=True)
    return True


if __name__ == "__main__":
    main()
