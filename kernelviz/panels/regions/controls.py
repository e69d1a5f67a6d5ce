"""The `regions` panel."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from kernelviz.analysis.request import Notice
from kernelviz.files.sources import Source, from_table
from kernelviz.files.tables import Choice
from kernelviz.panels.regions.figure import RegionsFigure
from kernelviz.scene import edits
from kernelviz.scene.scene import Scene
from kernelviz.workbench.columns import ColumnChooser, skipped_text
from kernelviz.workbench.panel import FigurePanel
from kernelviz.workbench.scheduler import FileCall, Task
from kernelviz.workbench.widgets import row

SAMPLES = [("none", "No samples"), ("prior", "Prior samples"), ("posterior", "Posterior samples")]


def _components(scene: Scene) -> list[tuple[int, str]]:
    return [(j, f"Component {j + 1}") for j in range(scene.method.components)]


class RegionsPanel(FigurePanel):
    figure_type = RegionsFigure

    def controls(self) -> list[QWidget]:
        self._switching = Task(self.scheduler)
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
        """Offered for as long as the scene's columns are the open table's."""
        table = self.document.shown.source.table
        known = {column.name: index for index, column in enumerate(table.columns)} if table else {}
        x, y, label = (known.get(name) for name in scene.columns)
        self.columns.setVisible(x is not None and y is not None)
        if table and x is not None and y is not None:
            self.columns.display(table, Choice(x, y, label))

    def _switch_columns(self, choice: Choice) -> None:
        work, start = self.document.shown, self.document.scene
        if (table := work.source.table) is None:
            return

        def arrived(source: Source | Notice) -> None:
            if isinstance(source, Notice):
                self.document.refused.emit(source.text)
                self.sync()
            elif work is self.document.shown:
                self._adopt_columns(source)

        sample = work.source.is_sample
        self._switching.restart(
            FileCall(lambda: from_table(table, choice, start, "auto", sample)), arrived
        )

    def _adopt_columns(self, source: Source) -> None:
        """The class names and colours stay if the label does. Edits to single points cannot."""
        work, now, scene = self.document.shown, self.document.scene, source.scene
        read = work.source.scene
        work.source = replace(source, title=work.source.title, path=work.source.path)
        if read.columns[2] == now.columns[2] == scene.columns[2]:
            styled = {was.name: c for was, c in zip(read.classes, now.classes, strict=False)}
            classes = tuple(styled.get(category.name, category) for category in scene.classes)
            if len({category.name for category in classes}) == len(classes):
                scene = replace(scene, classes=classes)
        if now.points.held_out.any():
            scene = edits.hold_out(scene, float(now.points.held_out.mean()))
        self.edit("Switch columns", lambda _: replace(scene, vectors=now.vectors))
        is_edited = (
            now.points.xy is not read.points.xy or now.points.labels is not read.points.labels
        )
        if is_edited and now.columns == read.columns:
            self.document.noted.emit("The points were read afresh. Undo brings your edits back.")
        elif source.skipped_rows:
            self.document.noted.emit(skipped_text(source))
