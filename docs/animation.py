"""Regenerates the animation at the top of the README."""

import sys
from pathlib import Path

from kernelviz.cli import main

OUTPUT = Path(__file__).parent / "images" / "spirals.gif"
MODEL = "example:spirals --method ridge(lam=0.1) --sweep gamma=0.015:0.8 --frames 32"
LOOK = "--size 460x370 --ylim -3.4 3.4 --marker-size 0.8 --xlabel= --ylabel="
BARE = "--no-caption --no-legend --no-rings --no-grid"

if __name__ == "__main__":
    sys.exit(main(["render", *f"{MODEL} {LOOK} {BARE}".split(), "-o", str(OUTPUT)]))
