"""Arrays, JSON and archives, and the formats that are refused by name."""

import bz2
import gzip
import io
import json
import lzma
import pickle
import tarfile

import numpy as np
import pytest
import scipy.io
import scipy.sparse

from kernelviz.errors import InputError
from kernelviz.files.tables import SheetNeeded, read_table, table_of
from tests.small_tables import (
    CODES,
    NAMES,
    POINTS,
    U,
    V,
    X,
    assert_is_the_sample,
    csv,
    mat,
    opened,
    saved,
    written,
    zipped,
)

TEXT = csv(u=U, v=V, kind=CODES).encode()
Y = np.array(CODES)
RECORDS = [{"u": u, "v": v, "kind": k} for u, v, k in zip(U, V, CODES, strict=True)]
ROWS = [list(record.values()) for record in RECORDS]
COLUMNS = {"u": U, "v": V, "kind": CODES}


def tarred():
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("t.csv"))
    return file.getvalue()


SAME_POINTS = {
    "mat": mat(X=X, y=Y[:, None].astype(np.uint8)),
    "compressed mat": mat(True, X=X, y=Y, sigma=0.3),
    "mat with a point in each column": mat(X=X.T, t=Y),
    "mat with a sparse matrix": mat(fea=scipy.sparse.csc_array(X), gnd=Y),
    "mat with a struct": mat(data={"X": X, "y": Y}),
    "mat with a cell array of classes": mat(meas=X, species=Y.astype(str).astype(object)),
    "mat of one matrix": mat(data=np.column_stack([X, Y])),
    "mat of vectors": mat(x=U, y=V, label=Y),
    "mat of version 4": written(scipy.io.savemat, {"X": X, "y": Y}, format="4"),
    "sparse mat of version 4": written(
        scipy.io.savemat, {"X": scipy.sparse.csc_array(X), "y": Y}, format="4"
    ),
    "npy": written(np.save, np.column_stack([X, Y])),
    "npy in rows": written(np.save, np.array([U, V, Y], ">f4")),
    "npy with fields": written(np.save, np.rec.fromarrays([U, V, Y], names="u,v,kind")),
    "npz": written(np.savez, X=X, y=Y),
    "npz with no names": written(np.savez_compressed, X, Y.astype(bytes)),
    "npz of images and one-hot rows": written(np.savez, x=X[:, None], y=np.eye(2)[Y]),
    "JSON records": json.dumps(RECORDS, indent=2),
    "JSON records under a key": json.dumps({"version": 2, "tags": ["a"], "rows": RECORDS}),
    "nested JSON records": json.dumps([{"at": row[:2], "is": {"k": row[2]}} for row in ROWS]),
    "JSON rows": json.dumps(ROWS).replace("], ", "],\n"),
    "JSON rows with a header": json.dumps([list(COLUMNS), *ROWS]),
    "JSON lines of records": "\r\n".join(map(json.dumps, RECORDS)) + "\n\n",
    "JSON lines of rows": "\n".join(map(json.dumps, ROWS)),
    "JSON columns": json.dumps(COLUMNS),
    "JSON X and y": json.dumps({"X": POINTS, "y": CODES}),
    "pandas by column": json.dumps({name: dict(enumerate(c)) for name, c in COLUMNS.items()}),
    "pandas by index": json.dumps(dict(enumerate(RECORDS))),
    "pandas split": json.dumps({"columns": list(COLUMNS), "index": CODES, "data": ROWS}),
    "gzip": gzip.compress(TEXT),
    "bzip2": bz2.compress(TEXT),
    "xz": lzma.compress(TEXT),
    "gzip of a mat": gzip.compress(mat(X=X, y=Y)),
    "zip from a Mac": zipped({"d/": "", "d/t.csv": TEXT, "__MACOSX/d/._t.csv": "\0\5"}),
    "zip with its description": zipped({"t.data": TEXT, "t.names": "1, 2", "README": "Hello"}),
    "zip of a gzip": zipped({"t.csv.gz": gzip.compress(TEXT)}),
}


@pytest.mark.parametrize("form", SAME_POINTS)
def test_same_points(tmp_path, form):
    assert_is_the_sample(opened(saved(tmp_path, SAME_POINTS[form])), CODES)


@pytest.mark.parametrize(
    "form", ["mat", "compressed mat", "mat of version 4", "npy", "npz", "gzip", "bzip2", "xz"]
)
def test_a_file_cut_short_is_called_damaged(tmp_path, form):
    with pytest.raises(InputError, match="damaged"):
        read_table(saved(tmp_path, SAME_POINTS[form][:-20]))


def test_damage_that_crashes_scipy_is_refused(tmp_path):
    numbers = np.array([9, X.nbytes], np.uint32).tobytes()  # their type, double, and their size
    unknown = np.array([0, X.nbytes], np.uint32).tobytes()
    with pytest.raises(InputError, match="damaged MATLAB"):
        read_table(saved(tmp_path, mat(X=X).replace(numbers, unknown)))
    assert read_table(saved(tmp_path, mat(X=X))).rows == 12


