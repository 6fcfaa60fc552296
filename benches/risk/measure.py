#!/usr/bin/env python3
"""Print, as JSON Lines for `fit.py`, each file's risk signals at past commits, and whether it was fixed next year.

CLONES is a folder with a full clone of each repository in `bases.tsv`, under its name there. The bases are the
commits one and three years before each clone's head, where at least three files were then fixed and three were not.
"""

from __future__ import annotations

import argparse
import csv
import json
import subprocess
import tempfile
from pathlib import Path

from score_risk import fixed_after, line_counts

HERE = Path(__file__).parent
PROGRAMS = Path(__file__).parents[2] / "target/release"


def run(*command: str | Path) -> bytes:
    """Return the output of a command, which must succeed."""
    return subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout


def measure(programs: Path, clone: Path, base: str) -> list[dict[str, object]]:
    """Return a row for each source file at one base commit."""
    with tempfile.TemporaryDirectory() as folder:
        index = Path(folder) / "index.alm"
        run(programs / "almanac-index", "build", clone, "--rev", base, "--model", "none", "--json", "--out", index)
        exported = run(programs / "almanac", "--index", index, "export", "files")
    indexed = {row["path"]: row for row in map(json.loads, exported.splitlines())}
    fixed = fixed_after(str(clone), base)
    unknown = {"risk": 0, "signals": {}}
    return [
        {"path": path, "lines": lines, "fixed": path in fixed} | {it: indexed.get(path, unknown)[it] for it in unknown}
        for path, lines in line_counts(str(clone), base).items()
    ]


def main() -> None:
    """Measure every base commit."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, metavar="CLONES")
    parser.add_argument("--programs", type=Path, default=PROGRAMS, help="the folder with both programs")
    args = parser.parse_args()

    with (HERE / "bases.tsv").open() as table:
        for row in csv.DictReader(table, delimiter="\t"):
            files = measure(args.programs, args.clones / row["name"], row["base"])
            print(json.dumps({"name": row["name"], "base": row["base"], "files": files}), flush=True)


if __name__ == "__main__":
    main()
