"""The command line: open the window, or `fit` and `render` without one."""

import errno
import io
import os
import signal
import sys

from kernelviz.cli import fit, render, window
from kernelviz.errors import InputError

COMMANDS = {"fit": fit.run, "render": render.run}
CLOSED_PIPE = errno.EINVAL if sys.platform == "win32" else errno.EPIPE


def main(argv: list[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else argv
    if isinstance(sys.stdout, io.TextIOWrapper):  # its encoding may lack a column's letters
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        if words and words[0] in COMMANDS:
            COMMANDS[words[0]](words[1:])
        else:
            window.run(words)
        print(end="", flush=True)  # now, so that a closed pipe is met here and not on exit
    except InputError as error:
        print("kernelviz:", " ".join(str(error).splitlines()), file=sys.stderr)
        return 2
    except OSError as error:
        if error.errno != CLOSED_PIPE:
            raise
        # The reader has had enough, as `head` soon has.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # for the flush on exit
        return 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT  # as a shell reports it
    return 0
