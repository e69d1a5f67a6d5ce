"""Scenes with given points, classes or column names, for tests."""

from types import SimpleNamespace

from kernelviz.files.sources import from_table
from kernelviz.scene import edits
from kernelviz.scene.scene import Scene


def changed(scene, points=None, classes=None, columns=None):
    """The scene with these in place of its own."""
    points = scene.points if points is None else points
    return edits.with_points(scene, points, classes or scene.classes, columns or scene.columns)


def scene_with(points=None, classes=None, columns=None):
    return changed(Scene(), points, classes, columns)


def table_points(table, choice, sample=False):
    """What the chosen columns of a table give."""
    source = from_table(table, choice, Scene(), "none", sample=sample)
    scene = source.scene
    x_name, y_name, label_name = scene.columns
    return SimpleNamespace(
        xy=scene.points.xy,
        labels=scene.points.labels,
        class_names=tuple(category.name for category in scene.classes) if label_name else (),
        x_name=x_name,
        y_name=y_name,
        label_name=label_name or None,
        skipped_rows=source.skipped_rows,
    )
