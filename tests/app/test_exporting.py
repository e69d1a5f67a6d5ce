"""The export dialog, and long exports from the window."""

import pytest
from PIL import Image
from PySide6.QtWidgets import QDialogButtonBox

from kernelviz.app.dialogs.export import ExportDialog
from kernelviz.app.export_running import FilmProgress
from kernelviz.cli import main
from kernelviz.files.lessons import lesson


def choose(combo, text):
    combo.setCurrentIndex(combo.findText(text))
    combo.activated.emit(combo.currentIndex())
    assert combo.currentText() == text


def dialog_of(app, panel="regions"):
    app.window.exporting.figure(panel)
    return app.dialog(ExportDialog)


def export(app, dialog, path):
    app.path_to_choose = path
    dialog.accept()


def test_the_dialog_and_the_command_line_write_the_same_figure(app, tmp_path):
    dialog = dialog_of(app)
    boxes = (*dialog.marks.limits["xlim"], *dialog.marks.limits["ylim"])
    for box, text in zip(boxes, ("−1,5", "2", "0", "3"), strict=True):
        box.setText(text)
    dialog.marks.labels["ylabel"].setText("height")
    dialog.marks.marker_size.setValue(1.5)
    for switch in (*dialog.marks.switches.values(), dialog.caption):
        switch.click()
    export(app, dialog, tmp_path / "window.png")
    app.settle()
    flags = "--xlim -1.5 2 --ylim 0 3 --ylabel height --marker-size 1.5 --dpi 192"
    flags += " --no-rings --no-shading --no-grid --no-legend --no-caption"
    assert main(["render", "example:two-blobs", "-o", f"{tmp_path}/line.png", *flags.split()]) == 0
    assert (tmp_path / "window.png").read_bytes() == (tmp_path / "line.png").read_bytes()


def test_the_dialog_offers_what_applies_and_says_what_is_wrong(app):
    dialog = dialog_of(app)
    save = dialog.buttons.button(QDialogButtonBox.StandardButton.Save)
    low, _ = dialog.marks.limits["xlim"]
    low.setText("1")
    app.until(lambda: dialog.remark.text() == "Give both x limits, or neither.")
    assert not save.isEnabled()
    choose(dialog.motion.choice, "Sweep lift")
    app.until(lambda: not dialog.preview.pixmap().isNull())
    assert dialog.panel.currentText() == "Feature space" and dialog.suffix == ".gif"
    assert save.isEnabled() and not low.isVisible() and not dialog.transparent.isVisible()
    dialog.reject()


@pytest.mark.parametrize("flags", [[], ["--solutions"]])
def test_a_lesson_from_the_window_is_the_command_line_s_handout(app, tmp_path, flags):
    app.window.exporting.lesson(lesson("angle"))
    dialog = app.dialog(ExportDialog)
    app.until(lambda: not dialog.preview.pixmap().isNull())
    assert dialog.windowTitle() == "Export handout"
    choose(dialog.format, "HTML")
    assert dialog.motion.solutions.isVisible()
    if flags:
        dialog.motion.solutions.click()
    export(app, dialog, tmp_path / "window.html")
    app.settle()
    assert main(["render", "lesson:angle", "-o", f"{tmp_path}/line.html", *flags]) == 0
    assert (tmp_path / "window.html").read_bytes() == (tmp_path / "line.html").read_bytes()


def test_after_a_lesson_an_export_is_of_the_figure_that_was_in_use(app):
    app.menu("Classify layout")
    app.start_lesson("angle")
    app.press("Leave")
    app.menu("Export figure")
    assert app.dialog(ExportDialog).panel.currentText() == "Regions"
    app.dialog(ExportDialog).reject()


def sweep(app, frames):
    dialog = dialog_of(app)
    choose(dialog.motion.choice, "Sweep γ")
    dialog.motion.start.setText("0.1")
    dialog.motion.end.setText("10")
    dialog.motion.frames.setValue(frames)
    return dialog


def test_a_sweep_from_the_window_is_of_the_scene_as_it_was(app, tmp_path):
    export(app, sweep(app, 3), tmp_path / "window.gif")
    app.add_point((0, 0))
    app.settle()
    assert app.message.startswith("Wrote") and not app.window.findChildren(FilmProgress)
    flags = ["--sweep", "gamma=0.1:10", "--frames", "3"]
    assert main(["render", "example:two-blobs", "-o", f"{tmp_path}/line.gif", *flags]) == 0
    assert (tmp_path / "window.gif").read_bytes() == (tmp_path / "line.gif").read_bytes()
    with Image.open(tmp_path / "window.gif") as gif:
        assert gif.n_frames == 3


@pytest.mark.parametrize("kind", ["GIF", "MP4", "HTML", "PDF"])
def test_a_long_export_shows_progress_and_stops_with_the_old_file_whole(app, tmp_path, kind):
    folder = tmp_path / "out"
    folder.mkdir()
    path = folder / f"old.{kind.lower()}"
    path.write_text("old")
    dialog = sweep(app, 600)
    choose(dialog.format, kind)
    export(app, dialog, path)
    progress = app.dialog(FilmProgress)
    app.until(lambda: progress.label.text().endswith("of 600"))
    app.add_point()
    app.until(lambda: len(app.picture.fit.problem.points) == 41)  # the window goes on working
    assert app.window.exporting.is_writing
    progress.buttons.button(QDialogButtonBox.StandardButton.Cancel).click()
    app.until(lambda: list(folder.iterdir()) == [path])
    assert path.read_text() == "old" and not app.window.exporting.is_writing


def test_each_kind_of_export_remembers_its_own_format(app, tmp_path):
    app.window.exporting.lesson(lesson("angle"))
    export(app, app.dialog(ExportDialog), tmp_path / "handout.pdf")
    app.settle()
    dialog = sweep(app, 3)
    assert dialog.format.currentText() == "GIF"
    dialog.reject()


def test_a_name_typed_with_another_formats_ending_is_written_in_that_format(app, tmp_path):
    export(app, dialog_of(app), tmp_path / "figure.svg")
    app.settle()
    assert "<svg" in (tmp_path / "figure.svg").read_text("utf-8")
