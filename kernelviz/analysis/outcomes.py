"""The names and colours of what a classifier predicts."""

from collections.abc import Sequence

from kernelviz.maths.methods import Group, Method
from kernelviz.scene.points import Category, default_colour

LONE_GROUP = "#009e73"  # the colour of a region that stands alone against a background


def outcomes(method: Method, classes: Sequence[Category]) -> tuple[Category, ...]:
    """The scene's classes or, for an unsupervised method, the groups that it makes up."""
    if method.task == "classification":
        return tuple(classes)
    colours = group_colours(method.groups, len(classes))
    return tuple(Category(g.name, c) for g, c in zip(method.groups, colours, strict=True))


def group_colours(groups: Sequence[Group], classes: int) -> tuple[str, ...]:
    """The colours after the classes' own, so no group looks like a class. A background has none."""
    is_lone = sum(not group.is_background for group in groups) == 1
    return tuple(
        "" if group.is_background else LONE_GROUP if is_lone else default_colour(classes + index)
        for index, group in enumerate(groups)
    )
