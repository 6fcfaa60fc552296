#!/usr/bin/env python3
"""Many clients query one HTTP server while its artifact is swapped. Exits 1 if any request fails.

Two commits of REPO are indexed, and their artifacts take turns. Each answer must be exactly what
the command line gives for one of them.
"""

import argparse
import http.client
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

PROGRAMS = Path(os.environ.get("CARGO_TARGET_DIR", Path(__file__).parents[2] / "target")) / "release"
HEADERS = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
SYMBOLS = 40


@dataclass
class Question:
    request: str
    right_answers: set[str]


@dataclass
class Tally:
    seconds: list[float] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


def almanac(artifact: Path, *arguments: str) -> list[str]:
    return [str(PROGRAMS / "almanac"), "--index", str(artifact), "--root", str(artifact.parent), *arguments]


def output(command: list[str]) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def questions(artifacts: list[Path]) -> list[Question]:
    rows = output(almanac(artifacts[0], "export", "symbols")).splitlines()
    found = []
    for row in rows[:: max(1, len(rows) // SYMBOLS)]:
        symbol = json.loads(row)
        for tool, arguments in [
            ("lookup_symbol", {"symbol": symbol["id"]}),
            ("impact", {"symbol": symbol["id"]}),
            ("search", {"query": symbol["name"]}),
        ]:
            call = {"name": tool, "arguments": arguments}
            request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call})
            answers = {output(almanac(artifact, "call", tool, json.dumps(arguments))) for artifact in artifacts}
            found.append(Question(request, answers))
    return found


def client(address: str, asked: list[Question], first: int, until: float) -> Tally:
    tally = Tally()
    connection = http.client.HTTPConnection(address, timeout=30)
    while (start := time.monotonic()) < until:
        question = asked[(first + len(tally.seconds)) % len(asked)]
        try:
            connection.request("POST", "/mcp", question.request.encode(), HEADERS)
            text = json.load(connection.getresponse())["result"]["content"][0]["text"]
            if text not in question.right_answers:
                tally.failures.append(text)
        except (OSError, http.client.HTTPException, ValueError, KeyError) as error:
            tally.failures.append(repr(error))
            connection.close()
        tally.seconds.append(time.monotonic() - start)
    return tally


def artifacts_loaded(address: str) -> int:
    connection = http.client.HTTPConnection(address, timeout=30)
    connection.request("GET", "/metrics")
    lines = connection.getresponse().read().decode().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith("almanac_artifact_loads_total"))


def measure(options: argparse.Namespace, work: Path) -> bool:
    artifacts = [work / "new.alm", work / "old.alm"]
    for artifact, revision in zip(artifacts, ["HEAD", options.older], strict=True):
        build = ["build", options.repo, "--rev", revision, "--out", str(artifact), "--model", options.model]
        output([str(PROGRAMS / "almanac-index"), *build])
    asked, served = questions(artifacts), work / "index.alm"
    shutil.copy(artifacts[0], served)

    with subprocess.Popen(almanac(served, "serve", "--http", "0"), stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            address, start = server.stderr.readline().split("/")[2], time.monotonic()
            with ThreadPoolExecutor(options.clients) as pool:
                until = start + options.seconds
                running = [pool.submit(client, address, asked, first, until) for first in range(options.clients)]
                for swap in range(1, options.swaps + 1):
                    time.sleep(max(0, start + options.seconds * swap / (options.swaps + 1) - time.monotonic()))
                    shutil.copy(artifacts[swap % 2], work / "next.alm")
                    (work / "next.alm").replace(served)
            tallies = [future.result() for future in running]
            swaps_seen = artifacts_loaded(address) - 1
        finally:
            server.terminate()

    failures = [failure for tally in tallies for failure in tally.failures]
    seconds = [took for tally in tallies for took in tally.seconds]
    percentiles = statistics.quantiles(seconds, n=100)
    print(f"{options.clients} clients, {options.seconds} s, {swaps_seen} of {options.swaps} swaps picked up")
    print(f"{len(seconds)} requests, {len(failures)} failed", *failures[:3], sep="\n")
    print(f"median {percentiles[49] * 1000:.0f} ms, 99th percentile {percentiles[98] * 1000:.0f} ms")
    # An artifact that is seen during its rename is loaded twice.
    return not failures and swaps_seen >= int(options.swaps)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repo", metavar="REPO")
    parser.add_argument("--older", default="HEAD~100", help="the other commit")
    parser.add_argument("--model", default="Xenova/all-MiniLM-L6-v2")
    parser.add_argument("--clients", type=int, default=64)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--swaps", type=int, default=10)
    with tempfile.TemporaryDirectory() as work:
        sys.exit(0 if measure(parser.parse_args(), Path(work)) else 1)


if __name__ == "__main__":
    main()