def test_a_matrix_of_truth_values_is_zeros_and_ones(tmp_path):
    source = opened(saved(tmp_path, written(np.savez, X=X > 3, y=Y)))
    assert source.scene.problem.rows.tolist() == (X > 3).astype(float).tolist()


def test_a_y_of_many_values_is_a_target_for_every_column(tmp_path):
    problem = opened(saved(tmp_path, mat(X=X, y=U[::-1]))).scene.problem
    assert (problem.rows.tolist(), problem.targets.tolist()) == (POINTS, U[::-1])


@pytest.mark.parametrize("inputs", [X, X[:, 0]])
def test_validation_arrays_are_never_mixed_in(tmp_path, inputs):
    path = saved(tmp_path, mat(X=inputs, y=V, Xval=inputs + 1, yval=U))
    source = opened(path)
    assert source.scene.problem.rows.ravel().tolist() == inputs.ravel().tolist()
    assert source.notes == ("Read 'X', 'y', and not 'Xval', 'yval'; --sheet names another.",)
    problem = opened(path, sheet="xval").scene.problem
    assert (problem.rows[0, 0], problem.targets.tolist()) == (U[0] + 1, U)


def test_a_mat_file_can_test_another_whose_names_differ(fit, tmp_path):
    train = saved(tmp_path, mat(X=X, y=Y), "train")
    assert fit(train, "--test", saved(tmp_path, mat(Xtest=X, ytest=1 - Y)))["test_errors"] == 12


@pytest.mark.parametrize(
    "content", [zipped({"a": TEXT, "b": TEXT[:-13]}), mat(a=X, b=X[:-1])], ids=["zip", "mat"]
)
def test_one_of_several_tables_is_chosen_as_a_sheet(tmp_path, content):
    with pytest.raises(SheetNeeded, match="--sheet: 'a', 'b'"):
        read_table(saved(tmp_path, content))
    assert read_table(saved(tmp_path, content), "b").rows == 11


def test_json_has_its_own_gaps_and_so_na_is_a_class(tmp_path):
    records = [record | {"kind": ["NA", "EU"][record["kind"]]} for record in RECORDS]
    source = opened(saved(tmp_path, json.dumps([*records, {"u": 1, "v": None, "kind": "EU"}])))
    assert [category.name for category in source.scene.classes] == ["EU", "NA"]
    assert (source.scene.problem.rows.tolist(), source.skipped_rows) == (POINTS, 1)


def test_a_header_in_brackets_is_not_json(tmp_path):
    assert_is_the_sample(opened(saved(tmp_path, csv(**{"[m]": U, "[s]": V, "kind": NAMES}))))


def test_typed_columns_keep_their_values():
    days = np.array(["2024-07-02", "NaT"], "datetime64[ns]")
    arrays = [days, np.array([True, False]), np.array([2**60, 2**60 + 1]), np.array(["1,5", None])]
    table = table_of("t", ["day", "ok", "code", "text"], arrays)
    assert [column.preview(2) for column in table.columns] == [
        ["2024-07-02", ""],
        ["True", "False"],
        [str(2**60), str(2**60 + 1)],
        ["1,5", ""],
    ]


class Trap:
    def __reduce__(self):
        return pytest.fail, ("a pickle was loaded",)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (written(np.save, np.array([Trap(), 1], object)), "pickled"),
        (written(np.savez, X=X, y=np.array([Trap()] * 12, object)), "pickled"),
        (pickle.dumps(Trap()), "pickle.*CSV"),
        (b"PAR1\x15\x04\x15", "Parquet.*CSV"),
        (b"ARROW1\0\0", "Feather.*CSV"),
        (b"MATLAB 7.3 MAT-file", "7.3.*-v7"),
        ("# Created by Octave\n# name: X\n1 2\n# name: y\n1\n", "Octave.*-v7"),
        (b"\x89HDF\r\n", "HDF5"),
        (gzip.compress(b"RDX3\nX\n"), "R data.*write.csv"),
        ("\n<!DOCTYPE html>\n<td>1, 2", "web page"),
        (tarred(), "tar archive; unpack"),
        (zipped({"Index/Document.iwa": "1"}), "Numbers.*export"),
        (gzip.compress(gzip.compress(gzip.compress(TEXT))), "archives within archives"),
        (mat(X=X, y=Y[:-1]), "'X' has 12 rows but 'y' has 11"),
        (mat(X=X * 1j, y=Y), "complex"),
        (mat(X=X, y=X), "'y' has several columns"),
        (mat(sigma=2), "no matrix"),
        ('[{"u": 1,\n"v": }]', "line 2 is not valid JSON"),
        ("[[1, 2, 3], [4, 5, 6], [7, 8], [1, 1, 2]]", "3, which starts with '7'"),
        ('{"X": [[1, 2], [3]], "y": [0, 1]}', "not all of one length"),
        ("[1, 2, 3]", "not a list of records"),
        ("[]", "not a list of records"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "file",
)
def test_refusal_says_what_it_is_and_what_to_do(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read_table(saved(tmp_path, content))
