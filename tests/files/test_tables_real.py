"""Public data files, which are kept outside the project."""

from pathlib import Path

import numpy as np
import pytest

from kernelviz.files.tables import choose_columns, read_table
from tests.scenes import table_points

DATA = Path(__file__).parents[3] / "shared" / "data"
pytestmark = pytest.mark.skipif(not DATA.is_dir(), reason="the public data files are absent")


@pytest.mark.parametrize(
    ("name", "rows", "counts"),
    [
        ("synth.tr", 250, [125, 125]),
        ("synth.te", 1000, [500, 500]),
        ("esl_mixture.txt", 200, [100, 100]),
        ("prml_classification.txt", 200, [103, 97]),
        ("prml_faithful.txt", 272, [272]),
        ("heart_scale", 270, [150, 120]),
        ("fourclass_scale", 862, [555, 307]),
        ("iris.data", 150, [50] * 3),
        ("iris_r_writecsv.csv", 150, [50] * 3),
        ("iris.arff", 150, [50] * 3),
        ("iris_excel.xlsx", 150, [50] * 3),
        ("penguins.csv", 344, [151, 68, 123]),
        ("ex2data2.txt", 118, [60, 58]),
        ("winequality-red.csv", 1599, [10, 53, 681, 638, 199, 18]),
        ("spiral.txt", 312, [101, 105, 106]),
        ("D31.txt", 3100, [100] * 31),
        ("drawdata.csv", 255, [73, 60, 62, 60]),
        ("Temp_Tunisie.csv", 16, [4, 8, 4]),
    ],
)
def test_rows_and_classes(name, rows, counts):
    table = read_table(DATA / name)
    data = table_points(table, choose_columns(table))
    assert (table.rows, np.bincount(data.labels).tolist()) == (rows, counts)


@pytest.mark.parametrize(
    ("name", "rows", "x", "y"),
    [("mcycle.csv", 133, "times", "accel"), ("co2_mm_mlo.csv", 798, "decimal date", "average")],
)
def test_regression(name, rows, x, y):
    table = read_table(DATA / name)
    assert choose_columns(table) == choose_columns(table, x, y)
    assert (table.rows, choose_columns(table).label) == (rows, None)


@pytest.mark.parametrize(("sheet", "rows"), [("mtcars", 32), ("chickwts", 71), ("quakes", 1000)])
def test_sheets(sheet, rows):
    assert read_table(DATA / "readxl_datasets.xlsx", sheet).rows == rows
