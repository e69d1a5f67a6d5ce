"""What the model says of a place on the canvas, or of a point."""

from kernelviz.analysis.outcomes import outcomes
from kernelviz.analysis.picture import Picture
from kernelviz.drawing.curves import curve_readout
from kernelviz.drawing.text import named
from kernelviz.maths.arrays import Floats
from kernelviz.maths.capabilities import Projection
from kernelviz.maths.models import Classifier
from kernelviz.maths.notation import fixed
from kernelviz.scene.columns import UNNAMED
from kernelviz.scene.scene import Scene


def place_readout(picture: Picture, scene: Scene, xy: Floats) -> str:
    """`scene` is the one that `picture` came from."""
    if picture.curve:
        return curve_readout(picture, picture.curve, xy)
    return _answer(picture, scene, picture.fit.problem.rows_at(xy[None]))


def point_readout(picture: Picture, scene: Scene, current: Scene, index: int) -> str:
    """For a point of the `current` scene: its real row, and not its shadow."""
    problem = current.problem
    points = current.points
    parts = [f"row {points.ids[index]}"]
    if problem.is_regression:
        parts.append(f"{named(current.roles.target)} {fixed(problem.targets[index])}")
    elif current.roles.label != UNNAMED:
        parts.append(f"class {named(current.classes[points.labels[index]].name)}")
    own = _answer(picture, scene, problem.rows[[index]])
    is_projection = isinstance(picture.fit.model, Projection)
    parts.append(own if is_projection else f"predicted {named(own)}")
    if isinstance(picture.fit.model, Classifier):
        beneath = place_readout(picture, scene, points.xy[index])
        if beneath != own:
            parts.append(f"but drawn on the colour of {named(beneath)}")
    return ", ".join(parts)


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
