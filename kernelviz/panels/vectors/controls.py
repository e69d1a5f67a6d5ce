"""The `vectors` panel."""

import numpy as np
from PySide6.QtWidgets import QGridLayout, QWidget

from kernelviz.errors import InputError
from kernelviz.panels.vectors.analysis import is_about_kernel
from kernelviz.panels.vectors.figure import VectorsFigure
from kernelviz.scene import edits
from kernelviz.scene.scene import Scene
from kernelviz.workbench.figure_panel import FigurePanel
from kernelviz.workbench.panel import Panel
from kernelviz.workbench.widgets import Combo, NumberBox, plain_label, row

FIGURE_TITLES = {
    "angle": "Angle",
    "projection": "Projection",
    "pythagoras": "Pythagoras",
    "cauchy-schwarz": "Cauchy–Schwarz",
    "two-ways": "Kernel, two ways",
    "glow": "Kernel as a glow",
}
PRODUCTS = {"dot": "Dot product", "matrix": "Matrix xᵀAy", "kernel": "Kernel k(x, y)"}
LARGEST = 1e12
SMALLEST = 1e-12


class VectorsPanel(FigurePanel):
    figure_type = VectorsFigure

    def controls(self) -> list[QWidget]:
        snap = self.toggle(
            "Snap",
            "Tips snap to half-units, and to exact right angles",
            lambda scene: scene.vectors.snap,
            lambda scene, value: edits.set_vectors(scene, snap=value),
        )
        readout = self.toggle(
            "Numbers",
            "List the lengths, the angle and the inner product beside the arrows",
            lambda scene: not scene.vectors.quiet,
            lambda scene, value: edits.set_vectors(scene, quiet=not value),
        )
        self.only_if(lambda scene: scene.vectors.quiet, readout)  # as a lesson's step leaves it
        construction = self._field_choice("Figure", "construction", FIGURE_TITLES)
        product = self._field_choice("Inner product", "product", PRODUCTS)
        numbers = QWidget()
        grid = QGridLayout(numbers)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(4)
        for i, name in enumerate("xy"):
            grid.addWidget(plain_label(name), i, 0)
            for j in (0, 1):
                grid.addWidget(_entry(self, f"{name}{j + 1}", name, (j,)), i, 1 + j)
        self.only_if(lambda scene: not is_about_kernel(scene), product)
        matrix = self.only_if(_has_matrix, matrix_boxes(self))
        return [row(construction, product, snap, readout, None), row(numbers, "", matrix, None)]

    def _field_choice(self, name: str, field: str, entries: dict[str, str]) -> Combo:
        return self.choice(
            name,
            lambda scene: [*entries.items()],
            lambda scene: getattr(scene.vectors, field),
            lambda scene, value: edits.set_vectors(scene, **{field: value}),
        )


def _has_matrix(scene: Scene) -> bool:
    return scene.vectors.product == "matrix" and not is_about_kernel(scene)


def matrix_boxes(panel: Panel) -> QWidget:
    """The four entries of A."""
    boxes = QWidget()
    grid = QGridLayout(boxes)
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setSpacing(4)
    grid.addWidget(plain_label("A "), 0, 0, 2, 1)
    for i, j in np.ndindex(2, 2):
        grid.addWidget(_entry(panel, f"A{i + 1}{j + 1}", "matrix", (i, j)), i, 1 + j)
    grid.setColumnStretch(3, 1)
    return boxes


def _entry(panel: Panel, name: str, field: str, index: tuple[int, ...]) -> NumberBox:
    def change(scene: Scene, value: float) -> Scene:
        if value and not SMALLEST <= abs(value) <= LARGEST:
            raise InputError(f"{name} must be 0, or from {SMALLEST:g} to {LARGEST:g} in size.")
        array = np.array(getattr(scene.vectors, field))
        array[index] = value
        frozen = tuple(map(tuple, array.tolist())) if array.ndim == 2 else tuple(array.tolist())
        return edits.set_vectors(scene, **{field: frozen})

    return panel.number(name, lambda scene: np.array(getattr(scene.vectors, field))[index], change)
