"""The process in which a slow LIBSVM fit runs."""

import os
import pickle
import sys
import threading
from pathlib import Path

from kernelviz.errors import InputError
from kernelviz.maths.methods.libsvm import Solution, run


def _end_with_parent() -> None:
    os.read(0, 1)  # returns when the parent's end of the pipe closes, however it ended
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_end_with_parent, daemon=True).start()
    exchange = Path(sys.argv[1])
    outcome: Solution | InputError
    try:
        outcome = run(*pickle.loads(exchange.read_bytes()))
    except InputError as error:
        outcome = error
    exchange.write_bytes(pickle.dumps(outcome))
