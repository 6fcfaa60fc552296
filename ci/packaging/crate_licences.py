"""The licences of the crates in the two programs, and of the C and C++ libraries that those crates embed."""

import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

PROGRAMS = {"almanac", "almanac-index"}
LICENCE_NAMES = ("license", "licence", "copying", "copyright", "notice", "unlicense")


def linked_packages(metadata: Any) -> list[Any]:
    packages = {package["id"]: package for package in metadata["packages"]}
    dependencies = {node["id"]: node["deps"] for node in metadata["resolve"]["nodes"]}
    waiting = [member for member in metadata["workspace_members"] if packages[member]["name"] in PROGRAMS]
    linked = set()
    while waiting:
        for dependency in dependencies[waiting.pop()]:
            if dependency["pkg"] not in linked and any(use["kind"] is None for use in dependency["dep_kinds"]):
                linked.add(dependency["pkg"])
                waiting.append(dependency["pkg"])
    return [packages[package] for package in sorted(linked) if packages[package]["source"]]


def licence_texts(crate: Path) -> Iterator[str]:
    for folder, _, names in sorted(os.walk(crate)):
        for name in sorted(names):
            if name.lower().startswith(LICENCE_NAMES) and not name.endswith(".rs"):
                yield Path(folder, name).read_text(encoding="utf-8", errors="replace").strip()


def notice(metadata: Any) -> str:
    """Takes what `cargo metadata` prints."""
    lines = []
    users = defaultdict(list)
    for package in linked_packages(metadata):
        label = f"{package['name']} {package['version']}"
        lines.append(f"{label}: {package['license']}, {package['repository']}")
        for text in dict.fromkeys(licence_texts(Path(package["manifest_path"]).parent)):
            users[text].append(label)
    lines += [f"\n{'=' * 80}\n{', '.join(labels)}\n\n{text}" for text, labels in users.items()]
    return "\n".join(lines) + "\n"
