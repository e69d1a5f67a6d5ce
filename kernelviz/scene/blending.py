"""The scenes on the way from one scene to another, for a glide."""

import cmath
from dataclasses import fields, replace

import numpy as np

from kernelviz.scene import edits
from kernelviz.scene.box import Box
from kernelviz.scene.knobs import knobs_of
from kernelviz.scene.scene import Position, Scene

MOST_MOVED = 2000  # points; more would take too long to refit at each frame


def between(start: Scene, end: Scene, t: float) -> Scene:
    """What the two have in common is `t` of the way along. All else is as in `end`."""
    scene = _with_parameters(end, start, t)
    scene = _with_vectors(scene, start, t)
    scene = _with_options(scene, start, t)
    if start.frame.axes is None or start.frame.axes != end.frame.axes:
        return scene
    view = Box(*_mixed(start.view, end.view, t))
    across, up = _mixed(start.probe, end.probe, t)
    return _with_points(replace(scene, view=view, probe=(across, up)), start, t)


def _mixed(start: object, end: object, t: float) -> list[float]:
    return list(((1 - t) * np.asarray(start) + t * np.asarray(end)).tolist())


def _with_parameters(end: Scene, start: Scene, t: float) -> Scene:
    earlier = {knob.key: knob.value(start.setting) for knob in knobs_of(start)}
    setting = end.setting
    for knob in knobs_of(end):
        last = knob.value(end.setting)
        first = earlier.get(knob.key, last)
        if first == last:
            continue
        if knob.spec.logarithmic and min(first, last) > 0:
            value = first * (last / first) ** t
        else:
            value = first + (last - first) * t
        value = min(max(float(f"{value:.3g}"), min(first, last)), max(first, last))
        if knob.spec.choices:
            value = min(knob.spec.choices, key=lambda choice: abs(choice - value))
        setting = knob.turned(setting, round(value) if knob.spec.is_whole else value)
    return replace(end, kernel=setting.kernel, method=setting.method)


def _with_vectors(end: Scene, start: Scene, t: float) -> Scene:
    old = start.vectors
    if (old.construction, old.product) != (end.vectors.construction, end.vectors.product):
        return end  # another figure, which is framed for its own vectors
    x = _swung(start.vectors.x, end.vectors.x, t)
    y = _swung(start.vectors.y, end.vectors.y, t)
    matrix = tuple(map(tuple, np.array(_mixed(start.vectors.matrix, end.vectors.matrix, t))))
    return edits.set_vectors(end, x=x, y=y, matrix=matrix)


def _swung(start: Position, end: Position, t: float) -> Position:
    """An arrow turns the shorter way round, where a straight path would shrink it."""
    first = complex(*start)
    last = complex(*end)
    if first == last:
        return end
    tip = first * cmath.exp(t * cmath.log(last / first)) if first and last else last * t
    return tip.real, tip.imag


def _with_options(end: Scene, start: Scene, t: float) -> Scene:
    if start.options.cut != end.options.cut:
        return end
    lifting = t
    if end.options.cut != "fitted" and start.options.lift < end.options.lift:
        # A cut by hand shows only once the points are up, so it waits for them.
        lifting = min(2 * t, 1)
        t = max(2 * t - 1, 0)
    names = (field.name for field in fields(end.options) if field.type is float)
    pairs = {name: (getattr(start.options, name), getattr(end.options, name)) for name in names}
    shares = dict.fromkeys(pairs, t) | {"lift": lifting}
    numbers = {name: a + (b - a) * shares[name] for name, (a, b) in pairs.items()}
    line = tuple(map(tuple, np.array(_mixed(start.options.cut_line, end.options.cut_line, t))))
    first, last = dict(start.options.heights), dict(end.options.heights)
    heights = tuple((n, (1 - t) * first.get(n, 0) + t * a) for n, a in last.items())
    return edits.set_options(end, cut_line=line, heights=heights, **numbers)


def _with_points(end: Scene, start: Scene, t: float) -> Scene:
    """The same points move, and further ones come in one by one."""
    old = start.points
    new = end.points
    count = len(old)
    if len(new) > MOST_MOVED or not np.array_equal(old.labels, new.labels[:count]):
        return end
    scene = end
    if not np.array_equal(old.xy, new.xy[:count]):
        scene = edits.move(scene, np.arange(count), _mixed(old.xy, new.xy[:count], t))
    arrived = count + int(np.ceil(t * (len(new) - count)))
    return edits.delete(scene, np.arange(arrived, len(new)))
