"""Several models side by side."""

import numpy as np

from tests.seen import checks
from tests.seen.page import Plot, darkness, readings
from tests.seen.scenes import THREE, WAVE
from tests.seen.svg import Box
from tests.seen.truth import fitted

PINNED = (("linear", "ridge(lam=0.5)"), ("poly(degree=2, c=1)", "svm(C=2)"))
SCENE = THREE.but(pinned=PINNED).showing(disagreement=[0, 2])
SHOWN = [*(SCENE.but(kernel=kernel, method=method) for kernel, method in PINNED), SCENE]


def plot_in(page, frame):
    """There are no ticks: the view is in the middle, as large as fits, in the kernel's units."""
    view = np.reshape(SCENE.view, (2, 2))
    sizes = np.ptp(view, axis=1) / SCENE.spread
    unit = min((frame.width - 1) / sizes[0], (frame.height - 1) / sizes[1])
    scales = unit / np.array(SCENE.spread) * (1, -1)
    ticks = [
        np.column_stack([centre + scale * (ends - ends.mean()), ends])
        for centre, scale, ends in zip(frame.centre, scales, view, strict=True)
    ]
    return Plot(page, frame, *ticks)


def test_each_model_has_its_own_picture_and_figures(render):
    page = render(SCENE, "compare")
    for number, (scene, frame) in enumerate(zip(SHOWN, page.frames, strict=True), 1):
        plot, model = plot_in(page, frame), fitted(scene)
        checks.assert_regions(plot, plot.images[0], model)
        checks.assert_points(plot, scene, model)
        above = Box(frame.left, frame.top - 62, frame.right, frame.top)
        method, kernel, errors = (text.words for text in page.texts_in(above))
        assert method.split() == [str(number), scene.method]
        assert kernel == scene.kernel
        assert readings(errors) == [100 * model.errors[0] / 27, 100 * model.errors[1] / 9]
    assert "height against girth" in page.words


def test_the_hatching_covers_where_the_chosen_two_disagree(render):
    page = render(SCENE, "compare")
    first, second, third = (plot_in(page, frame) for frame in page.frames)
    one, other = fitted(SHOWN[0]), fitted(SHOWN[2])

    def disagree(xy):
        return one.predict(xy) != other.predict(xy)

    for plot in (first, third):
        pixels, differs = checks.clear_of_boundary(plot, disagree, plot.lattice())
        _, hatching = plot.images
        np.testing.assert_array_equal(darkness(hatching.at(pixels)) > 3, differs)
    assert len(second.images) == 1
    everywhere = first.images[0].cell_centres(250, 250).reshape(-1, 2)
    share = disagree(first.values(everywhere)).mean()
    assert page.says("1 and 3 disagree, on #%", slack=0.3) == [100 * share]


def test_with_nothing_pinned_three_kernels_are_compared(render):
    page = render(THREE, "compare")
    kernels = ["linear", "poly(degree=2, c=1)", THREE.kernel]
    for kernel, frame in zip(kernels, page.frames, strict=True):
        plot = plot_in(page, frame)
        checks.assert_regions(plot, plot.images[0], fitted(THREE.but(kernel=kernel)))


def test_regressions_are_compared_by_their_rmse(render):
    scene = WAVE.but(pinned=(("linear", "ridge_regression(lam=0.5)"),))
    page = render(scene, "compare")
    shown = [readings(text.words) for text in page.texts if "RMSE" in text.words]
    pinned = scene.but(kernel="linear", method="ridge_regression(lam=0.5)")
    assert shown == [fitted(pinned).errors, fitted(scene).errors]
    assert "disagree" not in page.words
