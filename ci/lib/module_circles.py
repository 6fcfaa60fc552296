"""Fails if the top-level modules of a crate use each other in a circle.

Cargo refuses a circle between crates; this is the same rule one level down. A module's own files
may know each other, and tests may use anything.
"""

import re
import sys
import tomllib
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

TESTS = re.compile(r"^#\[(cfg\(test\)\]\nmod \w+ \{|test\])", re.MULTILINE)
COMMENT = re.compile(r"^\s*//.*$", re.MULTILINE)
TEST_MODULE = re.compile(r"#\[cfg\(test\)\]\n(?:pub )?mod (\w+);")
EXPORT = re.compile(r"^pub(?:\(crate\))? use (?:self::)?(\w+)::([^;]*);", re.MULTILINE)


def names_from_root(file: Path, depth: int) -> set[str]:
    """The names that a file takes from its crate's root, which lies `depth` modules up."""
    code = COMMENT.sub("", TESTS.split(file.read_text())[0])
    starts = re.findall(rf"(?<![\w:])(?:crate::|{'super::' * depth})(\w+|\{{[^;]*)", code)
    return {name for start in starts for name in re.findall(r"\w+", start)}


def uses(source: Path) -> dict[str, set[str]]:
    """Each top-level module with the others that it names, directly or through a re-export."""
    root = next(file for file in (source / "lib.rs", source / "main.rs") if file.exists())
    homes = {
        name: module for module, names in EXPORT.findall(root.read_text()) for name in re.findall(r"\w+", names)
    }
    files = [file for file in sorted(source.rglob("*.rs")) if file != root]
    tests = {name for file in [root, *files] for name in TEST_MODULE.findall(file.read_text())}
    graph: dict[str, set[str]] = {}
    for file in files:
        parts = [part for part in file.relative_to(source).with_suffix("").parts if part != "mod"]
        if parts[-1] not in tests:
            named = names_from_root(file, len(parts))
            graph.setdefault(parts[0], set()).update(homes.get(name, name) for name in named)
    return {module: (used & graph.keys()) - {module} for module, used in graph.items()}


def main() -> int:
    status = 0
    for member in tomllib.loads(Path("Cargo.toml").read_text())["workspace"]["members"]:
        try:
            TopologicalSorter(uses(Path(member, "src"))).prepare()
        except CycleError as error:
            print(f"{member}: {' uses '.join(reversed(error.args[1]))}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
