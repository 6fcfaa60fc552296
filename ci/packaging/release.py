"""What all packages share: the release's name, and the systems that it is made for."""

import subprocess
import tomllib
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROJECT = HERE.parents[1]
WORKSPACE = tomllib.loads((PROJECT / "Cargo.toml").read_text())["workspace"]["package"]

# On PyPI and npm. `almanac` is another project's. query/cli/src/setup/runner.rs knows this name too.
NAME = "almanac-cli"
VERSION: str = WORKSPACE["version"]
LICENCE: str = WORKSPACE["license"]
DESCRIPTION = "Codebase memory for AI coding agents"
PROGRAMS = ("almanac", "almanac-index")


@dataclass(frozen=True)
class System:
    # As Node.js calls them.
    os: str
    cpu: str
    # On Linux, auditwheel replaces it with the oldest manylinux that the programs run on.
    wheel_tag: str
    runtime_tag: str
    runtime_library: str

    @property
    def is_windows(self) -> bool:
        return self.os == "win32"


SYSTEMS = {
    "x86_64-unknown-linux-gnu": System("linux", "x64", "linux_x86_64", "manylinux_2_28_x86_64", "libonnxruntime.so"),
    "aarch64-unknown-linux-gnu": System(
        "linux", "arm64", "linux_aarch64", "manylinux_2_28_aarch64", "libonnxruntime.so"
    ),
    "aarch64-apple-darwin": System("darwin", "arm64", "macosx_11_0_arm64", "macosx_14_0_arm64", "libonnxruntime.dylib"),
    "x86_64-pc-windows-msvc": System("win32", "x64", "win_amd64", "win_amd64", "onnxruntime.dll"),
}


def run(*command: str | Path, folder: Path = PROJECT) -> str:
    """Returns what it prints. What it says on the side is shown only if it fails."""
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=False)
    if done.returncode != 0:
        raise SystemExit(f"error: {' '.join(map(str, command))}\n{done.stdout}{done.stderr}")
    return done.stdout
