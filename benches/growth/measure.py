#!/usr/bin/env python3
"""Prints how much more a build and some queries cost on four times as much code of one shape.

Work that follows the size grows up to 4 times, and work that follows its square 16 times.
"""

import argparse
import resource
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

from shapes import SHAPES, Shape

QUERIES = [["overview"], ["refs", "run", "--all"], ["dead-code"], ["architecture"], ["health"]]


def cpu_seconds(command: list[str | Path], folder: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def costs(shape: Shape, count: int, programs: Path) -> list[float]:
    """The artifact's bytes, then the seconds of the build and of each query."""
    files = defaultdict(list)
    for path, text in shape.pieces(count):
        files[path].append(text)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for path, texts in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text("".join(texts))
        build = cpu_seconds([programs / "almanac-index", "build", "--model", "none"], folder)
        queries = [cpu_seconds([programs / "almanac", *query], folder) for query in QUERIES]
        return [(folder / ".almanac/index.alm").stat().st_size, build, *queries]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=Path(__file__).parents[2] / "target/release")
    parser.add_argument("--count", type=int, default=4000, help="how often the smaller tree repeats its part")
    parser.add_argument("words", nargs="?", default="", help="only the shapes with these words in their names")
    options = parser.parse_args()
    print("| Shape | Artifact | Build | The query that grows most |\n|---|---|---|---|")
    for name, shape in SHAPES.items():
        if options.words not in name:
            continue
        small, large = (costs(shape, options.count * times, options.bin.resolve()) for times in (1, 4))
        size, build, *queries = (after / before for before, after in zip(small, large, strict=True))
        worst = queries.index(max(queries))
        print(
            f"| {name} | {size:.1f} | {build:.1f}, to {large[1]:.2f} s "
            f"| {QUERIES[worst][0]}: {queries[worst]:.1f}, to {large[2 + worst]:.2f} s |",
            flush=True,
        )


if __name__ == "__main__":
    main()
