"""Has each real client list the server from the files that `almanac setup` wrote, and run the hooks. See `run`."""

import json
import os
import re
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import model

QUIET = [
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
    "DISABLE_AUTOUPDATER",
    "DISABLE_TELEMETRY",
    "DO_NOT_TRACK",
    "NO_COLOR",
    "OPENCODE_DISABLE_AUTOUPDATE",
    "OPENCODE_DISABLE_DEFAULT_PLUGINS",
    "OPENCODE_DISABLE_MODELS_FETCH",
]
PROMPT = "Rename the greeting"
# Only the brief can bring this name to the model.
BRIEF_WORD = "polite_greetings"
TIMEOUT_SECONDS = 150

# What was checked, the text that was seen, and a pattern that it must have.
Checks = Iterator[tuple[str, str, str]]


class Scratch:
    """A home folder with no account, and a small checkout."""

    def __init__(self, folder: Path, programs: Path, client: Path) -> None:
        self.home, self.root, self.client = folder / "home", folder / "repo", str(client)
        path = f"{programs}:{os.environ['PATH']}"
        self.env = {"PATH": path, "HOME": str(self.home), "ALMANAC_MODEL": "none"} | dict.fromkeys(QUIET, "1")
        self.home.mkdir()
        (self.root / BRIEF_WORD).mkdir(parents=True)
        (self.root / BRIEF_WORD / "app.py").write_text("def greet(): ...\n")
        self.run("git", "init", "--quiet")

    def write_home(self, path: str, contents: object) -> None:
        (self.home / path).parent.mkdir(parents=True, exist_ok=True)
        (self.home / path).write_text(contents if isinstance(contents, str) else json.dumps(contents))

    def run(self, *command: str) -> str:
        # A file and not a pipe, which a client's background process would keep open.
        with tempfile.TemporaryFile("w+") as output:
            limited = ["timeout", str(TIMEOUT_SECONDS), *command]
            subprocess.run(
                limited,
                check=False,
                cwd=self.root,
                env=self.env,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
            output.seek(0)
            return re.sub(r"\x1b\[[0-9;?]*[a-zA-Z]", "", output.read())

    def ask(self, *arguments: str) -> str:
        return self.run(self.client, *arguments)

    def session(self, requests: list[str], tool: str, last_event: str, *arguments: str) -> Checks:
        said = self.ask(*arguments, PROMPT)
        yield "finishes a session", said, r"Done\."
        yield "offers the tools to the model", "\n".join(requests), tool
        yield "shows the brief", "\n".join(requests), BRIEF_WORD
        yield "captures events", self.run("almanac", "memory", "export"), f"(?s){PROMPT}.*{last_event}"


def claude(scratch: Scratch) -> Checks:
    scratch.write_home(".claude.json", {"projects": {str(scratch.root): {"hasTrustDialogAccepted": True}}})
    scratch.write_home(".claude/settings.json", {"enabledMcpjsonServers": ["almanac"]})
    yield "lists and connects", scratch.ask("mcp", "list"), r"almanac: almanac serve.* Connected"
    requests: list[str] = []
    scratch.env |= {"ANTHROPIC_BASE_URL": model.start(requests), "ANTHROPIC_API_KEY": "stand-in"}
    # Its own prompt quotes `git status`, which would give the brief's word away.
    scratch.run("git", "config", "status.showUntrackedFiles", "no")
    yield from scratch.session(requests, "mcp__almanac__context_pack", "Stop", "-p")


def codex(scratch: Scratch) -> Checks:
    quiet = "check_for_update_on_startup = false\n[analytics]\nenabled = false\n"
    scratch.write_home(".codex/config.toml", f'{quiet}[projects."{scratch.root}"]\ntrust_level = "trusted"\n')
    yield "lists", scratch.ask("mcp", "list"), r"almanac +almanac +serve.* enabled"


def gemini(scratch: Scratch) -> Checks:
    scratch.write_home(".gemini/trustedFolders.json", {str(scratch.root): "TRUST_FOLDER"})
    updates = {"enableAutoUpdate": False, "enableAutoUpdateNotification": False}
    scratch.write_home(".gemini/settings.json", {"privacy": {"usageStatisticsEnabled": False}, "general": updates})
    yield "lists and connects", scratch.ask("mcp", "list"), r"almanac: almanac serve.* Connected"


def opencode(scratch: Scratch) -> Checks:
    requests: list[str] = []
    options = {"baseURL": model.start(requests), "apiKey": "stand-in"}
    provider = {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"model": {}}}
    settings = {"autoupdate": False, "model": "stand-in/model", "provider": {"stand-in": provider}}
    scratch.write_home(".config/opencode/opencode.json", settings)
    yield from scratch.session(requests, r"almanac[._]+context_pack", r"session\.idle", "run")
    # Last, because the list of version 2 is empty when nothing has run before it.
    yield "lists and connects", scratch.ask("mcp", "list"), r"almanac +connected"


# Each is set up under the first word of its name.
CLIENTS: dict[str, tuple[str, Callable[[Scratch], Checks]]] = {
    "claude": ("@anthropic-ai/claude-code-linux-x64/claude", claude),
    "codex": (".bin/codex", codex),
    "gemini": (".bin/gemini", gemini),
    "opencode-1": ("opencode-linux-x64/bin/opencode", opencode),
    "opencode-2": ("@opencode/cli-linux-x64/bin/opencode", opencode),
}


def main(packages: str, programs: str, *names: str) -> int:
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("start this with benches/clients/run, which takes the network away")
    failures = 0
    for name in names or CLIENTS:
        program, checks = CLIENTS[name]
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            scratch = Scratch(Path(folder), Path(programs).resolve(), Path(packages).resolve() / program)
            scratch.run("almanac", "setup", "--yes", "--hooks", "--client", name.split("-")[0])
            print(name, scratch.ask("--version").strip().splitlines()[-1], flush=True)
            for what, seen, pattern in checks(scratch):
                passed = re.search(pattern, seen) is not None
                print(f"  {what}: {'yes' if passed else 'NO, but: ' + seen[-1500:]}", flush=True)
                failures += not passed
    return min(failures, 1)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
