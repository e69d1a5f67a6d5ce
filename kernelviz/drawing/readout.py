"""What the model says of a place on the canvas, or of a point."""

from dataclasses import replace

import numpy as np

from kernelviz.analysis.outcomes import outcomes
from kernelviz.analysis.picture import Picture
from kernelviz.drawing.curves import curve_readout
from kernelviz.drawing.text import named
from kernelviz.maths.arrays import Floats
from kernelviz.maths.capabilities import MaximumMargin, Probabilistic, Projection
from kernelviz.maths.models import Classifier
from kernelviz.maths.notation import fixed
from kernelviz.scene.columns import UNNAMED
from kernelviz.scene.scene import Scene


def place_readout(picture: Picture, scene: Scene, xy: Floats) -> str:
    """`scene` is the one that `picture` came from."""
    if picture.curve:
        return curve_readout(picture, picture.curve, xy)
    row = picture.fit.problem.rows_at(xy[None])
    return _answer(picture, scene, row) + _probability(picture, row)


def point_readout(picture: Picture, scene: Scene, current: Scene, index: int) -> str:
    """For a point of the `current` scene: its real row, and not its shadow."""
    problem = current.problem
    points = current.points
    parts = [f"row {points.ids[index]}"]
    if problem.is_regression:
        parts.append(f"{named(current.roles.target)} {fixed(problem.targets[index])}")
    elif current.roles.label != UNNAMED:
        parts.append(f"class {named(current.classes[points.labels[index]].name)}")
    of_point = replace(picture, fit=picture.fit.for_point(points.ids[index]))
    own = _answer(of_point, scene, problem.rows[[index]])
    is_projection = isinstance(picture.fit.model, Projection)
    parts.append(own if is_projection else f"predicted {named(own)}")
    parts[-1] += _probability(of_point, problem.rows[[index]])
    if isinstance(picture.fit.model, Classifier):
        beneath = _answer(picture, scene, picture.fit.problem.rows_at(points.xy[[index]]))
        if beneath != own:
            parts.append(f"but drawn on the colour of {named(beneath)}")
    return ", ".join(parts)


def machine_readout(picture: Picture, scene: Scene, point_id: int) -> str:
    """With several classes, for the machine in which the point has most slack, or else weight."""
    model, problem = picture.fit.model, picture.fit.problem
    assert isinstance(model, MaximumMargin)
    is_it = problem.points.ids[problem.training] == point_id
    parts = [
        (machine, n) for machine in model.machines for n in np.flatnonzero(is_it[machine.points])
    ]
    if not parts:
        return ""
    machine, n = max(parts, key=lambda part: (part[0].slack[part[1]], part[0].alpha[part[1]]))
    words = f"α = {fixed(machine.alpha[n], 3)}, ξ = {fixed(machine.slack[n], 3)}"
    if len(parts) > 1 and machine.classes and isinstance(model, Classifier):
        rival = model.classes[machine.classes[0 if machine.signs[n] > 0 else 1]]
        words += f" against {named(scene.classes[rival].name)}"
    return words


def _probability(picture: Picture, row: Floats) -> str:
    """Of the predicted class, as words to follow its name."""
    fitted = picture.fit
    if not isinstance(model := fitted.model, Probabilistic):
        return ""
    P = fitted.problem.scaled(row)
    p = float(model.predict_proba(P)[0, model.decide(P).winner[0]])
    return ", probability over 0.999" if p > 0.999 else f", probability {fixed(p, 3)}"


def _answer(picture: Picture, scene: Scene, row: Floats) -> str:
    fitted = picture.fit
    predicted = fitted.predict(row)[0]
    if isinstance(fitted.model, Projection):
        component = scene.options.component % len(predicted)
        return f"component {component + 1}: {fixed(predicted[component])}"
    if not isinstance(fitted.model, Classifier):
        return fixed(predicted)
    names = [outcome.name for outcome in outcomes(fitted.problem.method, scene.classes)]
    return names[int(predicted)] if predicted >= 0 else "no class"
