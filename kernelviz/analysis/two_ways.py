"""k(x, y) for the two vectors, found twice: from their features, and by the kernel's formula."""

from dataclasses import dataclass

import numpy as np

from kernelviz.maths.arrays import Floats
from kernelviz.scene.scene import Scene


def _pair(scene: Scene) -> Floats:
    return np.array([scene.vectors.x, scene.vectors.y])


def kernel_value(scene: Scene) -> float:
    return float(scene.kernel.gram(_pair(scene))[0, 1])


@dataclass(frozen=True, eq=False)
class LongWay:
    names: tuple[str, ...]  # of the features
    of_x: Floats  # φ(x)
    of_y: Floats

    @classmethod
    def of(cls, scene: Scene) -> "LongWay":
        """A kernel with no φ that can be listed raises an InputError."""
        features = scene.kernel.features(_pair(scene))
        of_x, of_y = np.column_stack([*features.values()])
        return cls(tuple(features), of_x, of_y)

    @property
    def products(self) -> Floats:
        return self.of_x * self.of_y

    @property
    def total(self) -> float:
        """φ(x)·φ(y). What rounding leaves where the products cancel is taken for 0."""
        total = float(self.products.sum())
        return total if abs(total) > 1e-14 * np.abs(self.products).sum() else 0.0
