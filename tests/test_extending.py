"""A kernel and three methods, each defined here in one place, work all through the product."""

import json
from dataclasses import dataclass
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QSlider

import kernelviz as kv
from kernelviz.cli import main
from kernelviz.maths.kernels import KERNELS, Kernel, squared_distances
from kernelviz.maths.methods import METHODS, Group, Method, encode
from kernelviz.maths.models import KernelClassifier, Regressor, Statistic
from kernelviz.maths.numerics.expansion import Expansion
from kernelviz.maths.numerics.wide import Wide
from kernelviz.maths.parameters import Parameter, parameter
from kernelviz.scene.examples import example


@dataclass(frozen=True)
class Cauchy(Kernel):
    name = "cauchy"
    title = "Cauchy"
    formula = r"1/(1 + \|x-y\|^2/$width)"

    width: float = parameter(1, Parameter("w", "A larger w reaches further.", (0.1, 10)))

    def values(self, X, Y):
        return Wide(1 / (1 + squared_distances(X, Y) / self.width))


@dataclass(frozen=True)
class Parzen(Method):
    name = "parzen"
    title = "Parzen windows"
    task = "classification"
    formula = r"\mathrm{argmax}_k\ \sum_{n \in k} k(x, x_n) / N_k^p"

    power: float = parameter(1, Parameter("p", "A larger p favours small classes.", (0.1, 10)))

    def solve(self, kernel, X, y):
        classes, members = encode(y)
        weights = np.eye(len(classes))[members] / np.bincount(members) ** self.power
        return KernelClassifier(expansion=Expansion.of(kernel, X, weights), classes=classes)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class SeedModel(KernelClassifier):
    def statistics(self):
        largest = int(np.bincount(self.predict(self.points)).max())
        return [Statistic("largest", "Largest cluster", largest, f"largest cluster {largest}")]


