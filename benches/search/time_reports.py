#!/usr/bin/env python3
"""Time a warm server's answers to the queries of a set, all asked of one artifact."""

from __future__ import annotations

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import quantiles

HANDSHAKE = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}


def call(server: subprocess.Popen[str], method: str, params: object) -> float:
    """Return the milliseconds that one request takes."""
    assert server.stdin and server.stdout
    start = time.perf_counter()
    print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}), file=server.stdin, flush=True)
    line = server.stdout.readline()
    elapsed = time.perf_counter() - start
    if json.loads(line)["result"].get("isError"):
        raise SystemExit(line)
    return elapsed * 1000


def main() -> None:
    """Print the median and the 95th percentile of each tool, in a second pass over the queries."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path, metavar="SET.json")
    parser.add_argument("--index", type=Path, required=True)
    parser.add_argument("--almanac", default="almanac")
    args = parser.parse_args()

    contents = json.loads(args.set.read_text(encoding="utf-8"))
    queries = [it["query"] for it in contents.get("instances") or contents["queries"]]
    with tempfile.TemporaryDirectory() as root:
        command = [args.almanac, "--index", args.index, "--root", root, "--memory", ":memory:", "serve"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
            call(server, "initialize", HANDSHAKE)
            for tool in ("search", "context_pack"):
                calls = [{"name": tool, "arguments": {"query": query}} for query in queries]
                times = [call(server, "tools/call", it) for it in calls * 2][len(calls) :]
                cuts = quantiles(times, n=20)
                print(f"{tool}: median {cuts[9]:.1f} ms, p95 {cuts[18]:.1f} ms")


if __name__ == "__main__":
    main()
