"""Colour, readouts, counts and exports share one rule where classes are level."""

from tests.seen.page import darkness, tint_of
from tests.seen.scenes import COLOURS, NAMES, Scene
from tests.seen.screen import exported, readout
from tests.seen.truth import fitted

# The two classes have the same centroid, so they tie everywhere.
LEVEL = Scene.of(
    [(-1, 0), (1, 0), (0, -2), (0, 2), (2, 1)], [0, 0, 2, 2, 2], held_out=[4], kernel="linear"
)
# At the probe each class wins one of its two duels.
CYCLE = Scene.of(
    [(5, 0), (2, 2), (5, 1), (3, 1)],
    [0, 0, 2, 3],
    kernel="linear",
    method="svm(C=100)",
    probe=(5, -3),
    view=(0, 8, -5, 3),
)


def test_a_true_tie_is_blank_and_counts_as_an_error(render):
    page = render(LEVEL)
    assert darkness(page.plot.images[0].colours).max() == 0
    assert page.says("training errors # of #") == [4, 4]
    assert ": a tie" in render(LEVEL, "explain").words
    assert render(LEVEL, "model").text("tie")


def test_a_true_tie_in_the_window(show):
    app = show(LEVEL)
    readout(app, (1, 1), "no class")
    assert exported(app, "Export points and predictions")["predicted"] == ["tie"] * 5


def test_level_votes_go_to_the_larger_sum_of_scores(render, show):
    (winner,) = fitted(CYCLE).predict(CYCLE.probe)
    plot, explain = render(CYCLE).plot, render(CYCLE, "explain")
    assert tint_of(plot.images[0].at(plot.pixels(CYCLE.probe)), COLOURS) == winner
    assert f"class {NAMES[winner]}" in explain.words
    assert [explain.row(name) for name in ("ash", "cedar", "elm")] == [[1], [1], [1]]
    readout(show(CYCLE), CYCLE.probe, NAMES[winner])
