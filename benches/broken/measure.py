#!/usr/bin/env python3
"""Measures what `change-risk` reports as broken, on real repositories.

Renames: a function's name is changed where it is defined and nowhere else. Every resolved call that
spells the name must then be reported, by `change-risk` and by the edit hook, which is timed.
Alarms: each of the newest commits that change code is reviewed. All alarms are printed, to be read.
"""

import argparse
import json
import random
import re
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PROGRAMS = Path(__file__).parents[2] / "target/release"
CODE = ["*.py", "*.go", "*.js", "*.jsx", "*.ts", "*.tsx", "*.rs", "*.java", ":!vendor"]
SUFFIX = "Renamed"
# The reason of a call that a test runner makes whatever the name is.
AUTOMATIC = "runs for every test that sees it"

Place = tuple[str, int]


@dataclass
class Checkout:
    root: Path
    programs: Path

    def run(self, *command: str | Path, stdin: str = "") -> str:
        return subprocess.run(command, cwd=self.root, input=stdin, check=True, stdout=subprocess.PIPE, text=True).stdout

    def almanac(self, *arguments: str, stdin: str = "") -> str:
        return self.run(self.programs / "almanac", *arguments, stdin=stdin)

    def export(self, table: str) -> list[Any]:
        return [json.loads(line) for line in self.almanac("export", table).splitlines()]

    def broken(self, *revspec: str) -> list[Any]:
        review = json.loads(self.almanac("--json", "change-risk", "--baseline", "0", *revspec))
        if review["broken"] is None:
            raise SystemExit(f"{revspec}: {review['meta']['warnings']}")
        return list(review["broken"])

    def hook(self, tool: str, **fields: str) -> tuple[str, float]:
        """The hook's answer, and its time in milliseconds."""
        started = time.perf_counter()
        answer = self.almanac("hook", "claude", stdin=json.dumps({"tool_name": tool, "tool_input": fields}))
        return answer, 1000 * (time.perf_counter() - started)


def called_functions(checkout: Checkout) -> list[tuple[Any, set[Place]]]:
    """Each function with its calls, unless it has a namesake in its file, as an overload has."""
    calls: dict[tuple[str, int, str], set[Place]] = defaultdict(set)
    for call in checkout.export("calls"):
        if call["confidence"] == "resolved" and call["reason"] != AUTOMATIC:
            calls[call["target_path"], call["target_line"], call["name"]].add((call["path"], call["line"]))
    functions = [symbol for symbol in checkout.export("symbols") if symbol["kind"] in ("function", "method")]
    twinned = {symbol["id"].split("#")[0] for symbol in functions if "#" in symbol["id"]}
    single = [it for it in functions if it["id"].split("#")[0] not in twinned and not it["name"].startswith("__")]
    return [(it, calls[key]) for it in single if (key := (it["path"], it["line"], it["name"])) in calls]


def renames(checkout: Checkout, count: int, seed: int) -> None:
    functions = called_functions(checkout)
    caught = taken_over = 0
    times = defaultdict(list)
    sample = random.Random(seed).sample(functions, min(count, len(functions)))
    for function, calls in sample:
        name, file = function["name"], checkout.root / function["path"]
        original = file.read_bytes()
        lines = original.decode().split("\n")
        at = function["line"] - 1
        # In Go the receiver comes first, and may have the name too.
        pattern = rf"^(func \(.*?\) |.*?(?<![\w$])){re.escape(name)}(?![\w$])"
        lines[at] = re.sub(pattern, rf"\g<1>{name}{SUFFIX}", lines[at], count=1)
        file.write_bytes("\n".join(lines).encode())
        reported = {(use["path"], use["line"]) for it in checkout.broken() for use in it["uses"]}
        answer, milliseconds = checkout.hook("Write", file_path=str(file))
        times["an edit that broke something"].append(milliseconds)
        missed = calls - reported
        if not missed and answer:
            caught += 1
        elif missed <= still_resolved(checkout, name):
            taken_over += 1
        else:
            print(f"  missed {len(missed)} of {len(calls)} calls of {function['id']}: {sorted(missed)[:3]}")
        file.write_bytes(original + b"\n")
        times["a harmless edit"].append(checkout.hook("Write", file_path=str(file))[1])
        file.write_bytes(original)
        times["a grep"].append(checkout.hook("Grep", pattern=name)[1])
    print(f"  renames caught with all calls: {caught} of {len(sample) - taken_over}", end="")
    print(f"; in {taken_over} more, the other calls now resolve to another definition")
    for what, all_times in times.items():
        print(f"  hook after {what}: median {statistics.median(all_times):.0f} ms, most {max(all_times):.0f} ms")


def still_resolved(checkout: Checkout, name: str) -> set[Place]:
    """The calls of a name that a new build resolves, as to an inherited member."""
    index = str(checkout.root.parent / "renamed.alm")
    build = ["build", "--model", "none", "--history", "0", "--base", ".almanac/index.alm", "--out", index]
    checkout.run(checkout.programs / "almanac-index", *build)
    calls = map(json.loads, checkout.almanac("--index", index, "export", "calls").splitlines())
    return {(it["path"], it["line"]) for it in calls if it["name"] == name and it["confidence"] == "resolved"}


def alarms(checkout: Checkout, count: int, skip: int) -> None:
    commits = checkout.run("git", "rev-list", "--no-merges", f"-{count}", f"--skip={skip}", "HEAD", "--", *CODE).split()
    alarmed = 0
    for commit in commits:
        broken = checkout.broken(commit)
        alarmed += bool(broken)
        for it in broken[:3]:
            print(f"  {commit[:8]}: {it['id']} {it['change']}, {it['uses'][0]['path']}:{it['uses'][0]['line']}")
    print(f"  commits with an alarm: {alarmed} of {len(commits)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", type=Path, nargs="+")
    parser.add_argument("--renames", type=int, default=60)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--commits", type=int, default=120)
    parser.add_argument("--skip", type=int, default=0, help="how many of the newest commits to pass over")
    parser.add_argument("--programs", type=Path, default=PROGRAMS, help="the folder with both programs")
    arguments = parser.parse_args()
    for repository in arguments.repositories:
        print(repository.name)
        with tempfile.TemporaryDirectory() as folder:
            checkout = Checkout(Path(folder) / "clone", arguments.programs.resolve())
            subprocess.run(["git", "clone", "--quiet", "--shared", repository, checkout.root], check=True)
            checkout.run(checkout.programs / "almanac-index", "build", "--model", "none", "--history", "0")
            renames(checkout, arguments.renames, arguments.seed)
            alarms(checkout, arguments.commits, arguments.skip)


if __name__ == "__main__":
    main()
