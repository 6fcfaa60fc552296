#!/usr/bin/env python3
"""Measures recall and lookups with many memories, beside the same calls with none and a plain scan of the log.

    benches/memory/measure.py speed CHECKOUT [--programs target/release]
    benches/memory/measure.py paraphrases CHECKOUT [--misses]
    benches/memory/measure.py silence CHECKOUT

The checkout is only read. It is indexed with vectors into a temporary folder, which also holds the logs.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import tempfile
import time
import uuid
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

PROGRAMS = Path(__file__).parents[2] / "target/release"
NOTES = [line.split("\t") for line in (Path(__file__).parent / "notes.tsv").read_text().splitlines()]
SIZES = (0, 10_000, 100_000)
CALLS = 200
# The paraphrases whose misses may be read when the ranking is changed. The others are only scored.
TUNING = 20


@dataclass
class Almanac:
    program: Path
    checkout: Path
    index: Path
    log: Path

    def command(self, *arguments: str) -> list[str]:
        places = ["--root", self.checkout, "--index", self.index, "--memory", self.log]
        return [str(part) for part in (self.program, *places, *arguments)]

    def run(self, *arguments: str, stdin: str = "") -> str:
        return subprocess.run(self.command(*arguments), input=stdin, text=True, capture_output=True, check=True).stdout


class Server:
    """`almanac serve` over stdio."""

    def __init__(self, almanac: Almanac) -> None:
        self.process = subprocess.Popen(almanac.command("serve"), stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        client = {"name": "benchmark", "version": "0"}
        self.request("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})

    def request(self, method: str, parameters: dict[str, Any]) -> Any:
        assert self.process.stdin and self.process.stdout
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": parameters}
        self.process.stdin.write(json.dumps(message).encode() + b"\n")
        self.process.stdin.flush()
        return json.loads(self.process.stdout.readline())["result"]

    def call(self, tool: str, **arguments: str) -> str:
        result = self.request("tools/call", {"name": tool, "arguments": arguments})
        assert not result.get("isError"), result
        return str(result["content"][0]["text"])


def record(content: str, age: timedelta, about: list[Any]) -> str:
    at = (datetime.now(UTC) - age).isoformat()
    fixed = {"v": 1, "type": "memory", "kind": "note", "tier": "episodic", "importance": 0.5}
    return json.dumps({**fixed, "id": str(uuid.uuid4()), "at": at, "created": at, "content": content, "about": about})


def real_anchors(almanac: Almanac, symbols: list[str]) -> list[Any]:
    """Anchors with true hashes, so that checking them costs what it does in use."""
    for start in range(0, len(symbols), 200):
        almanac.run("call", "remember", json.dumps({"content": "anchors", "about": symbols[start : start + 200]}))
    return [anchor for line in almanac.run("memory", "export").splitlines() for anchor in json.loads(line)["about"]]


def print_row(title: str, call: Callable[[int, str], str], inputs: list[str], expected: str = "Stored") -> None:
    """Times a call with each size in turn, so that all meet the same noise. A quick answer counts only if it is one."""
    times: dict[int, list[float]] = {size: [] for size in SIZES}
    for text in inputs:
        for size in SIZES:
            start = time.perf_counter()
            answer = call(size, text)
            times[size].append((time.perf_counter() - start) * 1000)
            assert size == 0 or expected in answer, (text, answer)
    cells = [f"{statistics.median(it):.2f} ({statistics.quantiles(it, n=20)[-1]:.2f})" for it in times.values()]
    print(f"| {title} |", " | ".join(cells), "|")


def scan(log: Path, query: str) -> str:
    """What a server without an index does: parse every record and count the query's words in it."""
    words = query.lower().split()
    contents = [json.loads(line).get("content", "") for line in log.read_text().splitlines()] if log.exists() else []
    return str(max(contents, key=lambda content: sum(word in content.lower() for word in words), default=""))


def time_calls(logs: dict[int, Almanac], queries: list[str], symbols: list[str]) -> None:
    print("| ms: median (95th percentile) |", " | ".join(f"{size:,} memories" for size in SIZES), "|")
    print("|---" * (len(SIZES) + 1) + "|")
    print_row("one-shot recall", lambda size, query: logs[size].run("recall", query), queries)
    print_row("one-shot lookup", lambda size, symbol: logs[size].run("lookup", symbol), symbols)
    print_row("Python, parsing and scanning the log", lambda size, query: scan(logs[size].log, query), queries[:5], " ")
    with ExitStack() as stack:
        warm = {size: Server(almanac) for size, almanac in logs.items()}
        for server in warm.values():
            stack.enter_context(server.process)
            server.call("recall", query="warm up")
        print_row("warm recall", lambda size, query: warm[size].call("recall", query=query), queries)
        print_row("warm lookup", lambda size, symbol: warm[size].call("lookup_symbol", symbol=symbol), symbols)
        print_row("warm remember, synced", lambda size, text: warm[size].call("remember", content=text), queries)


