#!/usr/bin/env bash
# Prints the call graph's precision and recall against type checkers, as a Markdown table.
#
# Usage: benches/calls/score.sh SCORER CHECKOUTS TRUTH...
#
# Each TRUTH is a NAME.calls.jsonl.gz or a NAME.references.jsonl.gz, and CHECKOUTS/NAME, without any -with-libraries,
# must be a git clone that has the commit in its header.
# SCORER is score_calls.py. The programs are taken from $ALMANAC_BIN, or else from target/release.
set -euo pipefail

if [ $# -lt 3 ]; then
  echo "usage: $0 SCORER CHECKOUTS TRUTH..." >&2
  exit 2
fi
scorer=$1 checkouts=$2
shift 2
bin=${ALMANAC_BIN:-$(dirname "$0")/../../target/release}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

commit_of='import gzip, json, sys; print(json.loads(gzip.open(sys.argv[1]).readline())["commit"])'
row='
import json, sys
report = json.load(sys.stdin)
score = report["overall"]
rates = [format(score[rate] or 0, ".1%") for rate in ("precision", "recall", "recall_with_possible")]
print("|", " | ".join([sys.argv[1], report["commit"][:8], str(score["in_repo"]), *rates]), "|")'

echo '| Repository | Commit | Sites | Precision | Recall | With possible |'
echo '|---|---|---|---|---|---|'
for truth in "$@"; do
  key=$(basename "$truth" .jsonl.gz)
  name=${key%.*}
  name=${name%-with-libraries}
  "$bin/almanac-index" build "$checkouts/$name" --rev "$(python3 -c "$commit_of" "$truth")" \
    --out "$scratch/$name.alm" --model none --history 0 --json >/dev/null
  "$bin/almanac" --index "$scratch/$name.alm" --root "$checkouts/$name" export "${key##*.}" |
    python3 "$scorer" "$truth" - --json | python3 -c "$row" "$key"
done
