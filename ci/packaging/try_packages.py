"""Installs each package for this system from a folder, offline and into an empty home folder, and uses it as an agent's
user would: `almanac setup`, then a question to the server that setup wrote, in a checkout without an index.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import archives
import for_npm
from release import NAME, SYSTEMS, VERSION, run

# It shares no word with the code, so only vectors find the answer.
QUESTION = "write a letter to an inbox"
FILES = {"mail.py": "def send_mail(address): ...\n", "photo.py": "def resize_image(picture): ...\n"}
ANSWER = "send_mail"
PATIENCE_SECONDS = 120

TARGET = run("rustc", "--print", "host-tuple").strip()
SYSTEM = SYSTEMS[TARGET]


class User:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.checkout = home / "shop"
        self.checkout.mkdir()
        foreign = ("ALMANAC_", "XDG_", "GIT_", "PIP_", "UV_", "NPM_", "LD_")
        self.variables = {name: text for name, text in os.environ.items() if not name.upper().startswith(foreign)}
        self.variables |= dict.fromkeys(["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"], str(home))
        self.variables |= {"HF_HUB_OFFLINE": "1", "UV_OFFLINE": "1", "NPM_CONFIG_OFFLINE": "true"}
        self.variables |= {"UV_PYTHON": sys.executable}
        self.add_to_path(Path(sys.executable).parent)
        self.run("git", "init", "--quiet")
        for name, text in FILES.items():
            (self.checkout / name).write_text(text)

    def add_to_path(self, folder: Path) -> None:
        self.variables["PATH"] = f"{folder}{os.pathsep}{self.variables['PATH']}"

    def run(self, program: str | Path, *arguments: str | Path, stdin: str = "") -> str:
        command = [shutil.which(program, path=self.variables["PATH"]) or program, *arguments]
        done = subprocess.run(
            command,
            cwd=self.checkout,
            env=self.variables,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=PATIENCE_SECONDS,
            check=False,
        )
        if done.returncode != 0:
            sys.exit(f"{command}\n{done.stdout}{done.stderr}")
        return done.stdout

    def set_up_and_ask(self, *almanac: str | Path) -> str:
        """Returns the name of the program that setup wrote."""
        self.run(*almanac, "setup", "--client", "claude", "--yes")
        server = json.loads((self.checkout / ".mcp.json").read_text())["mcpServers"]["almanac"]
        shutil.rmtree(self.checkout / ".almanac")
        greeting = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "try", "version": "1"}}
        messages: list[dict[str, object]] = [
            {"id": 1, "method": "initialize", "params": greeting},
            {"method": "notifications/initialized"},
            {"id": 2, "method": "tools/call", "params": {"name": "search", "arguments": {"query": QUESTION}}},
        ]
        lines = "".join(json.dumps({"jsonrpc": "2.0", **message}) + "\n" for message in messages)
        replies = self.run(server["command"], *server["args"], stdin=lines)
        if ANSWER not in replies:
            sys.exit(f"{server} did not find {ANSWER}:\n{replies}")
        return str(server["command"])


def wheel(dist: Path) -> Path:
    [found] = dist.glob(f"*{SYSTEM.wheel_tag.replace('linux_', 'manylinux*')}.whl")
    return found


def tarballs(dist: Path) -> list[Path]:
    return [dist / f"{name}-{VERSION}.tgz" for name in [NAME, for_npm.name_for(SYSTEM)]]


def by_pip(user: User, dist: Path) -> None:
    environment = user.home / "environment"
    user.run(sys.executable, "-m", "venv", "--without-pip", environment)
    user.run(sys.executable, "-m", "pip", "--python", environment, "install", "--no-index", wheel(dist))
    user.set_up_and_ask(environment / ("Scripts" if SYSTEM.is_windows else "bin") / "almanac")


def by_uv_tool(user: User, dist: Path) -> None:
    user.run("uv", "tool", "install", wheel(dist))
    user.add_to_path(user.home / ".local/bin")
    assert user.set_up_and_ask("almanac") == "almanac"


def by_uvx(user: User, dist: Path) -> None:
    assert user.set_up_and_ask("uvx", "--from", wheel(dist), "almanac") == "uvx"


def by_npm(user: User, dist: Path) -> None:
    prefix = user.home / "npm"
    user.run("npm", "install", "--global", "--prefix", prefix, *tarballs(dist))
    user.add_to_path(prefix if SYSTEM.is_windows else prefix / "bin")
    assert user.set_up_and_ask("almanac") == "almanac" or SYSTEM.is_windows


def by_npx(user: User, dist: Path) -> None:
    packages = [f"--package={tarball}" for tarball in tarballs(dist)]
    assert user.set_up_and_ask("npx", "--yes", *packages, "almanac") == ("cmd" if SYSTEM.is_windows else "npx")


def by_archive(user: User, dist: Path) -> None:
    shutil.unpack_archive(dist / archives.file_name(TARGET), user.home / "unpacked")
    [programs] = user.home.glob("unpacked/*/bin")
    user.set_up_and_ask(programs / "almanac")


if __name__ == "__main__":
    for install in [by_pip, by_uv_tool, by_uvx, by_npm, by_npx, by_archive]:
        with tempfile.TemporaryDirectory() as folder:
            install(User(Path(folder).resolve()), Path(sys.argv[1]).resolve())
