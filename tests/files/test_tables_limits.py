"""Small files that unpack or fill out to just over a limit are refused in little memory."""

import gzip
import json
import re

import numpy as np
import pytest
import scipy.sparse

from tests.capped import linux_only, read_under_a_cap
from tests.small_tables import mat, saved, written, zipped

MEGABYTE = 2**20
ROWS = b"1.5,2.5\n" * (MEGABYTE // 8)
ATTRIBUTES = "".join(f"@attribute a{n} real\n" for n in range(1000))

JUST_OVER = {
    "gzip": (lambda: gzip.compress(ROWS) * 100 + gzip.compress(b"1"), "unpacks.*100 MB"),
    "gzip of 4 GB": (lambda: gzip.compress(ROWS) * 4096, "unpacks.*100 MB"),
    "zip": (lambda: zipped({"t.csv": ROWS * 100 + b"1"}), "unpacks.*100 MB"),
    "npz": (
        lambda: written(np.savez_compressed, *np.zeros((2, 50 * MEGABYTE), np.uint8)),
        "unpacks.*100 MB",
    ),
    "mat": (lambda: mat(True, data=np.zeros((MEGABYTE, 100), np.uint8)), "unpacks.*100 MB"),
    "bytes that become floats": (
        lambda: written(np.savez_compressed, data=np.zeros((40_001, 1000), np.uint8)),
        "40,001 rows.*40,000,000 cells",
    ),
    "sparse mat": (
        lambda: mat(data=scipy.sparse.eye_array(40_001, 1000, format="csc")),
        "40,001 rows.*40,000,000 cells",
    ),
    "wide npy": (lambda: written(np.save, np.zeros((4, 20_001), np.uint8)), "20,001 columns"),
    "wide text": (lambda: ("1," * 20_000 + "1\n") * 4, "more than 20,000 columns"),
    "long line": (lambda: "1,2\n" * 9 + "1," * 5_000_000 + "1", "line 10.*characters"),
    "LIBSVM": (lambda: "0 1:1\n" * 40_000 + "1 1000:1\n", "40,001 rows.*40,000,000 cells"),
    "sparse ARFF": (
        lambda: f"@relation r\n{ATTRIBUTES}@data\n" + "{0 1}\n" * 20_001,
        "20,001 rows.*20,000,000 cells",
    ),
    "JSON with few keys in common": (
        lambda: json.dumps([{f"k{n % 1000}": 1} for n in range(20_001)]),
        "20,001 rows.*20,000,000 cells",
    ),
    "JSON records": (lambda: "{}\n" * 2_000_001, "2,000,000 records"),
}


@linux_only
@pytest.mark.parametrize("case", JUST_OVER)
def test_just_over_a_limit(tmp_path, case):
    make, cause = JUST_OVER[case]
    assert re.search(cause, read_under_a_cap(saved(tmp_path, make()), megabytes=250))
