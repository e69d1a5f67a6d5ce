"""From the names that a scene's options hold to places among what is now on offer.

A name that is no longer on offer gives the default.
"""

from itertools import combinations

from kernelviz.maths.kernels import RBF, Kernel, Linear, Polynomial
from kernelviz.maths.methods import Method
from kernelviz.scene.edits import usual_method
from kernelviz.scene.knobs import knobs
from kernelviz.scene.limits import MAX_PINNED
from kernelviz.scene.scene import Problem, Scene, Setting

CURRENT_MODEL = "current"


def score_sides(problem: Problem) -> list[tuple[int, ...]]:
    """The scores on offer: each class against the rest, or each pair of classes or clusters."""
    if problem.method.is_clustering:
        return [(b, a) for a, b in combinations(range(len(problem.method.groups)), 2)]
    if problem.method.task != "classification":
        return []
    classes = problem.classes
    if problem.method.is_against_rest and len(classes) > 2:
        return [(label,) for label in classes]
    return [(b, a) for a, b in combinations(classes, 2)]


def score_classes(scene: Scene) -> list[tuple[str, ...]]:
    """The same scores, by the names of their classes."""
    names = [side.name for side in scene.method.groups or scene.classes]
    return [tuple(names[side] for side in sides) for sides in score_sides(scene.problem)]


def score_index(scene: Scene) -> int:
    if not scene.options.score:
        return 0
    offered = score_classes(scene)
    return offered.index(scene.options.score) if scene.options.score in offered else 0


def tuned_indexes(scene: Scene) -> tuple[int, int]:
    """Two places among the knobs: by default the first and the last."""
    places = {knob.key: index for index, knob in enumerate(knobs(scene.setting))}
    first, second = scene.options.tuned
    if first and first == second:  # a curve stays a curve
        return places.get(first, 0), places.get(first, 0)
    return places.get(first, 0), places.get(second, max(0, len(places) - 1))


def trio(problem: Problem) -> tuple[Kernel, ...]:
    """Linear, polynomial and RBF, with the problem's kernel in its place if it is one of them."""
    return tuple(
        problem.kernel if isinstance(problem.kernel, kind) else kind.suited(len(problem.inputs))
        for kind in (Linear, Polynomial, RBF)
    )


def compared(scene: Scene) -> tuple[Setting, ...]:
    """The pinned models, or three kernels if there are none; then the current one, if it fits."""
    others = scene.pinned or [Setting(kernel, _rival(scene)) for kernel in trio(scene.problem)]
    return tuple(dict.fromkeys([*others, scene.setting]))[:MAX_PINNED]


def _rival(scene: Scene) -> Method:
    """The method that the three kernels are tried with."""
    return scene.method if scene.method.has_kernel else usual_method(scene.method.task)


def compared_names(scene: Scene) -> list[str]:
    """A pinned model goes by its text. The others follow the sliders, so theirs would not last."""
    if scene.pinned:
        names = [str(setting) for setting in dict.fromkeys(scene.pinned)]
    else:
        names = [kernel.name for kernel in trio(scene.problem)]
    return [*names, CURRENT_MODEL][: len(compared(scene))]


def disagreement_indexes(scene: Scene) -> tuple[int, int]:
    """Two places among the compared models: by default the first two, and (0, 0) for none."""
    chosen = scene.options.disagreement
    if chosen == ():
        return 0, 0
    models = compared(scene)
    places = {name: index for index, name in enumerate(compared_names(scene))}
    if scene.setting in models:
        places[CURRENT_MODEL] = models.index(scene.setting)
    found = sorted({places[name] for name in chosen or () if name in places})
    if len(found) == 2:
        return found[0], found[1]
    if not scene.method.has_kernel and len(models) > 1:  # the user's own model is the last
        return len(models) - 2, len(models) - 1
    return 0, 1
