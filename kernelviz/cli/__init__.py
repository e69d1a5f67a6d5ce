"""The command line: open the window, or `fit` and `render` without one."""

import io
import signal
import sys

from kernelviz.cli import fit, render, window
from kernelviz.errors import InputError

COMMANDS = {"fit": fit.run, "render": render.run}


def main(argv: list[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else argv
    if isinstance(sys.stdout, io.TextIOWrapper):  # its encoding may lack a column's letters
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        if words and words[0] in COMMANDS:
            COMMANDS[words[0]](words[1:])
        else:
            window.run(words)
    except InputError as error:
        print("kernelviz:", " ".join(str(error).splitlines()), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 128 + signal.SIGINT  # as a shell reports it
    return 0
