#!/usr/bin/env python3
"""Fit the weights of the ranker of reports on what `benches/run measures` wrote.

Two softmax regressions: one picks a changed definition within a changed file, and the other picks
a changed file. Each set given with --score is scored by weights that were fitted without its repository.
"""

from __future__ import annotations

import argparse
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# The columns before a definition's measures.
IS_ANSWER, FILE, LINE, END_LINE, IS_LISTED, MEASURES = range(6)
# The pull of each standardised weight towards 0, in queries.
RIDGE = 150.0
# A commit's message knows the fix, as a report does not.
COMMIT_WORTH = 0.3
STEPS = 8
# As in the engine, where this share of a definition's chance comes from those beside it.
BESIDE_SHARE = 0.1


@dataclass(frozen=True)
class Query:
    """A query's candidates. The first column of each table says which rows answer it."""

    repo: str
    worth: float
    paths: list[str]
    files: NDArray[np.float32]
    definitions: NDArray[np.float32]
    answer_files: int
    answer_functions: list[tuple[str, int, int]]


@dataclass(frozen=True)
class Choice:
    """Some rows, of which the marked ones should score highest."""

    rows: Floats
    marked: Floats
    worth: float


@dataclass(frozen=True)
class Model:
    """The weights of the measures of a definition, and of a file, whose square roots follow."""

    definition: Floats
    file: Floats


def load(path: Path) -> tuple[list[str], list[Query]]:
    """Return the names of the files' measures, and the queries of a set."""
    contents = json.loads(path.read_text(encoding="utf-8"))
    values = np.fromfile(path.with_suffix(".f32"), dtype="<f4")
    widths = len(contents["file_columns"]), len(contents["definition_columns"])
    worth = COMMIT_WORTH if path.name.startswith("commits-") else 1.0
    queries = []
    for query in contents["queries"]:
        tables = []
        for rows, width in zip((len(query["paths"]), query["definitions"]), widths, strict=True):
            tables.append(values[: rows * width].reshape(rows, width))
            values = values[rows * width :]
        functions = [(it["path"], it["line"], it["end_line"]) for it in query["answer_functions"]]
        files, definitions = tables
        answers = query["answer_files"]
        queries.append(Query(contents["repo"], worth, query["paths"], files, definitions, answers, functions))
    return contents["file_columns"][1:], queries


def softmax(scores: Floats) -> Floats:
    """Turn scores into chances."""
    odds: Floats = np.exp(scores - scores.max())
    return odds / float(odds.sum())


def loss(choices: Sequence[Choice], ridge: Floats, weights: Floats) -> float:
    """Return how surprising the marked rows are, with the penalty on the weights."""
    total = float(ridge @ weights**2) / 2
    for choice in choices:
        scores = choice.rows @ weights
        total += choice.worth * float(np.logaddexp.reduce(scores) - choice.marked @ scores / choice.marked.sum())
    return total


def regress(choices: Sequence[Choice]) -> Floats:
    """Find the likeliest weights by Newton's method."""
    spread = np.concatenate([it.rows - it.rows.mean(axis=0) for it in choices]).std(axis=0)
    ridge = RIDGE * np.maximum(spread, 0.1) ** 2
    weights = np.zeros(len(spread))
    for _ in range(STEPS):
        gradient = ridge * weights
        hessian = np.diag(ridge)
        for choice in choices:
            chances = softmax(choice.rows @ weights)
            centred = choice.rows - chances @ choice.rows
            gradient -= choice.worth * (choice.marked @ centred) / choice.marked.sum()
            hessian += choice.worth * (centred.T * chances) @ centred
        step = np.linalg.solve(hessian, gradient)
        # A full step overshoots on measures that few rows have.
        start = loss(choices, ridge, weights)
        while loss(choices, ridge, weights - step) > start:
            step /= 2
        weights -= step
    return weights


def by_file(query: Query, values: Floats) -> list[Floats]:
    """Split a value for each definition by file."""
    return np.split(values, np.flatnonzero(np.diff(query.definitions[:, FILE])) + 1)


