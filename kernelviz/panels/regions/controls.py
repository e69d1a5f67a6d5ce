"""The `regions` panel."""

from PySide6.QtWidgets import QWidget

from kernelviz.files.tables import Choice
from kernelviz.panels.regions.figure import RegionsFigure
from kernelviz.scene import edits
from kernelviz.scene.columns import UNNAMED, Column
from kernelviz.scene.scene import Scene
from kernelviz.workbench.columns import ColumnChooser, points_text
from kernelviz.workbench.figure_panel import FigurePanel
from kernelviz.workbench.widgets import row

SAMPLES = [("none", "No samples"), ("prior", "Prior samples"), ("posterior", "Posterior samples")]


def _components(scene: Scene) -> list[tuple[int, str]]:
    return [(j, f"Component {j + 1}") for j in range(scene.method.components)]


def _named_columns(scene: Scene) -> list[Column]:
    return [column for column in scene.dataset.columns if column.name != UNNAMED]


class RegionsPanel(FigurePanel):
    figure_type = RegionsFigure

    def controls(self) -> list[QWidget]:
        self.columns = ColumnChooser()
        self.columns.chosen.connect(self._switch_columns)
        self.follow(self._show_columns)
        samples = self.option_choice("Samples", "samples", lambda scene: SAMPLES)
        curve = row(
            self.option_toggle(
                "Bumps", "Draw each term aₙ k(·, xₙ), for up to 60 of them", "bumps"
            ),
            self.option_toggle("Residuals", "Join each point to the curve", "residuals"),
            self.only_if(lambda scene: scene.method.is_bayesian, samples),
            None,
        )
        component = row(self.option_choice("Component", "component", _components), None)
        return [
            self.columns,
            self.only_if(lambda scene: scene.problem.is_regression, curve),
            self.only_if(lambda scene: scene.method.components, component),
        ]

    def _show_columns(self, scene: Scene) -> None:
        columns = _named_columns(scene)
        has_choice = len(columns) > 2 or self.document.shown.source.is_table
        self.columns.setVisible(has_choice)
        if has_choice:
            names = [column.name for column in columns]
            label = None if scene.roles.label == UNNAMED else names.index(scene.roles.label)
            choice = Choice(names.index(scene.plane.x), names.index(scene.plane.y), label)
            self.columns.display(names, [column.looks_numeric for column in columns], choice)

    def _switch_columns(self, choice: Choice) -> None:
        before = self.document.scene
        names = [column.name for column in _named_columns(before)]
        x = names[choice.x]
        y = names[choice.y]
        label = UNNAMED if choice.label is None else names[choice.label]
        self.edit("Switch columns", lambda scene: edits.switch_columns(scene, x, y, label))
        after = self.document.scene
        skipped_rows = len(after.dataset) - len(after.points)
        if skipped_rows and after.roles != before.roles:
            self.document.noted.emit(points_text(len(after.points), skipped_rows))
