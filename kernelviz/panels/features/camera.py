"""From where the lifted points are seen, and how a drag or a key turns that."""

import numpy as np
from PySide6.QtCore import QPointF

from kernelviz.drawing.figure import Figure
from kernelviz.maths.arrays import Floats
from kernelviz.scene import edits
from kernelviz.scene.scene import Options

OVERHEAD_TILT = 1.15  # radians, from which the flat plane is seen
PIXELS_PER_RADIAN = 150  # of a drag
KEY_TURN = 0.1  # radians


def lift_of(options: Options) -> float:
    return min(max(options.lift, 0), 1)


def rotation(options: Options) -> Floats:
    """Rows: right on the screen, up on the screen, and towards the viewer."""
    # As the points come down to the plane, the view rises to look at it from above.
    lift = lift_of(options)
    tilt = lift * options.tilt + (1 - lift) * max(options.tilt, OVERHEAD_TILT)
    c, s = np.cos(options.turn), np.sin(options.turn)
    ct, st = np.cos(tilt), np.sin(tilt)
    return np.array([[c, -s, 0], [s * st, c * st, ct], [-s * ct, -c * ct, st]])


def _turn(figure: Figure, start: Options, dx: float, dy: float, gesture: object = None) -> None:
    turn = (start.turn + dx) % (2 * np.pi)
    tilt = float(np.clip(start.tilt + dy, -np.pi / 2, np.pi / 2))
    figure.edit("Rotate", lambda scene: edits.set_options(scene, turn=turn, tilt=tilt), gesture)


def turn_by_drag(figure: Figure, start: Options, moved: QPointF) -> None:
    angles = moved / PIXELS_PER_RADIAN
    _turn(figure, start, angles.x(), angles.y())


def turn_by_key(figure: Figure, right: int, up: int) -> None:
    _turn(figure, figure.current.options, KEY_TURN * right, -KEY_TURN * up, "rotate by keys")
