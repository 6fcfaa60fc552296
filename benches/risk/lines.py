#!/usr/bin/env python3
"""Compare `why` of a seeded sample of functions with `git log -L`, and time it, each call a new process.

A function agrees if `why` names one of the last two commits that git gives.
"""

from __future__ import annotations

import argparse
import json
import random
import time
from pathlib import Path
from statistics import median

from measure import PROGRAMS, run
from score_risk import git


def main() -> None:
    """Print each disagreement, then the totals."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repo", help="a clean checkout with full history")
    parser.add_argument("index")
    parser.add_argument("--functions", type=int, default=60)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--programs", type=Path, default=PROGRAMS, help="the folder with both programs")
    args = parser.parse_args()

    almanac = (args.programs / "almanac", "--index", args.index, "--root", args.repo)
    symbols = map(json.loads, run(*almanac, "export", "symbols").splitlines())
    functions = [symbol for symbol in symbols if symbol["kind"] in ("function", "method")]
    sample = random.Random(args.seed).sample(functions, min(args.functions, len(functions)))
    agreed = same_last = 0
    milliseconds = []
    for function in sample:
        lines = f"-L{function['line']},{function['end_line']}:{function['path']}"
        expected = git(args.repo, "log", lines, "--max-count=2", "--no-patch", "--format=%H").split()
        started = time.perf_counter()
        answer = json.loads(run(*almanac, "--json", "why", "--targets", function["id"]))
        milliseconds.append(round(1000 * (time.perf_counter() - started)))
        named = [commit["commit"] for commit in answer["commits"]]
        agreed += not set(named).isdisjoint(expected)
        same_last += named[:1] == expected[:1]
        if set(named).isdisjoint(expected):
            print(f"{function['id']}: {named[:2]}, git has {expected}")
    times = {"median_ms": median(milliseconds), "slowest_ms": max(milliseconds)}
    print(json.dumps({"functions": len(sample), "agreed": agreed, "same_last": same_last, **times}))


if __name__ == "__main__":
    main()
