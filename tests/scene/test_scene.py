from dataclasses import replace

import numpy as np
import pytest

from kernelviz.errors import InputError
from kernelviz.scene import edits, history
from kernelviz.scene.examples import EXAMPLES, example
from kernelviz.scene.history import History
from kernelviz.scene.scaling import Scaling

START = example("two-blobs").scene()
UNIT = np.array([[-1.0, -1], [1, 1]])


@pytest.mark.parametrize(
    ("xy", "name"),
    [
        (UNIT, "none"),
        (UNIT * (1, 2.9) + 9, "none"),
        (UNIT * (1, 3.1), "standard"),
        (UNIT * 0.09, "standard"),
        (UNIT * 11, "standard"),
        (UNIT - np.array([0, 11]), "standard"),
    ],
)
def test_the_scale_rule(xy, name):
    assert Scaling.choose(("u", "v"), xy, "auto").name == name


def test_nothing_held_out_reaches_the_scale_or_the_fit():
    split = edits.hold_out(edits.rescale(START, "standard"), 0.3)
    assert np.bincount(split.points.labels[split.points.held_out]).tolist() == [6, 6]
    wild = edits.move(split, np.flatnonzero(split.points.held_out), (1e6, 1e6))
    wild = edits.rescale(wild, "standard")
    assert wild.scaling == split.scaling
    np.testing.assert_array_equal(wild.problem.X, split.problem.X)
    np.testing.assert_allclose(split.problem.X.mean(axis=0), 0, atol=1e-12)


@pytest.mark.parametrize("chosen", EXAMPLES.values())
def test_examples_are_seeded_and_take_a_size_and_noise(chosen):
    np.testing.assert_array_equal(chosen.scene().points.xy, chosen.scene().points.xy)
    assert [len(chosen.scene(size).points) for size in (2, 3, 77)] == [2, 3, 77]
    assert not chosen.scene(noise=0).records.is_like(chosen.scene().records)


def test_limits_are_refused():
    with pytest.raises(InputError, match="100,000"):
        edits.add(START, np.zeros((100_000, 2)), 0)
    with pytest.raises(InputError, match="64"):
        edits.add(START, (0, 0), 64)


def test_undo_leaves_the_view_unless_the_step_moved_it():
    steps, elsewhere = History(START), START.view.shifted(5, 5)
    steps.record(example("moons").scene(), "Moons")
    steps.record(edits.add(steps.scene, (0, 0), 0), "Add")
    steps.record(replace(steps.scene, view=elsewhere), "")
    steps.undo()
    assert (len(steps.scene.points), steps.scene.view) == (120, elsewhere)
    steps.undo()
    assert steps.scene == START


def test_history_is_bounded_and_still_reaches_the_start(monkeypatch):
    monkeypatch.setattr(history, "MAX_BYTES", 10_000)
    steps = History(START)
    for x in range(100):
        steps.record(edits.move(steps.scene, [0], (x, 0)), "Move")
    assert 10 < len(steps.past) <= 16
    while steps.past:
        steps.undo()
    assert steps.scene == START


def test_a_point_keeps_its_id_through_edits():
    edited = edits.add(edits.move(edits.delete(START, [0, 2]), [0], (9, 9)), (7, 7), 1).points
    assert edited.indexes_of(START.points.ids[[3, 2, 1]]).tolist() == [1, 0]
    numbers = edited.matched(START.points, np.arange(40), fill=-1)
    assert numbers.tolist() == [1, *range(3, 40), -1]
