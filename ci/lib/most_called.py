"""Prints the id of the symbol with the most resolved calls, given the files of `export symbols` and `export calls`."""

import json
import sys
from collections import Counter
from pathlib import Path


def main(symbols: Path, calls: Path) -> None:
    with calls.open(encoding="utf-8") as lines:
        resolved = (call for call in map(json.loads, lines) if call["confidence"] == "resolved")
        counts = Counter((call["target_path"], call["target_line"]) for call in resolved)
    with symbols.open(encoding="utf-8") as lines:
        best = max(map(json.loads, lines), key=lambda symbol: counts[symbol["path"], symbol["line"]], default=None)
    print(best["id"] if best else "")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
