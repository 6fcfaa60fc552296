#!/usr/bin/env python3
"""Compares the definitions that Almanac finds in a checkout with those of Universal Ctags.

Two definitions are the same if they have one path and name, and Ctags' line lies within Almanac's. Ctags is a second
opinion and no oracle: --show lists the differences, to be read.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

PROGRAMS = Path(__file__).parents[2] / "target/release"
# Ctags' name for each language, and those of its kinds that are symbols at outline level.
KINDS = {
    "java": ("Java", "class interface annotation enum enumConstant method field"),
    "c": ("C", "function prototype struct union enum enumerator typedef macro variable externvar"),
    "cpp": ("C++", "function prototype class struct union enum enumerator typedef macro variable externvar namespace"),
    "csharp": ("C#", "class struct interface enum enumerator method property field event"),
    "ruby": ("Ruby", "class module method singletonMethod constant accessor alias"),
    "php": ("PHP", "class interface trait function define variable"),
}
# Ctags invents names for anonymous types and lambdas, and a setter for each writable Ruby attribute.
INVENTED = re.compile(r"__anon|Anonymous(Function|Class)")

Key = tuple[str, str]


def json_lines(*command: str | Path, cwd: Path | None = None) -> list[Any]:
    output = subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True, errors="replace").stdout
    return [json.loads(line) for line in output.splitlines()]


def key(path: str, name: str) -> Key:
    return path, name.replace(" ", "").lstrip("~")


def ctags(repository: Path, language: str, paths: list[str]) -> list[tuple[Key, int]]:
    parser, kinds = KINDS[language]
    options = [f"--language-force={parser}", "--kinds-C=+px", "--kinds-C++=+px", "--output-format=json", "--fields=+nK"]
    tags = json_lines("ctags", *options, "--sort=no", "-f", "-", *paths, cwd=repository)
    wanted = [tag for tag in tags if tag.get("kind") in kinds.split() and not INVENTED.match(tag["name"])]
    return [
        (key(it["path"], it["name"].rstrip("=") if it["kind"] == "accessor" else it["name"]), it["line"])
        for it in wanted
    ]


def compare(programs: Path, repository: Path, language: str, show: bool) -> None:
    with tempfile.TemporaryDirectory() as folder:
        index = Path(folder) / "index.alm"
        flags = ["--json", "--model", "none", "--history", "0"]
        json_lines(programs / "almanac-index", "build", repository, "--out", index, *flags)
        export: list[str | Path] = [programs / "almanac", "--index", index, "--root", repository, "export"]
        files, symbols = json_lines(*export, "files"), json_lines(*export, "symbols")
    paths = [file["path"] for file in files if file["language"] == language and not file["skipped"]]
    ours = [symbol for symbol in symbols if symbol["path"] in paths and symbol["kind"] != "file"]
    if not ours:
        sys.exit(f"{repository} has no definitions in {language}")
    spans: defaultdict[Key, list[range]] = defaultdict(list)
    for symbol in ours:
        spans[key(symbol["path"], symbol["name"])].append(range(symbol["line"], symbol["end_line"] + 1))
    theirs = sorted(set(ctags(repository, language, paths)))
    lines: defaultdict[Key, list[int]] = defaultdict(list)
    for name, line in theirs:
        lines[name].append(line)

    only_theirs = [(name, line) for name, line in theirs if not any(line in span for span in spans[name])]
    only_ours = [
        (name, span.start) for name in spans for span in spans[name] if not any(n in span for n in lines[name])
    ]
    found, confirmed = 1 - len(only_theirs) / len(theirs), 1 - len(only_ours) / len(ours)
    print(
        f"| {language} | {repository.name} | {len(paths)} | {len(theirs)} | {found:.1%} | {len(ours)} | {confirmed:.1%} |"
    )
    for side, differences in [("ctags", only_theirs), ("almanac", only_ours)] if show else []:
        for (path, name_text), line in differences:
            print(f"only {side}: {path}:{line} {name_text}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", choices=KINDS)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--show", action="store_true")
    parser.add_argument("--programs", type=Path, default=PROGRAMS, help="the folder with both programs")
    arguments = parser.parse_args()
    compare(arguments.programs, arguments.repository, arguments.language, arguments.show)


if __name__ == "__main__":
    main()
