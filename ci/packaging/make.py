"""Packs built programs. Takes the folder to write to, then TARGET=FOLDER for each system, this machine's among them."""

import os
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import archives
import contents
import for_npm
import for_python
import for_vscode
from release import SYSTEMS, run


def make_all(programs: dict[str, Path], host: str, scratch: Path, out: Path, address: str) -> None:
    # One table for all, so that every system builds the same artifact.
    table = contents.distil(programs[host], scratch)
    with ThreadPoolExecutor() as pool:
        jobs = [pool.submit(for_npm.make_launcher, [SYSTEMS[target] for target in programs], scratch / "launcher", out)]
        jobs.append(pool.submit(for_vscode.make, scratch / "vscode", out))
        for target, folder in programs.items():
            stage = scratch / target / "archive"
            contents.gather(target, folder, table, stage)
            for make in [for_python.make, for_npm.make]:
                own = shutil.copytree(stage, stage.with_name(make.__module__), copy_function=os.link)
                jobs.append(pool.submit(make, SYSTEMS[target], own, out))
            jobs.append(pool.submit(archives.make, target, stage, out))
        for job in jobs:
            job.result()
    archives.write_formula(list(programs), out, address)


def main(out: Path, arguments: list[str]) -> None:
    pairs = [argument.partition("=") for argument in arguments]
    programs = {target: Path(folder).resolve() for target, _, folder in pairs}
    host = run("rustc", "--print", "host-tuple").strip()
    if unknown := programs.keys() - SYSTEMS.keys():
        sys.exit(f"error: there are no packages for {', '.join(unknown)}, only for {', '.join(SYSTEMS)}")
    if host not in programs:
        sys.exit(f"error: name the programs for {host} too; they make the word table")
    with tempfile.TemporaryDirectory() as scratch:
        made = Path(scratch, "made")
        made.mkdir()
        make_all(programs, host, Path(scratch), made, os.environ.get("ALMANAC_RELEASE_URL") or out.as_uri())
        out.mkdir(parents=True, exist_ok=True)
        # Or `pipx install dist/*.whl` would find two.
        for earlier in out.glob("almanac[-_.]*"):
            if earlier.is_file():
                earlier.unlink()
        for package in sorted(made.iterdir()):
            print(shutil.move(package, out))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), sys.argv[2:])
