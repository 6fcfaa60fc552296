#!/usr/bin/env python3
"""Fit the weights of `risk` to the output of `measure.py`, and score each repository with itself left out.

The fit is a logistic regression on pairs of a fixed and an unfixed file of one commit, which is what the ROC AUC
counts. Every repository gives the same number of pairs.
"""

from __future__ import annotations

import argparse
import json
import random
from collections import defaultdict
from dataclasses import dataclass
from math import exp, log1p
from operator import mul, sub
from pathlib import Path
from statistics import mean

from score_risk import auc

PAIRS_PER_REPOSITORY = 500
RIDGE = 5.0
NEWTON_STEPS = 6

Vector = list[float]


@dataclass(frozen=True)
class Base:
    """The source files of one past commit, by path."""

    signals: dict[str, Vector]
    lines: dict[str, float]
    risk: dict[str, float]
    fixed: set[str]

    def auc(self, ranking: dict[str, float]) -> float:
        """Return the AUC of a ranking of these files."""
        return auc(ranking, set(self.lines), self.fixed)

    def ranking(self, weights: Vector) -> dict[str, float]:
        """Return each file's weighted sum."""
        return {path: dot(signals, weights) for path, signals in self.signals.items()}

    def pairs(self, count: int) -> list[Vector]:
        """Return the differences between the signals of random fixed and unfixed files."""
        draw = random.Random(0)
        fixed = draw.choices(sorted(self.fixed), k=count)
        clean = draw.choices(sorted(self.lines.keys() - self.fixed), k=count)
        return [list(map(sub, self.signals[one], self.signals[other])) for one, other in zip(fixed, clean, strict=True)]


def dot(one: Vector, other: Vector) -> float:
    """Return the inner product."""
    return float(sum(map(mul, one, other)))


def solve(matrix: list[Vector], right: Vector) -> Vector:
    """Solve a positive definite system by elimination."""
    rows = [[*row, value] for row, value in zip(matrix, right, strict=True)]
    for at in range(len(rows)):
        pivot = [cell / rows[at][at] for cell in rows[at]]
        rows = [[cell - row[at] * own for cell, own in zip(row, pivot, strict=True)] for row in rows]
        rows[at] = pivot
    return [row[-1] for row in rows]


def fit(pairs: list[Vector]) -> Vector:
    """Return the weights under which the first file of a pair is likeliest to rank higher."""
    columns = [list(column) for column in zip(*pairs, strict=True)]
    weights = [0.0] * len(columns)
    for _ in range(NEWTON_STEPS):
        misses = [1 / (1 + exp(dot(pair, weights))) for pair in pairs]
        spreads = [miss * (1 - miss) for miss in misses]
        scaled = [list(map(mul, column, spreads)) for column in columns]
        hessian = [[dot(one, other) + RIDGE * (i == j) for j, other in enumerate(columns)] for i, one in enumerate(scaled)]
        gradient = [dot(column, misses) - RIDGE * weight for column, weight in zip(columns, weights, strict=True)]
        weights = [weight + step for weight, step in zip(weights, solve(hessian, gradient), strict=True)]
    return weights


def read(dump: Path) -> tuple[list[str], dict[str, list[Base]]]:
    """Return the signals' names, and the bases of each repository."""
    records = [json.loads(line) for line in dump.read_text().splitlines()]
    names = sorted({name for record in records for file in record["files"] for name in file["signals"]})
    repositories = defaultdict(list)
    for record in records:
        files = {file["path"]: file for file in record["files"]}
        base = Base(
            signals={path: [log1p(it["signals"].get(name, 0)) for name in names] for path, it in files.items()},
            lines={path: it["lines"] for path, it in files.items()},
            risk={path: it["risk"] for path, it in files.items()},
            fixed={path for path, it in files.items() if it["fixed"]},
        )
        repositories[record["name"]].append(base)
    return names, repositories


def main() -> None:
    """Print a Markdown table of AUCs, its summary, and the weights that all repositories give together."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dump", type=Path, help="the output of measure.py")
    names, repositories = read(parser.parse_args().dump)
    pairs = {
        name: [pair for base in bases for pair in base.pairs(PAIRS_PER_REPOSITORY // len(bases))]
        for name, bases in repositories.items()
    }

    print("| Repository | Left out | As built | Lines |\n|---|---|---|---|")
    rows = []
    for name, bases in repositories.items():
        weights = fit([pair for other, own in pairs.items() if other != name for pair in own])
        scores = [[base.auc(it) for it in (base.ranking(weights), base.risk, base.lines)] for base in bases]
        rows.append([mean(column) for column in zip(*scores, strict=True)])
        print(f"| {name} |", " | ".join(f"{score:.3f}" for score in rows[-1]), "|")
    print("| **Mean** |", " | ".join(f"{mean(column):.3f}" for column in zip(*rows, strict=True)), "|")

    gains = [left_out - lines for left_out, _, lines in rows]
    print(f"\nLeft out, risk beats lines by {mean(gains):.3f}, in {sum(gain > 0 for gain in gains)} of {len(gains)}.")
    weights = fit([pair for own in pairs.values() for pair in own])
    print("Weights:", ", ".join(f"{name} {weight:.2f}" for name, weight in zip(names, weights, strict=True)))


if __name__ == "__main__":
    main()
