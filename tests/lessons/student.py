"""Does a lesson's tasks through the window, rightly and wrongly."""

from typing import NamedTuple

from kernelviz.files.lessons import lesson


class Attempts(NamedTuple):
    """Each attempt is a list of moves, and each move a function of the driver."""

    right: list  # attempts that must tick
    wrong: list  # near misses, which must not


def take(app, name, attempts):
    """`attempts` has an entry for each step that has a task."""
    steps = lesson(name).steps
    tasks = [number for number, step in enumerate(steps, 1) if step.goal]
    for number, (right, wrong) in zip(tasks, attempts, strict=True):
        assert right and wrong
        for index, moves in enumerate([*wrong, *right]):
            app.start_lesson(name, number)
            for move in moves:
                move(app)
                app.settle()
            is_right = index >= len(wrong)
            assert app.figure("lesson").is_met == is_right, (name, number, index)
            assert (number - 1 in app.window.stage.card.ticks) == is_right


def tip(name, to):
    return lambda app: app.drag(getattr(app.scene.vectors, name), to, "vectors")


def typed(name, text):
    """In one of the card's boxes, so only with a control that the step shows."""
    return lambda app: app.type("lesson", name, text)


def chosen(name, text):
    return lambda app: app.choose("lesson", name, text)


def pressed(name):
    return lambda app: app.press(name)


def click(xy):
    return lambda app: app.click(xy)


def probe(to):
    return lambda app: app.drag(app.scene.probe, to)
