#!/usr/bin/env python3
"""Count the queries whose answer is among a search's ten results, in a workspace and in their own repository.

The workspace has each set's repository. `benches/run retrieval --keep` leaves the artifacts.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path


def main() -> None:
    """Print both counts."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", type=Path, nargs="+", metavar="SET.json")
    parser.add_argument("--keep", type=Path, required=True, help="holds COMMIT.alm for each set")
    parser.add_argument("--almanac", type=Path, default=Path("target/release/almanac"))
    args = parser.parse_args()

    sets = [json.loads(path.read_text(encoding="utf-8")) for path in args.sets]
    members = {contents["repo"].rpartition("/")[2]: contents for contents in sets}
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"ALMANAC_CONFIG_DIR": folder}

        def almanac(*arguments: str | Path) -> bytes:
            command = [args.almanac.resolve(), "--workspace", "scored", "--json", *arguments]
            return subprocess.check_output(command, cwd=folder, env=environment)

        for alias, contents in members.items():
            almanac("workspace", "add", args.keep.resolve() / f"{contents['commit']}.alm", "--alias", alias)
        queries = [(alias, query) for alias, contents in members.items() for query in contents["queries"]]
        for label, repo in (("in the workspace", "all"), ("in their own repository", None)):
            found = 0
            for alias, query in queries:
                hits = json.loads(almanac("search", "--repo", repo or alias, "--", query["query"]))["results"]
                found += any(hit.get("repo", alias) == alias and hit["path"] in query["relevant"] for hit in hits)
            print(f"{found} of {len(queries)} {label}")


if __name__ == "__main__":
    main()
