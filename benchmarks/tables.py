"""Reading each format beside its usual reader, by CPU time: `python -m benchmarks.tables`.

Ours is from the file to a dataset, so it includes finding the layout, the label and the inputs.
Name cases to run only those.
"""

import sys
import tempfile
import warnings
from functools import partial
from pathlib import Path
from time import process_time

import numpy as np
import pandas as pd
import polars as pl
import scipy.io
from python_calamine import CalamineWorkbook
from scipy.io.arff import loadarff
from sklearn.datasets import dump_svmlight_file, load_svmlight_file
from threadpoolctl import threadpool_limits

import kernelviz as kv
from kernelviz.files.tables import choose_columns, extract, read_table
from tests.files.test_workbooks import WRITERS, ods_cell, ods_row


def frame(rows, inputs):
    random = np.random.default_rng(0)
    numbers = pd.DataFrame(random.normal(size=(rows, inputs)).round(4)).add_prefix("f")
    return numbers.assign(kind=random.choice(list("abc"), rows))


def matrix_and_codes(table):
    return table.iloc[:, :-1].to_numpy(copy=True), pd.factorize(table["kind"], sort=True)[0]


def csv(table, path, **options):
    table.to_csv(path, index=False, **options)


def with_gaps(table, path):
    csv(table.assign(f3=table["f3"].mask(table.index % 50 == 7)), path, na_rep="NA")


def with_dates(table, path):
    csv(table.assign(f3=pd.date_range("2020", periods=len(table), freq="min")), path)


def arff(table, path):
    header = "".join(f"@attribute {name} real\n" for name in table.columns[:-1])
    rows = table.to_csv(index=False, header=False)
    path.write_text(f"@relation r\n{header}@attribute kind {{a,b,c}}\n@data\n{rows}")


def arrays(save):
    return lambda table, path: save(path, dict(zip("Xy", matrix_and_codes(table), strict=True)))


def libsvm(table, path):
    dump_svmlight_file(*matrix_and_codes(table), str(path), zero_based=False)


def workbook(table, path):
    rows = [table.columns, *table.itertuples(index=False)]
    cells = {(i, j): value for i, row in enumerate(rows) for j, value in enumerate(row)}
    if path.suffix == ".ods":
        cells = "".join(ods_row("".join(map(ods_cell, row))) for row in rows)
    WRITERS[path.suffix[1:]](path, {"data": cells})


def calamine(path):
    return (
        CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()
    )


LONG = 100_000, 10
SHEET = 25_000, 9
EUROPEAN = {"sep": ";", "decimal": ","}
CSV = {"pandas": pd.read_csv, "Polars": pl.read_csv}
EXCEL = {"pandas": pd.read_excel, "calamine": calamine}
# For each file: its rows and inputs, how it is written, and its peers.
CASES = {
    "small.csv": ((150, 4), csv, CSV),
    "plain.csv": (LONG, csv, CSV),
    "quoted.csv": (LONG, partial(csv, quoting=2), CSV),
    "gaps.csv": (LONG, with_gaps, {"pandas": pd.read_csv}),
    "dates.csv": (LONG, with_dates, {"pandas": partial(pd.read_csv, parse_dates=["f3"])}),
    "commas.csv": (LONG, partial(csv, **EUROPEAN), {"pandas": partial(pd.read_csv, **EUROPEAN)}),
    "wide.csv": ((200, 5000), csv, CSV),
    "table.csv.gz": (LONG, csv, CSV),
    "table.arff": (LONG, arff, {"SciPy": loadarff}),
    "table.json": (LONG, partial(pd.DataFrame.to_json, orient="records"), {"pandas": pd.read_json}),
    "table.svm": (LONG, libsvm, {"scikit-learn": load_svmlight_file}),
    "table.mat": (LONG, arrays(scipy.io.savemat), {"SciPy": scipy.io.loadmat}),
    "table.npz": (
        LONG,
        arrays(lambda path, named: np.savez(path, **named)),
        {"NumPy": lambda path: dict(np.load(path))},
    ),
    "table.xlsx": (SHEET, workbook, EXCEL),
    "table.xls": (SHEET, workbook, EXCEL),
    "table.ods": (SHEET, workbook, {"calamine": calamine}),
}


def milliseconds(work, *arguments):
    """The least of three runs, so that no import is counted."""
    times = []
    for _ in range(3):
        start = process_time()
        work(*arguments)
        times.append(1000 * (process_time() - start))
    return min(times)


def dataset(path):
    table = read_table(path)
    return extract(table, choose_columns(table)).dataset


def main(names):
    warnings.simplefilter("ignore", DeprecationWarning)  # pandas's, of its usual Excel readers
    print("| data | rows × columns | ours, ms | peers, ms |\n|---|--:|--:|---|")
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
        for name in names or CASES:
            shape, write, peers = CASES[name]
            table = frame(*shape)
            path = Path(folder, name)
            write(table, path)
            np.testing.assert_allclose(dataset(path).columns[0].values, table["f0"])
            theirs = (f"{peer} {milliseconds(read, path):.0f}" for peer, read in peers.items())
            size = f"{len(table):,} × {table.shape[1]:,}"
            print(f"| {name} | {size} | {milliseconds(dataset, path):.0f} | {', '.join(theirs)} |")
        table = frame(100_000, 29)
        X, y = matrix_and_codes(table)
        for name, data in (("frame", (table,)), ("X, y", (X, y))):
            print(f"| `kv.load({name})` | 100,000 × 30 | {milliseconds(kv.load, *data):.0f} | |")


if __name__ == "__main__":
    main(sys.argv[1:])
