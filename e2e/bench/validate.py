"""Times `validate` by Polder and by stevin. See docs/benchmarks.md."""

import os
import tempfile
from functools import partial
from pathlib import Path

from bench.lakes import heading, machine, row, run, seconds, write_specs

COLUMNS = 30


def main() -> None:
    print(machine())
    polder, stevin = os.environ["POLDER_BIN"], os.environ["POLDER_STEVIN"]
    with tempfile.TemporaryDirectory() as folder:
        few, many = (write_specs(Path(folder, str(it)), it, COLUMNS) for it in (400, 4000))
        peer = seconds(partial(run, stevin, few, "validate"), runs=3)
        small, large = (seconds(partial(run, polder, it, "validate"), runs=9) for it in (few, many))
    heading("Validate", "Time", "Ratio", "Goal")
    row("stevin, 400 specs", f"{peer:.3f} s", "", "")
    row("Polder, 400 specs", f"{small:.3f} s", f"{peer / small:.0f} times as fast", "30")
    row("Polder, 4,000 specs", f"{large:.3f} s", f"{large / small:.1f} times as long", "at most 12")


if __name__ == "__main__":
    main()
