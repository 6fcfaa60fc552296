"""The wheel. It holds no Python: an installer puts the programs on PATH as they are."""

import shutil
import sys
from pathlib import Path
from string import Template

from release import DESCRIPTION, HERE, LICENCE, NAME, VERSION, System, run


def make(system: System, stage: Path, out: Path) -> None:
    project = Template((HERE / "pyproject.toml.in").read_text())
    (stage / "pyproject.toml").write_text(
        project.substitute(name=NAME, version=VERSION, description=DESCRIPTION, licence=LICENCE)
    )
    built = stage / "built"
    run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", built, folder=stage)
    tags = ["--python-tag", "py3", "--platform-tag", system.wheel_tag]
    run(sys.executable, "-m", "wheel", "tags", "--remove", *tags, *built.iterdir())
    [wheel] = built.iterdir()
    if system.os == "linux":
        run(sys.executable, "-m", "auditwheel", "repair", "--zip-compression-level", "6", "--wheel-dir", out, wheel)
    else:
        shutil.move(wheel, out)
