"""Free letters, random features and the grid of components, in a real window."""

import numpy as np
from PySide6.QtWidgets import QLineEdit, QSlider

from kernelviz.files.scene_file import load_scene


def test_a_letter_has_a_slider_outlives_an_edit_and_is_saved(app, tmp_path):
    app.type("model", "Kernel text", "exp(-g*norm(x-y)^2)")
    slider = app.control("model", QSlider, "formula g")
    slider.setValue(slider.maximum() * 3 // 4)
    app.settle()
    box = app.control("model", QLineEdit, "Kernel text")
    assert box.text() == "exp(-g*norm(x-y)^2) where g=10"
    app.type("model", "Kernel text", "exp(-norm(x-y)) where g=10")
    assert app.scene.kernel.letters == {}
    app.type("model", "Kernel text", "a*linear + exp(-g*norm(x-y))")
    assert app.scene.kernel.letters == {"a": 1, "g": 10}
    app.save_as(tmp_path / "letters.kviz")
    assert load_scene(tmp_path / "letters.kviz").kernel == app.scene.kernel


def test_the_slider_of_random_features_needs_no_new_result(app):
    slider = app.control("dual", QSlider, "Random features")
    app.settle()
    result = app.figure("dual").feed.value
    slider.setValue(8)
    app.settle()
    assert app.scene.options.fourier_features == 256
    assert app.figure("dual").feed.value is result
    app.type("model", "Kernel text", "linear")
    assert not slider.isVisibleTo(app.panel("dual"))


def test_a_point_can_be_dragged_in_any_tile(app):
    app.choose("model", "Method", "Kernel PCA")
    figure = app.figure()
    before = figure.grid.feed.value.model.eigenvalues
    tile = figure.canvases[4].plot
    start = app.scene.points.xy[-1]
    app.stroke([tile.pixels(start + step) for step in (0, 0.5, 1)])
    app.settle()
    assert np.allclose(app.scene.points.xy[-1], start + 1, atol=2 * tile.unit[0])
    assert not np.allclose(figure.grid.feed.value.model.eigenvalues, before)
    assert figure.canvases[4].readout(start).startswith("component 5: ")
    app.choose("regions", "Component", "Component 2")
    assert [canvas.plot.is_shown for canvas in figure.canvases] == [True] + [False] * 5
    assert figure.canvas.readout(start).startswith("component 2: ")
