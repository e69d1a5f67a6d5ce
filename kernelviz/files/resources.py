"""Where the icons and lessons are: inside the package once installed, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
RESOURCES = next(p / "resources" for p in (_PACKAGE, _PACKAGE.parent) if (p / "resources").is_dir())
