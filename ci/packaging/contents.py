"""What every package holds: the two programs, the default word table, and the licences of all that."""

import json
import shutil
import tempfile
from pathlib import Path

import crate_licences
from release import HERE, PROGRAMS, PROJECT, SYSTEMS, run

# indexer/cli/src/model/mod.rs looks for this name.
WORD_TABLE = "almanac-words.alm"
DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"


def distil(programs: Path, folder: Path) -> Path:
    """The artifact of an empty folder holds the word table and next to nothing else."""
    table = folder / WORD_TABLE
    with tempfile.TemporaryDirectory() as empty:
        run(programs / "almanac-index", "build", empty, "--model", DEFAULT_MODEL, "--out", table)
        status = json.loads(run(programs / "almanac", "--root", empty, "--index", table, "--json", "status"))
    if status["model"] != DEFAULT_MODEL:
        raise SystemExit(f"error: a package carries the word table, and it was not made: {status['meta']['warnings']}")
    table.chmod(0o644)
    return table


def gather(target: str, programs: Path, table: Path, stage: Path) -> None:
    system = SYSTEMS[target]
    # pipx and uv copy what is in `bin` on Windows, where elsewhere they link to it.
    data = stage / ("bin" if system.is_windows else "share/almanac")
    licences = stage / "licenses"
    for folder in [stage / "bin", data, licences]:
        folder.mkdir(parents=True, exist_ok=True)
    for program in PROGRAMS:
        name = f"{program}.exe" if system.is_windows else program
        shutil.copyfile(programs / name, stage / "bin" / name).chmod(0o755)
    shutil.copy(table, data)

    for file in [PROJECT / "LICENSE-MIT", PROJECT / "LICENSE-APACHE", HERE / "model.txt"]:
        shutil.copy(file, licences)
    shutil.copy(PROJECT / "artifact-format/format/src/secrets/rules/NOTICE", licences / "gitleaks.txt")
    rust = Path(run("rustc", "--print", "sysroot").strip())
    shutil.copy(rust / "share/doc/rust/COPYRIGHT-library.html", licences / "rust.html")
    metadata = run("cargo", "metadata", "--format-version", "1", "--locked", "--filter-platform", target)
    (licences / "crates.txt").write_text(crate_licences.notice(json.loads(metadata)), encoding="utf-8")
    shutil.copy(PROJECT / "README.md", stage)
