"""The VS Code extension. Its code is checked against VS Code's types before it is packed."""

import shutil
from pathlib import Path

from release import PROJECT, VERSION, run

FILE_NAME = f"almanac-{VERSION}.vsix"


def make(stage: Path, out: Path) -> None:
    shutil.copytree(PROJECT / "editors/vscode", stage, ignore=shutil.ignore_patterns("node_modules"))
    licences = [file.read_text() for file in sorted(PROJECT.glob("LICENSE-*"))]
    (stage / "LICENSE.txt").write_text("\n\n".join(licences))
    run("npm", "ci", "--prefer-offline", "--no-audit", folder=stage)
    run("npm", "run", "lint", folder=stage)
    run("npm", "version", "--no-git-tag-version", VERSION, folder=stage)
    run("npm", "exec", "--", "vsce", "package", "--allow-missing-repository", "--out", out / FILE_NAME, folder=stage)
