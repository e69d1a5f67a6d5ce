"""The arrays in MATLAB's .mat and NumPy's .npy and .npz. Pickles are never loaded."""

import struct
import warnings
import zlib
from collections.abc import Iterator
from io import BytesIO
from typing import Any
from zipfile import ZipFile

import numpy as np

from kernelviz.errors import InputError
from kernelviz.files.tables.archives import members, require_unpacked_size, unzipped

NPY = b"\x93NUMPY"
MAT = b"MATLAB 5.0 MAT"  # also what -v6 and -v7 write
_MAT_HEADER = 128  # bytes, of which the last two give the byte order
_COMPRESSED = 15  # the type of a compressed variable
_PIECE = 2**12  # compressed bytes, which unpack to about 4 MB at most


def load_npy(data: bytes) -> Any:
    try:
        return np.load(BytesIO(data), allow_pickle=False)
    except Exception as error:  # the header is parsed as Python, and can fail in many ways
        if "allow_pickle" in str(error):
            raise InputError(
                "it holds pickled Python objects, which can run code when read; "
                "save arrays of numbers or strings, as astype(float) and astype(str) give"
            ) from None
        raise InputError("it is a damaged NumPy file") from error


def load_npz(archive: ZipFile) -> dict[str, Any]:
    require_unpacked_size(sum(member.file_size for member in archive.infolist()))
    return {
        name.removesuffix(".npy"): load_npy(unzipped(archive, name)) for name in members(archive)
    }


def load_mat(data: bytes) -> dict[str, Any]:
    """The variables by name. The field X of a struct s is named s.X."""
    from scipy.io import loadmat

    try:
        _require_small(data)
        with warnings.catch_warnings(action="error"):  # SciPy only warns of a damaged variable
            variables = loadmat(BytesIO(data), simplify_cells=True)
    except InputError:
        raise
    except Exception as error:  # SciPy raises a dozen kinds on damage
        raise InputError(
            "it is a damaged MATLAB file, or holds objects such as a table; "
            "save plain matrices, or use writetable"
        ) from error
    return dict(_flattened(variables, ""))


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


def _flattened(variables: dict[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    from scipy.io.matlab import MatlabOpaque

    for name, value in variables.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        elif isinstance(value, MatlabOpaque):
            raise InputError(
                "it holds a MATLAB object, such as a table or a categorical array; "
                "save plain matrices and cell arrays, or use writetable"
            )
        elif not name.startswith("__"):
            yield prefix + name, value