@dataclass(frozen=True)
class Seeds(Method):
    """Each place joins the most similar of three points: the first, the middle and the last."""

    name = "seeds"
    title = "Three seeds"
    task = "unsupervised"
    formula = r"\mathrm{argmax}_j\ k(x, s_j)"
    groups = tuple(Group(f"cluster {number}") for number in (1, 2, 3))

    def solve(self, kernel, X, y):
        weights = np.eye(len(X))[:, [0, len(X) // 2, -1]]
        return SeedModel(expansion=Expansion.of(kernel, X, weights), classes=np.arange(3))


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class AverageModel(Regressor):
    targets: np.ndarray

    def scores(self, P):
        k = self.kernel.gram(self.as_inputs(P), self.points)
        return (k @ self.targets / k.sum(axis=1))[:, None]


@dataclass(frozen=True)
class Average(Method):
    """A model that only predicts."""

    name = "average"
    title = "Weighted average"
    task = "regression"
    formula = r"\sum_n t_n k(x, x_n) / \sum_n k(x, x_n)"
    has_expansion = False

    def solve(self, kernel, X, y):
        return AverageModel(kernel=kernel, points=X, targets=y)


@pytest.fixture(autouse=True)
def registered(qapp):
    added = [(KERNELS, Cauchy), (METHODS, Parzen), (METHODS, Seeds), (METHODS, Average)]
    for registry, kind in added:
        registry.register(kind)
    yield
    for registry, kind in added:
        registry.remove(kind.name)


BLOBS = example("several-blobs").scene().points
SINE = example("noisy-sine").scene().points.xy


def cauchy(P, X, width=1):
    return 1 / (1 + ((np.asarray(P)[:, None] - X) ** 2).sum(axis=2) / width)


def parzen(P, X=BLOBS.xy, y=BLOBS.labels, width=1):
    K = cauchy(P, X, width)
    return np.column_stack([K[:, y == label].mean(axis=1) for label in range(5)])


def nearest_seed(P):
    return cauchy(P, BLOBS.xy[[0, 62, 124]]).argmax(axis=1)


def words(tmp_path, source, method, panel="regions"):
    path = tmp_path / "figure.svg"
    arguments = [source, "--kernel", "cauchy", "--method", method, "--panel", panel]
    assert main(["render", *arguments, "-o", str(path)]) == 0
    return [text.text for text in ElementTree.parse(path).iterfind(".//{*}text")]


def test_text_forms():
    expected = cauchy(BLOBS.xy, BLOBS.xy, 2)
    assert kv.gram("cauchy(width=2)", BLOBS.xy) == pytest.approx(expected)
    assert kv.gram("2*cauchy(2) + 1", BLOBS.xy) == pytest.approx(2 * expected + 1)
    assert kv.gram("sqrt(cauchy(2))", BLOBS.xy) == pytest.approx(np.sqrt(expected))
    model = kv.fit(BLOBS.xy, BLOBS.labels, "cauchy", "parzen(power=1)")
    assert model.scores(BLOBS.xy) == pytest.approx(parzen(BLOBS.xy))
    with pytest.raises(kv.InputError, match="did you mean cauchy"):
        kv.gram("couchy", BLOBS.xy)
    with pytest.raises(kv.InputError, match="taken"):
        KERNELS.register(Cauchy)


def test_the_model_panel_the_canvas_and_a_saved_scene(open_app, tmp_path):
    app = open_app("example:several-blobs")
    app.choose("model", "Kernel", "Cauchy")
    app.choose("model", "Method", "Parzen windows")
    app.control("model", QSlider, "cauchy width").setValue(0)
    app.type("model", "parzen power", 1)
    assert str(app.scene.setting) == "parzen(power=1) · cauchy(width=0.1)"
    places = np.array([(3.3, 0.4), (0.6, 3.4), (-3.4, 0.6), (-1.3, -3.4), (2.4, -3.3)])
    expected = parzen(places, width=0.1).argmax(axis=1)
    assert [app.class_shown_at(xy) for xy in places] == expected.tolist()
    app.path_to_choose = tmp_path / "mine.kviz"
    app.menu("Save")
    assert open_app(app.path_to_choose).scene.setting == app.scene.setting


def test_explain(tmp_path):
    shown = words(tmp_path, "example:several-blobs", "parzen", "explain")
    scores = parzen([(0, 0)])[0]
    assert f"At x = (0.00, 0.00): class {'ABCDE'[scores.argmax()]}" in shown
    assert f"{scores.max():.4f}" in shown


def test_tuning(tmp_path):
    shown = words(tmp_path, "example:several-blobs", "parzen", "tuning")
    assert {"5-fold error", "w (cauchy)", "p (parzen)"} <= set(shown)
    (best,) = (text for text in shown if text.startswith("Best: "))
    assert float(best.split()[1].rstrip("%")) < 5  # the blobs hardly overlap


def test_groups_have_their_names_colours_and_statistics(open_app, capsys, tmp_path):
    largest = np.bincount(nearest_seed(BLOBS.xy)).max()
    shown = words(tmp_path, "example:several-blobs", "seeds")
    assert {"cluster 1", "cluster 2", "cluster 3"} <= set(shown)
    assert f"largest cluster {largest}" in " ".join(shown)
    assert "Largest cluster" in words(tmp_path, "example:several-blobs", "seeds", "model")
    verdict = f"At x = (0.00, 0.00): cluster {nearest_seed([(0, 0)])[0] + 1}"
    assert verdict in words(tmp_path, "example:several-blobs", "seeds", "explain")
    assert main(["fit", "example:several-blobs", "--kernel", "cauchy", "--method", "seeds"]) == 0
    assert json.loads(capsys.readouterr().out)["largest"] == largest

    app = open_app("example:several-blobs", kernel="cauchy", method="seeds")
    places = np.array([(3.6, 2.4), (-3.6, 1.6), (1.6, -3.6)])
    assert nearest_seed(places).tolist() == [0, 1, 2]
    image = app.figure().grab().toImage()
    hues = [QColor(image.pixelColor(*app.at(xy).astype(int))).hue() for xy in places]
    assert min(hues) >= 0 and np.diff(np.sort(hues)).min() > 10  # none blank, no two alike
    app.path_to_choose = tmp_path / "points.csv"
    app.menu("Export points and predictions")
    rows = [line.split(",") for line in app.path_to_choose.read_text("utf-8-sig").splitlines()]
    written = [row[rows[0].index("predicted")] for row in rows[1:]]
    assert written == [f"cluster {j + 1}" for j in nearest_seed(BLOBS.xy)]


def test_a_model_that_only_predicts(tmp_path, capsys):
    K = cauchy(SINE[:, :1], SINE[:, :1])
    rmse = np.sqrt(np.mean((K @ SINE[:, 1] / K.sum(axis=1) - SINE[:, 1]) ** 2))
    assert f"RMSE {rmse:.3g}" in " ".join(words(tmp_path, "example:noisy-sine", "average"))
    assert "5-fold error" in words(tmp_path, "example:noisy-sine", "average", "tuning")
    for panel in ("explain", "dual", "features"):
        arguments = ["example:noisy-sine", "--method", "average", "--panel", panel]
        assert main(["render", *arguments, "-o", str(tmp_path / "f.png")]) == 2
        assert "not a weighted sum" in capsys.readouterr().err


class Compass:
    """No method and no kernel: a plain object that only predicts, with words for labels."""

    def predict(self, rows):
        return np.where(rows[:, 0] > np.abs(rows[:, 1]), "east", "elsewhere")


def test_a_fitted_object_with_nothing_but_predict(open_app):
    labels = np.where(BLOBS.xy[:, 0] > 0, "east", "elsewhere")
    scene = kv.load(BLOBS.xy, labels, model=Compass())
    assert scene.figures()["train_errors"] == (Compass().predict(BLOBS.xy) != labels).sum() > 0
    app = open_app(scene.source)
    places = [(3.3, 0.4), (0.6, 3.4), (-3.4, 0.6), (3.3, -3.1), (3.1, -3.3)]
    assert [app.class_shown_at(xy) for xy in places] == [0, 1, 1, 0, 1]
    assert "Compass only predicts" in app.figure("explain").feed.notice
