"""The scene as Python's users hold it."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Unpack

from numpy.typing import ArrayLike, NDArray

from kernelviz.analysis.faithfulness import with_plane_found
from kernelviz.analysis.fitting import Fit, FitCache
from kernelviz.api.data import Data, answers_at, as_table
from kernelviz.api.keywords import in_keywords
from kernelviz.api.rendering import RenderOptions, render
from kernelviz.api.threads import suitable_threads
from kernelviz.errors import InputError
from kernelviz.files import predictions
from kernelviz.files.scene_file import save_scene
from kernelviz.files.sources import Source
from kernelviz.files.statistics import Figures, statistics
from kernelviz.files.suffixes import SCENE_SUFFIX
from kernelviz.files.tables import Table
from kernelviz.maths.arrays import Floats
from kernelviz.maths.notation import counted
from kernelviz.maths.progress import announce
from kernelviz.scene import edits, row_edits
from kernelviz.scene.limits import require_in_range
from kernelviz.scene.scene import Scene

if TYPE_CHECKING:
    from sklearn.pipeline import Pipeline


class LoadedScene:
    """Data, a model of it and a view of both. `kv.load` and `kv.show` make one.

    Rows go in and come out in the file's units. The model is fitted when it is first needed, and
    whatever changes the scene returns a new one.
    """

    def __init__(self, source: Source) -> None:
        self._fits = FitCache()
        self.follow(source)

    def follow(self, source: Source) -> None:
        """For a window that stays open beside a notebook, which reports each change."""
        self.source = source
        self._fitted: Fit | None = None
        self._shown: Source | None = None

    @property
    def inputs(self) -> list[str]:
        """The names of the columns that the model sees, in order."""
        scene = self.source.scene
        return [scene.dataset[name].title for name in scene.problem.inputs]

    @property
    def kernel(self) -> str:
        return str(self.source.scene.kernel)

    @property
    def method(self) -> str:
        return str(self.source.scene.method)

    @property
    def X(self) -> Floats:
        """The rows that the model is fitted to: none that has a gap or is held out."""
        problem = self.source.scene.problem
        return problem.rows[problem.training]

    @property
    def y(self) -> NDArray[Any]:
        """The labels or targets of `X`."""
        problem = self.source.scene.problem
        if problem.is_regression:
            return problem.targets[problem.training]
        return predictions.class_labels(self.source).take(problem.records.labels[problem.training])

    @property
    def classes(self) -> NDArray[Any]:
        """The labels that can be predicted, in the order of `predict_proba`'s columns."""
        return predictions.model_labels(self.source, self._fit())

    def predict(self, P: Data) -> NDArray[Any]:
        """The label or target at each row of P. At a true tie, the first of the tied labels.

        The columns of a DataFrame or a file go by name, and those of an array in order. A row with
        a gap gets NaN, or None for a label.
        """
        return answers_at(P, self.source, partial(predictions.predict, self.source, self._fit()))

    def predict_proba(self, P: Data) -> Floats:
        """The probability of each of `classes` at each row of P."""
        return answers_at(P, self.source, partial(predictions.probabilities, self._fit()))

    def std(self, P: Data) -> Floats:
        """A Gaussian process's standard deviation of f, without the noise, at each row of P."""
        std = partial(predictions.standard_deviations, self._fit())
        return answers_at(P, self.source, lambda rows, _: std(rows))

    def on_plane(self, P: Data) -> Floats:
        """The shadows of these rows: the nearest places that the canvas shows, as rows."""
        return answers_at(P, self.source, lambda rows, _: self._shadows(rows))

    def _shadows(self, rows: Floats) -> Floats:
        problem = self._with_plane_found().scene.problem
        frame = problem.frame
        if frame.axes is None:
            return frame.rows_at(frame.subspace.shadows(problem.scaled(rows)))
        return frame.rows_at(rows[:, [problem.inputs.index(name) for name in frame.shown_inputs]])

    def figures(self, test: Data | Table | None = None) -> Figures:
        """What `kernelviz fit` prints. `test` is a table of other rows, with their labels."""
        if test is not None and self.source.scene.method.held_columns:
            raise InputError("This model reads columns besides the inputs: test it with predict.")
        table = None if test is None else as_table(test, self.source)
        self._fit()
        source = self._with_plane_found()
        with suitable_threads(source.scene):
            announce("Counting the errors")
            return statistics(source, self._fits, table)

    def tune(self) -> "LoadedScene":
        """With the best parameters. Held-out rows play no part in finding them.

        They have the greatest likelihood for a Gaussian process, and otherwise the least
        cross-validation error.
        """
        from kernelviz.analysis.tuning import best_setting

        scene = self.source.scene
        if not scene.method.has_kernel:
            raise InputError(f"Your {scene.method} is fitted already, so it cannot be tuned here.")
        announce("Tuning")
        with suitable_threads(scene):
            return self._with(edits.use(scene, best_setting(scene)))

    def hold_out(self, rows: float | ArrayLike) -> "LoadedScene":
        """With a seeded share of each class, or the rows of these numbers from 1, kept for testing.

        The scale is taken afresh from the rest.
        """
        return self._with(row_edits.holding_out(self.source.scene, rows))

    def edit(
        self,
        changed: Mapping[int, row_edits.Row] | None = None,
        added: Sequence[row_edits.Row] = (),
        deleted: ArrayLike = (),
    ) -> "LoadedScene":
        """With other points, at the same scale.

        A row is the inputs and then the label or target. It goes by its number from 1.
        """
        return self._with(row_edits.edited(self.source.scene, changed or {}, list(added), deleted))

    def with_classes(self, names: Sequence[str]) -> "LoadedScene":
        """With these names for the classes, in their present order."""
        return self._with(row_edits.with_class_names(self.source.scene, names))

    def with_scale(self, scales: Mapping[str, tuple[float, float]]) -> "LoadedScene":
        """With this centre and spread for each column, in place of its mean and deviation."""
        return self._with(row_edits.with_scale(self.source.scene, scales))

    def to_sklearn(self) -> "Pipeline":
        """An unfitted pipeline that, fitted to `X` and `y`, predicts what this scene does."""
        from kernelviz.pipelines import to_sklearn

        return to_sklearn(self.source.scene)

    def render(self, path: str | os.PathLike[str], **options: Unpack[RenderOptions]) -> None:
        """Write a figure, as `kernelviz render` does. It needs no display."""
        from kernelviz.app.guest import drawing_as_guest

        if unknown := sorted(options.keys() - RenderOptions.__annotations__.keys()):
            known = ", ".join(RenderOptions.__annotations__)
            raise InputError(f"render has no option {unknown[0]!r}; it has {known}.")
        with drawing_as_guest():
            render(self._shown or self.source, Path(path).expanduser(), options)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a .kviz file, which the window, the command line and `kv.load` open."""
        target = Path(path).expanduser()
        if target.suffix.lower() != SCENE_SUFFIX:  # it would not open, and might replace the data
            raise InputError(
                f"The name of a scene file ends in {SCENE_SUFFIX}, unlike {target.name}."
            )
        save_scene(self.source.scene, target)

    def _repr_png_(self) -> bytes | None:
        """What a notebook shows. With no picture to draw, it shows the text of `repr`."""
        with TemporaryDirectory() as folder:
            path = Path(folder) / "scene.png"
            try:
                self.render(path)
            except InputError:
                return None
            return path.read_bytes()

    def __repr__(self) -> str:
        scene = self.source.scene
        size = f"{counted(len(scene.records), 'point')} of {counted(len(self.inputs), 'input')}"
        model = scene.setting if scene.method.has_kernel else scene.method
        remarks = map(in_keywords, self.source.remarks)
        return " ".join([f"<Scene: {size}, {model}.", *remarks]) + ">"

    def __reduce__(self) -> tuple[object, ...]:
        """Without the fit and the scene's other caches."""
        return LoadedScene, (replace(self.source, scene=replace(self.source.scene)),)

    def _with(self, scene: Scene) -> "LoadedScene":
        require_in_range(scene)
        return LoadedScene(replace(self.source, scene=scene, lesson=None))

    def _fit(self) -> Fit:
        if self._fitted is None:
            scene = self.source.scene
            announce(f"Fitting {counted(len(scene.problem.training), 'point')}")
            with suitable_threads(scene):
                self._fitted = self._fits.fit(scene.problem)
        return self._fitted

    def _with_plane_found(self) -> Source:
        if self._shown is None:
            scene = self.source.scene
            announce("Finding the most faithful plane")
            with suitable_threads(scene):
                self._shown = replace(self.source, scene=with_plane_found(scene, self._fits))
        return self._shown
