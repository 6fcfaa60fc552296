"""The npm packages: one with the programs for each system, and one that starts the right ones."""

import json
import shutil
from collections.abc import Iterable
from pathlib import Path

from release import DESCRIPTION, HERE, LICENCE, NAME, PROGRAMS, PROJECT, VERSION, System, run


def name_for(system: System) -> str:
    return f"{NAME}-{system.os}-{system.cpu}"


def make(system: System, stage: Path, out: Path) -> None:
    limits = {"os": [system.os], "cpu": [system.cpu]} | ({"libc": ["glibc"]} if system.os == "linux" else {})
    pack({"name": name_for(system), "preferUnplugged": True, **limits}, stage, out)


def make_launcher(systems: Iterable[System], stage: Path, out: Path) -> None:
    (stage / "bin").mkdir(parents=True)
    for file in [HERE / "launch.js", PROJECT / "README.md", *PROJECT.glob("LICENSE-*")]:
        shutil.copy(file, stage)
    for program in PROGRAMS:
        (stage / f"bin/{program}.js").write_text(f'#!/usr/bin/env node\nrequire("../launch.js")("{program}");\n')
    fields: dict[str, object] = {
        "name": NAME,
        # `npx NAME` runs the command that has the package's name.
        "bin": {program: f"bin/{program}.js" for program in PROGRAMS} | {NAME: "bin/almanac.js"},
        "engines": {"node": ">=18"},
        "optionalDependencies": {name_for(system): VERSION for system in systems},
    }
    pack(fields, stage, out)


def pack(fields: dict[str, object], stage: Path, out: Path) -> None:
    manifest = fields | {"version": VERSION, "description": DESCRIPTION, "license": LICENCE}
    (stage / "package.json").write_text(json.dumps(manifest, indent=2) + "\n")
    run("npm", "pack", "--offline", "--pack-destination", out, folder=stage)
