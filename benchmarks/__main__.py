import sys
from importlib import import_module

if __name__ == "__main__":
    suite, *sections = sys.argv[1:] or ["goals"]
    sys.exit(import_module(f"benchmarks.{suite}").main(*sections))
