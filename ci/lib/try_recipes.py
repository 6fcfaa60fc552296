"""Lints the recipes as pasted into a repository, then runs their scripts against a folder store.

Takes the folder that holds the two programs.
"""

import hashlib
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import yaml

RECIPES = Path(__file__).resolve().parents[1] / "recipes"
INPUT = re.compile(r"\$\{\{ inputs\.([\w-]+) \}\}")


class Team:
    """A repository, the release archive, and the store that its CI publishes to."""

    def __init__(self, folder: Path, programs: Path) -> None:
        self.folder = folder
        self.origin = folder / "origin"
        self.store = folder / "store"
        self.archive = folder / "almanac.tar.gz"
        own = {name: value for name, value in os.environ.items() if not name.startswith(("ALMANAC_", "AWS_", "GIT_"))}
        self.environment = own | {"HOME": str(folder), "ALMANAC_CONFIG_DIR": str(folder), "ALMANAC_MODEL": "none"}
        with tarfile.open(self.archive, "w:gz", compresslevel=0) as archive:
            for name in ["almanac", "almanac-index"]:
                archive.add(programs / name, f"almanac/bin/{name}")
        self.sha256 = hashlib.sha256(self.archive.read_bytes()).hexdigest()
        shutil.copytree(RECIPES / "github", self.origin / ".github/workflows")
        (self.origin / ".github/actions/almanac").mkdir(parents=True)
        (self.origin / ".github/workflows/action.yml").rename(self.origin / ".github/actions/almanac/action.yml")
        self.shell("git init --quiet && actionlint", self.origin)

    def shell(self, script: str, folder: Path, **variables: str) -> str:
        command = ["bash", "-e", "-o", "pipefail", "-c", script]
        environment = self.environment | variables
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            sys.exit(f"{script}\n{done.stdout}{done.stderr}")
        return done.stdout

    def push(self, name: str) -> None:
        (self.origin / f"{name}.py").write_text(f"def {name}(): ...\n")
        self.shell(f"git add . && git -c user.name=A -c user.email=a@example.com commit -qm {name}", self.origin)

    def check_out(self, options: str) -> Path:
        runner = Path(tempfile.mkdtemp(dir=self.folder))
        self.shell(f"git clone --quiet {options} {self.origin.as_uri()} checkout", runner)
        return runner / "checkout"

    def run_action(self, **chosen: str) -> str:
        action = yaml.safe_load((RECIPES / "github/action.yml").read_text())
        inputs = {name: details.get("default") for name, details in action["inputs"].items()}
        inputs |= {"archive": self.archive.as_uri(), "archive-sha256": self.sha256, "store": str(self.store)} | chosen
        checkout = self.check_out("--depth 1")
        added_paths = checkout.parent / "path"
        added_paths.touch()
        log = ""
        for step in action["runs"]["steps"]:
            self.shell('shellcheck --shell bash - <<<"$SCRIPT"', checkout, SCRIPT="set -e\n" + step["run"])
            variables = {name: INPUT.sub(lambda found: inputs[found[1]], text) for name, text in step["env"].items()}
            variables |= {"RUNNER_TEMP": str(checkout.parent), "GITHUB_PATH": str(added_paths)}
            path = os.pathsep.join([*added_paths.read_text().splitlines(), os.environ["PATH"]])
            log += self.shell(step["run"], checkout, PATH=path, **variables)
        return log

    def run_review(self) -> str:
        """The job's summary, after the word `failed` if it did."""
        steps = yaml.safe_load((RECIPES / "github/review.yml").read_text())["jobs"]["review"]["steps"]
        install, review = (step["run"] for step in steps if "run" in step)
        checkout = self.check_out("--depth 2")
        runner = checkout.parent
        archive = {"ARCHIVE": self.archive.as_uri(), "SHA256": self.sha256}
        self.shell(install, checkout, RUNNER_TEMP=str(runner), GITHUB_PATH=str(runner / "path"), **archive)
        path = os.pathsep.join([(runner / "path").read_text().strip(), os.environ["PATH"]])
        script = 'bash -e -o pipefail -c "$REVIEW" >/dev/null || echo failed; cat "$GITHUB_STEP_SUMMARY"'
        return self.shell(script, checkout, REVIEW=review, PATH=path, GITHUB_STEP_SUMMARY=str(runner / "summary"))

    def run_gitlab_job(self) -> str:
        job = yaml.safe_load((RECIPES / "gitlab.yml").read_text())["almanac"]
        return self.shell(
            "\n".join(job["script"]),
            self.check_out(""),
            TMPDIR=str(self.folder),
            ALMANAC_ARCHIVE=self.archive.as_uri(),
            ALMANAC_ARCHIVE_SHA256=self.sha256,
            ALMANAC_STORE=str(self.store),
        )


def expect(log: str, *parts: str) -> None:
    for part in parts:
        if part not in log:
            sys.exit(f"no {part!r} in:\n{log}")


def check_schemas() -> None:
    """Each platform's own schema, as check-jsonschema carries it. actionlint reads only the workflows."""
    for schema, recipe in [("github-actions", "github/action.yml"), ("gitlab-ci", "gitlab.yml")]:
        command = [sys.executable, "-m", "check_jsonschema", "--quiet", "--builtin-schema", schema]
        if subprocess.run([*command, RECIPES / recipe], check=False).returncode != 0:
            sys.exit(f"{recipe} does not match the {schema} schema")


def main(programs: Path) -> None:
    check_schemas()
    with tempfile.TemporaryDirectory() as folder:
        team = Team(Path(folder), programs)
        team.push("first")
        expect(team.run_action(), "Building without a base", "Published")
        team.push("second")
        expect(team.run_action(), "1 commit behind", "of which 1 parsed", "2 commits\n", "Published")
        team.push("third")
        expect(team.run_gitlab_job(), "of which 1 parsed", "Published")
        team.push("fourth")
        shards = f"{folder}/shards"
        for shard in ["1/2", "2/2"]:
            expect(team.run_action(shard=shard, shards=shards), f"shard {shard}")
        expect(team.run_action(shards=shards), "of which 0 parsed", "Published")
        (team.origin / "first.py").write_text("def __first(): ...\n")
        (team.origin / "second.py").write_text("from first import first\n")
        team.push("fifth")
        expect(
            team.run_review(), "failed\n## ", r"- Broken: first.py::first was renamed to \_\_first", "  - second.py:1"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