def definition_scores(query: Query, weights: Floats) -> list[Floats]:
    """Return the scores of each file's definitions."""
    return by_file(query, (query.definitions[:, MEASURES:] @ weights.astype(np.float32)).astype(np.float64))


def file_rows(query: Query) -> Floats:
    """Return each file's measures, and then their square roots."""
    measures = query.files[:, 1:].astype(np.float64)
    return np.hstack([measures, np.sqrt(np.abs(measures))])


def smoothed(chances: Floats) -> Floats:
    """Mix each chance with those before and after it."""
    return np.convolve(chances, [BESIDE_SHARE / 2, 1 - BESIDE_SHARE, BESIDE_SHARE / 2])[1:-1]


def fit(queries: Sequence[Query]) -> Model:
    """Fit on the queries that have an answer among their candidates."""
    answered = [query for query in queries if query.files[:, IS_ANSWER].any()]
    within = []
    for query in answered:
        for file in np.flatnonzero(query.files[:, IS_ANSWER]):
            rows = query.definitions[query.definitions[:, FILE] == file].astype(np.float64)
            within.append(Choice(rows[:, MEASURES:], rows[:, IS_ANSWER], query.worth / query.answer_files))
    among = [Choice(file_rows(it), it.files[:, IS_ANSWER].astype(np.float64), it.worth) for it in answered]
    return Model(regress(within), regress(among))


def judge(query: Query, model: Model) -> dict[str, bool]:
    """Score one query as score_issues.py does."""
    scores = definition_scores(query, model.definition)
    chances = softmax(file_rows(query) @ model.file)
    found = query.files[np.argsort(-chances), IS_ANSWER]
    outcome = {f"file@{k}": bool(found[:k].sum() >= min(k, query.answer_files)) for k in (1, 5)}
    if query.answer_functions:
        joint = np.concatenate([chance * smoothed(softmax(it)) for chance, it in zip(chances, scores, strict=True)])
        best = query.definitions[np.argsort(-joint * query.definitions[:, IS_LISTED])[:10]]
        hits = [(query.paths[int(row[FILE])], row[LINE]) for row in best]
        held = sum(any(it == path and a <= line <= b for it, line in hits) for path, a, b in query.answer_functions)
        outcome["function@10"] = held >= min(10, len(query.answer_functions))
    return outcome


def summary(label: str, outcomes: Sequence[dict[str, bool]]) -> str:
    """Return a line with the mean of each figure."""
    names = dict.fromkeys(name for outcome in outcomes for name in outcome)
    means = (f"{name} {fmean(it[name] for it in outcomes if name in it):.3f}" for name in names)
    return f"{label:<12}{len(outcomes):>5}  " + "  ".join(means)


def table(names: Sequence[str], model: Model) -> str:
    """Return the table that the engine compiles in. Definitions have the last of the files' measures."""
    within = [0.0] * (len(names) - len(model.definition)) + list(model.definition)
    rows = zip(names, within, *np.split(model.file, 2), strict=True)
    head = "# Written by benches/search/fit.py: a measure, its weights within a file and among files, and its root's.\n"
    return head + "".join(f"{name}\t{first:.3f}\t{second:.3f}\t{root:.3f}\n" for name, first, second, root in rows)


def main() -> None:
    """Fit, score and write the table."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", type=Path, nargs="+", metavar="SET.json", help="the sets to fit on")
    parser.add_argument("--score", type=Path, nargs="*", default=[], metavar="SET.json")
    parser.add_argument("--out", type=Path, help="query/engine/src/search/report/weights.tsv")
    args = parser.parse_args()

    loaded = [load(path) for path in args.sets]
    queries = [query for _, members in loaded for query in members]
    whole = fit(queries)
    outcomes = []
    for path in args.score:
        scored = load(path)[1]
        others = [query for query in queries if query.repo != scored[0].repo]
        model = fit(others) if len(others) < len(queries) else whole
        outcomes += [judge(query, model) for query in scored]
        print(summary(scored[0].repo, outcomes[-len(scored) :]))
    if outcomes:
        print(summary("all", outcomes))
    if args.out:
        args.out.write_text(table(loaded[0][0], whole), encoding="utf-8")


if __name__ == "__main__":
    main()
