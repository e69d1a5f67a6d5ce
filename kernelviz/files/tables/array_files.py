"""The arrays in MATLAB's .mat and NumPy's .npy and .npz. Pickles are never loaded."""

import faulthandler
import re
import struct
import warnings
import zlib
from collections.abc import Iterator
from io import BytesIO
from typing import Any
from zipfile import ZipFile

import numpy as np

from kernelviz.errors import InputError
from kernelviz.files.tables.archives import members, naming_damage, require_unpacked_size, unzipped
from kernelviz.maths.numerics.child_process import call_in_child_process

NPY = b"\x93NUMPY"
_MAT = b"MATLAB 5.0 MAT"  # also what -v6 and -v7 write
# Version 4 starts with a matrix: its type, its shape, whether it is complex, and its name.
_MAT_4 = re.compile(
    rb"[\0-4]\0\0\0.{8}[\0\1]\0\0\0[\2-@]\0\0\0[a-zA-Z]"
    rb"|\0\0[\3\4].{9}\0\0\0[\0\1]\0\0\0[\2-@][a-zA-Z]",  # big-endian
    re.DOTALL,
)
_MAT_HEADER = 128  # bytes, of which the last two give the byte order
_COMPRESSED = 15  # the type of a compressed variable
_PIECE = 2**12  # compressed bytes, which unpack to about 4 MB at most


def is_mat(data: bytes) -> bool:
    return data.startswith(_MAT) or bool(_MAT_4.match(data))


def load_npy(data: bytes) -> Any:
    if b"'|O'" in data[: data.find(b"\n", 10)]:  # the header's line, past its two bytes of length
        raise InputError(
            "it holds pickled Python objects, which can run code when read; "
            "save arrays of numbers or strings, as astype(float) and astype(str) give"
        )
    with naming_damage("NumPy file"):
        return np.load(BytesIO(data), allow_pickle=False)


def load_npz(archive: ZipFile) -> dict[str, Any]:
    require_unpacked_size(sum(member.file_size for member in archive.infolist()))
    return {
        name.removesuffix(".npy"): load_npy(unzipped(archive, name)) for name in members(archive)
    }


def load_mat(data: bytes) -> dict[str, Any]:
    """The variables by name. The field X of a struct s is named s.X."""
    with naming_damage("MATLAB file"):
        if data.startswith(_MAT):
            _require_small(data)
        # One wrong byte can crash SciPy's reader, which must not take the user's work with it.
        try:
            variables = call_in_child_process(_variables, data)
        except InputError as crash:
            raise InputError("it is a damaged MATLAB file") from crash
    if any(value is None for value in variables.values()):
        raise InputError(
            "it holds a MATLAB object, such as a table or a categorical array; "
            "save plain matrices and cell arrays, or use writetable"
        )
    return variables


def _require_small(data: bytes) -> None:
    """Count what the variables unpack to, since SciPy would unpack them whatever their size."""
    order = "<" if data[_MAT_HEADER - 2 : _MAT_HEADER] == b"IM" else ">"
    total = 0
    end = _MAT_HEADER
    while end < len(data):
        kind, size = struct.unpack_from(f"{order}II", data, end)
        start = end + 8
        end = start + size
        if kind == _COMPRESSED:
            unpacker = zlib.decompressobj()
            for at in range(start, min(end, len(data)), _PIECE):
                total += len(unpacker.decompress(data[at : min(at + _PIECE, end)]))
                require_unpacked_size(total)


def _variables(data: bytes) -> dict[str, Any]:
    from scipy.io import loadmat

    faulthandler.disable()  # the parent reports a crash, in one line
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "Unreadable variable")
        warnings.filterwarnings("ignore", "Duplicate variable")  # every object is named None
        return dict(_flattened(loadmat(BytesIO(data), simplify_cells=True), ""))


def _flattened(variables: dict[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    """An object that only MATLAB can read is None."""
    from scipy.io.matlab import MatlabOpaque
    from scipy.sparse import issparse

    for name, value in variables.items():
        if issparse(value) and value.format == "csc":
            value.check_format(full_check=True)  # an index out of range would crash toarray()
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        elif not name.startswith("__"):
            yield prefix + name, None if isinstance(value, MatlabOpaque) else value
