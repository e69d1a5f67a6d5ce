"""From bytes to text: Unicode, or else the system's code page. The user can name another."""

import codecs
import locale

from kernelviz.errors import InputError
from kernelviz.files.tables.cells import quoted

_UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


def decode(data: bytes, encoding: str | None) -> tuple[str, str | None]:
    """The text and, unless it was found to be Unicode, its encoding."""
    if encoding is not None:
        return _decode_as(data, encoding), encoding
    import chardet

    code_page = _code_page()
    found = chardet.detect(
        data,
        include_encodings=[*_UNICODE, code_page],
        no_match_encoding=code_page,
        max_bytes=len(data) + 1,  # the first accent may be on the last line
    )["encoding"]
    if found is None:
        raise InputError("it holds binary data, not a table")
    # Bytes that the code page lacks stay apart, so that two classes never become one.
    text = data.decode(found, "backslashreplace")
    return text, None if found.lower() in _UNICODE else found


def _code_page() -> str:
    system = codecs.lookup(locale.getencoding()).name
    return "cp1252" if system in ("utf-8", "ascii") else system


def _decode_as(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"line {line} is not text in the encoding {encoding}") from None
    except (LookupError, ValueError):
        raise InputError(
            f"{quoted(encoding)} is not an encoding, as utf-8, cp1251, gbk and shift_jis are"
        ) from None
