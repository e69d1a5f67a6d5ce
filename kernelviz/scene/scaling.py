"""The scale at which the kernel sees each column."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from kernelviz.maths.arrays import Floats

# A kernel's default parameters suit columns within these bounds, so `auto` leaves them unscaled.
USUAL_SPREADS = (0.1, 10)
USUAL_SPREAD_RATIO = 3
USUAL_CENTRE = 10


@dataclass(frozen=True)
class Scale:
    centre: float = 0.0
    spread: float = 1.0

    def forward(self, values: Floats) -> Floats:
        """From the file's units to the kernel's."""
        return (values - self.centre) / self.spread

    def back(self, values: Floats) -> Floats:
        return values * self.spread + self.centre


UNSCALED = Scale()


@dataclass(frozen=True)
class Scaling:
    """It is fixed when chosen, and edits to the points leave it."""

    standard: bool = False
    automatic: bool = False  # nobody chose it, so other columns may still be standardised
    columns: dict[str, Scale] = field(default_factory=dict, hash=False)  # others are unscaled

    @classmethod
    def choose(cls, names: Sequence[str], rows: Floats, rule: str) -> "Scaling":
        """`rule` is none, standard, or auto: standard but for two unit-sized columns."""
        automatic = rule == "auto"
        if rule == "none" or len(rows) == 0:
            return cls(rule == "standard", automatic)
        centres = rows.mean(axis=0)
        # Rounding can give a constant column a tiny spread.
        spreads = np.where(np.ptp(rows, axis=0) > 0, rows.std(axis=0), 0)
        if automatic and len(names) <= 2 and _is_unit_sized(centres, spreads):
            return cls(False, automatic)
        scales = map(Scale, centres.tolist(), np.where(spreads > 0, spreads, 1).tolist())
        return cls(True, automatic, dict(zip(names, scales, strict=True)))

    @property
    def name(self) -> str:
        return "standard" if self.standard else "none"

    def of(self, column: str) -> Scale:
        return self.columns.get(column, UNSCALED)

    def apply(self, names: Sequence[str], rows: Floats) -> Floats:
        scales = [self.of(name) for name in names]
        return (rows - [scale.centre for scale in scales]) / [scale.spread for scale in scales]

    def restore(self, names: Sequence[str], X: Floats) -> Floats:
        """From the kernel's units back to the file's."""
        scales = [self.of(name) for name in names]
        return X * [scale.spread for scale in scales] + [scale.centre for scale in scales]


def _is_unit_sized(centres: Floats, spreads: Floats) -> bool:
    least, most = USUAL_SPREADS
    return bool(
        least <= spreads.min()
        and spreads.max() <= min(most, USUAL_SPREAD_RATIO * spreads.min())
        and np.abs(centres).max() <= USUAL_CENTRE
    )
