"""The built-in lessons, in the window."""

import pytest

from kernelviz.files.lessons import LESSONS, lesson


@pytest.mark.parametrize("name", LESSONS)
def test_no_task_is_done_at_first_and_show_me_does_each(app, name):
    app.start_lesson(name)
    for step in lesson(name).steps:
        seen = {name for name, panel in app.window.panels.items() if panel.is_seen}
        assert seen == {"lesson", *step.panels}
        assert not app.figure("lesson").is_met
        if step.solution:
            app.press("Show me")
            assert app.figure("lesson").is_met, step.task
        assert app.window.size().toTuple() == (1280, 690)
        app.press("Next")


def text_pixels(app):
    figure = app.figure("lesson")
    assert figure.placed.bottom <= figure.content.bottom()
    return int(figure.placed.line)
