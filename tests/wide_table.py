"""A table of several columns, with every kind that is left out by default."""

import csv

import numpy as np

RANDOM = np.random.default_rng(3)
ROWS = 60
KINDS = np.array(["ash", "oak", "yew"])[np.arange(ROWS) % 3]
INPUTS = ["girth", "height", "age", "lean"]
X = (RANDOM.normal(size=(ROWS, 4)) + np.eye(3, 4)[np.arange(ROWS) % 3]) * [1, 30, 200, 0.1]
X = X.round(4)
GAPS = [4, 17]  # the rows with no age
IS_WHOLE = ~np.isin(np.arange(ROWS), GAPS)
LEFT_OUT = {
    "tree id": "an identifier",
    "site": "constant",
    "rings": "more than a fifth empty",
    "note": "not numbers",
    "fold": "a result",
}


def columns():
    return {
        "tree id": (1000 + 7 * np.arange(ROWS)).tolist(),
        "girth": X[:, 0].tolist(),
        "site": [4] * ROWS,
        "height": X[:, 1].tolist(),
        "rings": [n * n % 17 + 0.5 if n % 4 else "" for n in range(ROWS)],
        "age": ["NA" if n in GAPS else age for n, age in enumerate(X[:, 2].tolist())],
        "note": [f"seen {n}" for n in range(ROWS)],
        "lean": X[:, 3].tolist(),
        "fold": (np.arange(ROWS) % 5).tolist(),
        "species": KINDS.tolist(),
    }


def write(path, table=None, header=True):
    table = table or columns()
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        if header:
            writer.writerow(table)
        writer.writerows(zip(*table.values(), strict=True))
    return path


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
