"""The archive for each system, which also carries ONNX Runtime, and the Homebrew formula that installs it."""

import hashlib
import shutil
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path
from string import Template

from release import DESCRIPTION, HERE, PROJECT, SYSTEMS, VERSION, System, run

# The library is the same in the wheel for each Python.
RUNTIME_PYTHON = "3.12"
BREW_BLOCKS = {"darwin": "on_macos", "linux": "on_linux", "arm64": "on_arm", "x64": "on_intel"}


def file_name(target: str) -> str:
    return f"almanac-{VERSION}-{target}.{'zip' if SYSTEMS[target].is_windows else 'tar.gz'}"


def make(target: str, stage: Path, out: Path) -> None:
    system = SYSTEMS[target]
    add_runtime(system, stage)
    for name in ["CHANGELOG.md", "CONTRIBUTING.md", "LICENSE-MIT", "LICENSE-APACHE"]:
        shutil.copy(PROJECT / name, stage)
    shutil.copytree(PROJECT / "docs", stage / "docs")
    stage = stage.rename(stage.with_name(f"almanac-{VERSION}-{target}"))
    path = out / file_name(target)
    if system.is_windows:
        shutil.make_archive(str(path.with_suffix("")), "zip", stage.parent, stage.name)
    else:
        with tarfile.open(path, "w:gz", compresslevel=6) as archive:
            archive.add(stage, stage.name, filter=without_owner)
    Path(f"{path}.sha256").write_text(f"{sha256(path)}  {path.name}\n")


def without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return member


def sha256(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def add_runtime(system: System, stage: Path) -> None:
    """Takes the library and its licences from Microsoft's wheel."""
    with tempfile.TemporaryDirectory() as folder:
        wanted = ["--platform", system.runtime_tag, "--python-version", RUNTIME_PYTHON, "--only-binary", ":all:"]
        run(sys.executable, "-m", "pip", "download", "--no-deps", *wanted, "-r", HERE / "onnxruntime.txt", "-d", folder)
        [wheel] = Path(folder).iterdir()
        package = zipfile.Path(wheel, "onnxruntime/")
        stem = system.runtime_library.partition(".")[0]
        [library] = [file for file in (package / "capi").iterdir() if file.name.startswith(f"{stem}.")]
        (stage / "lib").mkdir()
        (stage / "lib" / system.runtime_library).write_bytes(library.read_bytes())
        (stage / "licenses/onnxruntime").mkdir()
        for name in ["LICENSE", "ThirdPartyNotices.txt"]:
            (stage / "licenses/onnxruntime" / name).write_bytes((package / name).read_bytes())


def write_formula(targets: list[str], out: Path, address: str) -> None:
    """`address` is where the archives will lie."""
    sources = []
    for os in ["darwin", "linux"]:
        blocks = [source(target, out, address) for target in sorted(targets) if SYSTEMS[target].os == os]
        if blocks:
            sources.append(f"  {BREW_BLOCKS[os]} do\n{''.join(blocks)}  end\n")
    formula = Template((HERE / "almanac.rb.in").read_text()).substitute(
        description=DESCRIPTION,
        homepage=address.partition("/releases/")[0],
        version=VERSION,
        sources="\n".join(sources),
    )
    (out / "almanac.rb").write_text(formula)


def source(target: str, out: Path, address: str) -> str:
    return (
        f"    {BREW_BLOCKS[SYSTEMS[target].cpu]} do\n"
        f'      url "{address}/{file_name(target)}"\n'
        f'      sha256 "{sha256(out / file_name(target))}"\n'
        "    end\n"
    )
