"""`python -m benchmarks [WORD ...]` runs goals by name, and `wide [SECTION ...]` the survey."""

import sys
from importlib import import_module

if __name__ == "__main__":
    words = sys.argv[1:]
    suite = words.pop(0) if words[:1] == ["wide"] else "goals"
    sys.exit(import_module(f"benchmarks.{suite}").main(*words))
