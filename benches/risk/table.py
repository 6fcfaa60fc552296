#!/usr/bin/env python3
"""Print, as Markdown, how well `risk` ranks the files that were fixed in the year after a past commit.

CLONES is a folder with a full clone of each repository in `bases.tsv`, under its name there.
"""

from __future__ import annotations

import argparse
import csv
import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean

HERE = Path(__file__).parent
PROGRAMS = Path(__file__).parents[2] / "target/release"
RANKINGS = ("risk", "lines", "commits", "fixes")


def run(*command: str | Path, stdin: bytes = b"") -> bytes:
    """Return the output of a command, which must succeed."""
    return subprocess.run(command, input=stdin, stdout=subprocess.PIPE, check=True).stdout


def measure(programs: Path, clone: Path, base: str) -> dict[str, float]:
    """Return the AUC of each ranking at one base commit."""
    with tempfile.TemporaryDirectory() as folder:
        index = Path(folder) / "index.alm"
        run(programs / "almanac-index", "build", clone, "--rev", base, "--model", "none", "--json", "--out", index)
        files = run(programs / "almanac", "--index", index, "export", "files")
    scores: dict[str, float] = json.loads(run(sys.executable, HERE / "score_risk.py", clone, base, stdin=files))["auc"]
    return scores


def print_row(label: str, results: list[dict[str, float]]) -> None:
    """Print the mean of some results."""
    print(f"| {label} |", " | ".join(f"{mean(it[name] for it in results):.3f}" for name in RANKINGS), "|", flush=True)


def main() -> None:
    """Score every base commit, then each set of them."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, metavar="CLONES")
    parser.add_argument("--programs", type=Path, default=PROGRAMS, help="the folder with both programs")
    parser.add_argument("--set", action="append", help="only this set of bases.tsv; may be repeated")
    args = parser.parse_args()

    print("| Base |", " | ".join(RANKINGS), "|\n|---|", "---|" * len(RANKINGS))
    sets: defaultdict[str, list[dict[str, float]]] = defaultdict(list)
    with (HERE / "bases.tsv").open() as table:
        for row in csv.DictReader(table, delimiter="\t"):
            if not args.set or row["set"] in args.set:
                sets[row["set"]].append(measure(args.programs, args.clones / row["name"], row["base"]))
                print_row(f"{row['name']} {row['base']}", sets[row["set"]][-1:])
    for name, results in sets.items():
        print_row(f"**mean of {len(results)}, {name}**", results)


if __name__ == "__main__":
    main()
