"""Compressed files, and formats that are known but not read."""

import bz2
import gzip
import lzma
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import IO, Any
from zipfile import ZipFile

from kernelviz.errors import InputError
from kernelviz.maths.interrupt import Interrupted
from kernelviz.scene.limits import MAX_TABLE_BYTES, MEGABYTE

ZIP = b"PK\x03\x04"
_COMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY&SY": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}
_UNPACK = "unpack it first"
_NOT_READ = {
    rb"PAR1[\x00-\x1f]": "a Parquet file; save it as CSV, as with pandas.read_parquet(FILE).to_csv",
    rb"ARROW1\x00|FEA1\x00": "a Feather or Arrow file; save it as CSV, as with DataFrame.to_csv",
    rb"MATLAB 7\.3 MAT": "a MATLAB 7.3 file; save it again with the option -v7",
    rb"# Created by Octave.*?# name:.*?# name:": "Octave's text; save it again with the option -v7",
    rb"\x89HDF|CDF[\x01\x02\x05]": "an HDF5 or NetCDF file; save the table as CSV or npz",
    rb"\x80[\x02-\x05]": "a Python pickle, which can run code when read; save it as CSV or npz",
    rb"RD[XAB][23]\n|X\n\x00\x00\x00": "an R data file; save the table with write.csv",
    rb"\$FL[23]": "an SPSS file; export it as CSV",
    rb"<stata_dta>|[\x71-\x73][\x01\x02]\x01\x00": "a Stata file; export it as CSV",
    rb"\x00{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}": "a SAS file; export it as CSV",
    rb"SQLite format 3\x00": "an SQLite database; export the table as CSV",
    rb"%PDF-\d": "a PDF; copy the table and paste it into the window",
    rb"\x89PNG|\xff\xd8\xff": "a picture, not a table",
    rb"(?i:\s*<(!doctype html|html))": "a web page; download the raw file, or paste its table",
    rb"\s*<\?xml": "XML; save the table as CSV or xlsx",
    rb"version https://git-lfs": "a Git LFS pointer; fetch the file itself with git lfs pull",
    rb".{257}ustar[\x00 ]": f"a tar archive; {_UNPACK}",
    rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|\x1f\x9d": f"a 7z, RAR, Zstandard or Z file; {_UNPACK}",
}
_NOT_READ_IN_ZIP = {
    "Index/Document.iwa": "an Apple Numbers file; export it as CSV or xlsx",
    "word/document.xml": "a Word document; copy the table and paste it into the window",
    "xl/workbook.bin": "a binary workbook; save it as xlsx",
}


def refuse_known_formats(data: bytes) -> None:
    for signature, what in _NOT_READ.items():
        if re.match(signature, data, re.DOTALL):
            raise InputError(f"it is {what}")


def require_unpacked_size(size: int) -> None:
    if size > MAX_TABLE_BYTES:
        raise InputError(f"it unpacks to more than the limit of {MAX_TABLE_BYTES // MEGABYTE} MB")


@contextmanager
def naming_damage(what: str) -> Iterator[None]:
    """Libraries raise a dozen kinds of error on a damaged file."""
    try:
        yield
    except (InputError, Interrupted, MemoryError):
        raise
    except NotImplementedError:
        raise InputError(f"its kind of compression is not read; {_UNPACK}") from None
    except Exception as error:
        raise InputError(f"it is a damaged {what}") from error


def decompressed(data: bytes) -> bytes | None:
    """What a gzip, bzip2 or xz file holds. None for any other."""
    for signature, opener in _COMPRESSORS.items():
        if re.match(signature, data):
            with naming_damage("archive"):
                unpacked: bytes = opener(BytesIO(data)).read(MAX_TABLE_BYTES + 1)
            require_unpacked_size(len(unpacked))
            return unpacked
    return None


def open_zip(data: bytes) -> ZipFile:
    with naming_damage("workbook or archive"):
        archive = ZipFile(BytesIO(data))
    for member in _NOT_READ_IN_ZIP.keys() & archive.namelist():
        raise InputError(f"it is {_NOT_READ_IN_ZIP[member]}")
    return archive


def members(archive: ZipFile) -> list[str]:
    """The files that hold something, less the hidden ones that macOS adds."""
    filled = (member.filename for member in archive.infolist() if member.file_size)
    return [name for name in filled if not name.rpartition("/")[2].startswith(".")]


def unzipped(archive: ZipFile, name: str) -> bytes:
    member = archive.getinfo(name)
    if member.flag_bits & 1:
        raise InputError("the archive is protected by a password")
    require_unpacked_size(member.file_size)
    with naming_damage("archive"), archive.open(member) as file:
        return file.read(member.file_size)  # with no size, it would unpack 1 GB at a time