def speed(open_log: Callable[[str], Almanac]) -> None:
    chance = random.Random(0)
    exported = [json.loads(line) for line in open_log("anchors").run("export", "symbols").splitlines()]
    symbols = [symbol["id"] for symbol in exported if symbol["kind"] in ("function", "method", "class")]
    symbols = chance.sample(symbols, min(len(symbols), 1000))
    anchors = real_anchors(open_log("anchors"), symbols)
    queries = [" ".join(note[0].split()[:6]) for note in NOTES[:CALLS]]
    logs = {size: open_log(f"{size}.log") for size in SIZES}
    for size, almanac in logs.items():
        # Every second memory is about a symbol, and every symbol that is looked up has some.
        records = [
            record(
                f"{chance.choice(NOTES)[0]}. {chance.choice(NOTES)[0]} (ticket {number})",
                timedelta(days=chance.uniform(0, 365)),
                [anchors[number // 2 % len(anchors)]] if number % 2 else [],
            )
            for number in range(size)
        ]
        almanac.run("memory", "import", stdin="\n".join(records))
    time_calls(logs, queries, symbols[:CALLS])


def paraphrases(open_log: Callable[[str], Almanac], show_misses: bool) -> None:
    pairs = [note for note in NOTES if len(note) == 2]
    print(f"| Among {len(NOTES)} notes | Paraphrases | First | In the first five |\n|---|---|---|---|")
    for title, has_index in (("with the word table", True), ("by words alone", False)):
        ranks = []
        for number, (note, paraphrase) in enumerate(pairs):
            # A log for each, since a recall strengthens what it finds.
            almanac = open_log(f"{has_index}-{number}.log")
            almanac.index = almanac.index if has_index else almanac.index.with_name("none.alm")
            almanac.run("memory", "import", stdin="\n".join(record(it[0], timedelta(), []) for it in NOTES))
            found = [
                memory["content"] for memory in json.loads(almanac.run("--json", "recall", paraphrase))["memories"]
            ]
            ranks.append(found.index(note) if note in found else None)
            if show_misses and has_index and number < TUNING and ranks[-1] != 0:
                print(f"{paraphrase!r}: rank {ranks[-1]} of {found}")
        for part, chosen in (("tuning", ranks[:TUNING]), ("only scored", ranks[TUNING:])):
            print(f"| {title} | {len(chosen)} {part} | {chosen.count(0)} | {len(chosen) - chosen.count(None)} |")


def silence(open_log: Callable[[str], Almanac]) -> None:
    """Counts the empty answers to questions on subjects that no note has."""
    questions = (Path(__file__).parent / "unanswered.txt").read_text().splitlines()
    print("| Notes | Questions | Empty answers |\n|---|---|---|")
    for count in (4, 30, len(NOTES)):
        almanac = open_log(f"{count}.log")
        almanac.run("memory", "import", stdin="\n".join(record(it[0], timedelta(), []) for it in NOTES[:count]))
        empty = sum(not json.loads(almanac.run("--json", "recall", it))["memories"] for it in questions)
        print(f"| {count} | {len(questions)} | {empty} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("benchmark", choices=("speed", "paraphrases", "silence"))
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--programs", type=Path, default=PROGRAMS, help="the folder with both programs")
    parser.add_argument("--misses", action="store_true", help="print the tuning paraphrases that are not found first")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["ALMANAC_CONFIG_DIR"] = name
        index = folder / "index.alm"
        build = [options.programs / "almanac-index", "build", options.checkout, "--out", index]
        subprocess.run(build, check=True, capture_output=True)

        def open_log(log: str) -> Almanac:
            return Almanac(options.programs / "almanac", options.checkout, index, folder / log)

        if not json.loads(open_log("status").run("--json", "status"))["vectors"]["present"]:
            parser.exit(1, "The index has no vectors; `almanac-index build` says how to get them.\n")
        if options.benchmark == "speed":
            speed(open_log)
        elif options.benchmark == "silence":
            silence(open_log)
        else:
            paraphrases(open_log, options.misses)


if __name__ == "__main__":
    main()
