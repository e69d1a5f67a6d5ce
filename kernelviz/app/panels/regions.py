"""The `regions` panel."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from kernelviz.analysis.request import Notice
from kernelviz.app.columns import ColumnChooser, skipped_text
from kernelviz.app.jobs import Chore
from kernelviz.app.panel import FigurePanel
from kernelviz.app.widgets import row
from kernelviz.files.sources import Source, from_table
from kernelviz.files.tables import Choice
from kernelviz.maths.methods import PCA, GaussianProcess
from kernelviz.maths.methods.pca import COMPONENTS
from kernelviz.plots.figures.regions import RegionsFigure
from kernelviz.scene import edits
from kernelviz.scene.scene import Scene

SAMPLES = [("none", "No samples"), ("prior", "Prior samples"), ("posterior", "Posterior samples")]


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
            self.only_if(lambda scene: isinstance(scene.method, GaussianProcess), samples),
            None,
        )
        components = [(j, f"Component {j + 1}") for j in range(COMPONENTS)]
        component = row(
            self.option_choice("Component", "component", lambda scene: components), None
        )
        return [
            self.columns,
            self.only_if(lambda scene: scene.problem.is_regression, curve),
            self.only_if(lambda scene: isinstance(scene.method, PCA), component),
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
                held_out = float(start.points.held_out.mean()) if len(start.points) else 0
                scene = edits.hold_out(source.scene, held_out) if held_out else source.scene
                work.source = replace(work.source, skipped_rows=source.skipped_rows)
                self.edit("Switch columns", lambda now: replace(scene, vectors=now.vectors))
                if source.skipped_rows:
                    self.document.noted.emit(skipped_text(source))

        sample = work.source.is_sample
        self.jobs.run(
            "columns", Chore(lambda: from_table(table, choice, start, "auto", sample)), arrived
        )
