"""`kernelviz-gui`: the window for a shortcut or a double click, with no terminal to print to."""

import io
import sys
from contextlib import redirect_stderr, redirect_stdout, suppress

from kernelviz import cli
from kernelviz.app.launch import INTERRUPTED
from kernelviz.app.system import require_display
from kernelviz.errors import InputError


def main() -> int:
    """A refusal, which `kernelviz` would print, is shown in a box."""
    printed = io.StringIO()
    with redirect_stdout(printed), redirect_stderr(printed):
        try:
            status = cli.main()
        except SystemExit as ending:
            status = int(ending.code or 0)
    print(printed.getvalue(), end="", file=sys.stderr)
    if status not in (0, INTERRUPTED):
        with suppress(InputError):  # the refusal itself says that there can be no box
            _show(printed.getvalue().removeprefix("kernelviz: ").strip())
    return status


def _show(refusal: str) -> None:
    require_display()
    from kernelviz.app.dialogs import base as dialogs
    from kernelviz.drawing.theme import application

    application()
    dialogs.ask(None, refusal, "Close")
