#!/usr/bin/env python3
"""Replays a repository's newest commits, and checks that each incremental build has the bytes of a clean one.

The incremental builds read the working tree, each from the one before. The clean builds read git's objects.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

PROGRAMS = Path(__file__).parents[2] / "target/release"


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def build(indexer: Path, *arguments: str | Path) -> Any:
    return json.loads(run(indexer, "build", "--json", *arguments))


def replay(indexer: Path, repository: Path, count: int, folder: Path) -> int:
    clone, incremental, clean = folder / "clone", folder / "incremental.alm", folder / "clean.alm"
    run("git", "clone", "--quiet", "--shared", "--no-checkout", repository, clone)
    commits = run("git", "-C", clone, "rev-list", "--first-parent", "--reverse", f"-{count + 1}", "HEAD").split()
    steps = []
    differing = 0
    for commit in commits:
        run("git", "-C", clone, "checkout", "--quiet", "--force", "--detach", commit)
        step = build(indexer, clone, "--out", incremental)
        if commit == commits[0]:
            continue
        steps.append((step, build(indexer, clone, "--out", clean, "--clean", "--rev", commit)))
        if incremental.read_bytes() != clean.read_bytes():
            differing += 1
            print(f"{commit}: the incremental build differs")

    print(f"{len(steps) - differing} of {len(steps)} incremental builds have the bytes of a clean build")
    for name, builds in zip(["incremental", "clean"], zip(*steps, strict=True), strict=True):
        seconds, parsed = (statistics.median(each[field] for each in builds) for field in ["seconds", "parsed"])
        print(f"{name}: median {seconds:.2f} s, {parsed:.0f} files parsed")
    return differing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--commits", type=int, default=100)
    parser.add_argument("--programs", type=Path, default=PROGRAMS, help="the folder with both programs")
    arguments = parser.parse_args()
    indexer = arguments.programs / "almanac-index"
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(replay(indexer, arguments.repository, arguments.commits, Path(folder)) > 0)


if __name__ == "__main__":
    main()
