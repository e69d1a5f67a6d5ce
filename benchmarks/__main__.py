import sys

from benchmarks import goals, wide

SUITES = {"goals": goals.main, "wide": wide.main}

if __name__ == "__main__":
    suite, *sections = sys.argv[1:] or ["goals"]
    sys.exit(SUITES[suite](*sections))
