"""What Qt needs of a Linux system. Without it Qt aborts, with a hint that misleads."""

import ctypes
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

from kernelviz.errors import InputError

NO_DISPLAY = (
    "There is no display to open the window on. Run this from a desktop (or with ssh -X), "
    "or use `kernelviz render` and `kernelviz fit`, which need none."
)
LIBRARY = re.compile(r"(lib[\w.+-]+?)\.so\.(\d+)(?=: )")  # as the loader names one that it lacks


def require_qt() -> None:
    """Enough to draw a figure into a file."""
    with _naming_a_missing_library():
        import_module("PySide6.QtWidgets")


def require_display() -> None:
    """Enough to open a window."""
    require_qt()
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    if (
        sys.platform != "linux"
        or platform not in ("", "xcb")
        or (not platform and os.environ.get("WAYLAND_DISPLAY"))
    ):
        return
    if not os.environ.get("DISPLAY"):
        raise InputError(NO_DISPLAY)
    from PySide6.QtCore import QLibraryInfo

    plugins = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath))
    with _naming_a_missing_library():
        xcb = ctypes.CDLL(str(plugins / "platforms" / "libqxcb.so"))  # with libxcb's own functions
    xcb.xcb_connect.restype = ctypes.c_void_p
    # Left open: an X server whose last client leaves starts afresh, and may turn Qt away.
    if xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(None, None))):
        raise InputError(NO_DISPLAY)


@contextmanager
def _naming_a_missing_library() -> Iterator[None]:
    try:
        yield
    except (ImportError, OSError) as error:
        if not (missing := LIBRARY.match(str(error))):
            raise InputError(f"Qt cannot be loaded: {error}") from None
        raise InputError(
            f"Qt needs the system library {missing[0]}, which is missing. On Debian and Ubuntu, "
            f"install {debian_package(*missing.groups())}; the README has one command for them all."
        ) from None


def debian_package(library: str, version: str) -> str:
    """By Debian's rule for naming them. GLib's several libraries come in one."""
    if library.endswith("-2.0"):
        return "libglib2.0-0"
    return library.lower() + ("-" if library[-1].isdigit() else "") + version
