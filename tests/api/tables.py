"""A small table with all that real ones have: an id, a constant, text, gaps and unlike units."""

import numpy as np
import pandas as pd

INPUTS = ["bill, mm", "wing", "mass"]


def birds(count=60):
    random = np.random.default_rng(1)
    kind = np.arange(count) % 3
    frame = pd.DataFrame(
        {
            "id": np.arange(count) + 100,
            "bill, mm": (40 + 4 * kind + random.normal(0, 3, count)).round(1),
            "wing": (0.2 + 0.02 * (kind == 1) + random.normal(0, 0.01, count)).round(3),
            "site": 7,
            "mass": (4000 - 300 * kind + random.normal(0, 400, count)).round(),
            "species": np.array(["auk", "gull", "tern"])[kind],
        }
    )
    frame.loc[4, "wing"] = np.nan
    frame.loc[9, "species"] = None
    return frame


def new_birds(count=40):
    rows = np.random.default_rng(2).normal((44, 0.21, 3700), (5, 0.015, 500), (count, 3))
    return pd.DataFrame(rows, columns=INPUTS)


def written(frame, folder):
    frame.to_csv(folder / "birds.csv", index=False)
    return folder / "birds.csv"
