#!/usr/bin/env python3
"""Compare each file's commit count and last change with `git log --follow`, for a seeded sample of files.

Index all of the history first: `almanac-index build REPO --history 1000000 --out INDEX`.
"""

from __future__ import annotations

import argparse
import json
import random
from pathlib import Path

from measure import PROGRAMS, run
from score_risk import git


def followed(repo: str, path: str) -> list[str]:
    """Return a file's commits across renames, back to where it was created or copied from another file."""
    log = git(repo, "log", "--follow", "--no-merges", "--name-status", "--format=%x01%H", "--", path)
    records = [record.split() for record in log.split("\x01")[1:]]
    # Git goes on into the history of a file that this one merely resembled when it was added.
    copies = [at for at, record in enumerate(records) if record[1].startswith("C")]
    return [record[0] for record in records[: copies[0] + 1 if copies else None]]


def main() -> None:
    """Print each disagreement, then the totals."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repo")
    parser.add_argument("index")
    parser.add_argument("--files", type=int, default=40)
    parser.add_argument("--programs", type=Path, default=PROGRAMS, help="the folder with both programs")
    args = parser.parse_args()

    almanac = (args.programs / "almanac", "--index", args.index, "--root", args.repo)
    rows = map(json.loads, run(*almanac, "export", "files").splitlines())
    paths = [row["path"] for row in rows if not row["skipped"]]
    sample = random.Random(0).sample(paths, min(args.files, len(paths)))
    counts = lasts = 0
    for file in json.loads(run(*almanac, "--json", "call", "get_risk", json.dumps({"targets": sample})))["files"]:
        commits = followed(args.repo, file["path"])
        same_count, same_last = file["commits"] == len(commits), file["last_change"]["commit"] == commits[0]
        counts, lasts = counts + same_count, lasts + same_last
        if not (same_count and same_last):
            print(f"{file['path']}: {file['commits']} commits, git has {len(commits)}; same last change: {same_last}")
    print(json.dumps({"files": len(sample), "same_count": counts, "same_last_change": lasts}))


if __name__ == "__main__":
    main()
