"""Opening, saving, exporting and recovering, through the window."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QImage
from PySide6.QtWidgets import QApplication

from kernelviz.app.dialogs.export import ExportDialog
from kernelviz.app.dialogs.table import TableDialog
from kernelviz.drawing.intents import Edit
from kernelviz.files.scene_file import dumps, load_scene, save_scene
from kernelviz.files.sources import OpenOptions, open_source
from kernelviz.files.tables import Choice
from kernelviz.scene import edits
from tests.driver import LEFT, PLAIN

TABLE = "height,weight,age,kind\n1.5,50,31.5,a\n1.6,NA,42.1,a\n1.9,90,28.7,b\n1.8,80,55.2,b\n"
TABLE += "1.7,70,35.5,b\n"


def test_a_table_is_previewed_and_its_columns_can_be_switched_later(app, tmp_path):
    (tmp_path / "t.csv").write_text(TABLE)
    app.open(tmp_path / "t.csv")
    dialog = app.dialog(TableDialog)
    dialog.columns.chosen.emit(Choice((0, 1), 3))
    app.settle()
    assert dialog.remark.text() == "4 points. Skipped 1 row with a missing value. 2 classes."
    dialog.accept()
    app.settle()
    assert app.scene.columns == ("height", "weight", "kind")
    app.document.apply(Edit("Rename", lambda scene: edits.restyle(scene, 0, "short", "#123456")))
    combo = app.panel("regions").columns.y_axis
    combo.setCurrentText("age")
    combo.activated.emit(combo.currentIndex())
    app.settle()
    assert app.scene.points.xy[:, 1].tolist() == [31.5, 42.1, 28.7, 55.2, 35.5]
    assert [category.name for category in app.scene.classes] == ["short", "b"]
    app.menu("Undo")
    assert combo.currentText() == "weight"
    assert app.window.preferences.recent == [tmp_path / "t.csv"]


def test_a_saved_scene_switches_columns_and_keeps_edits_and_the_selection(open_app, tmp_path):
    (tmp_path / "t.csv").write_text(TABLE)
    scene = open_source(str(tmp_path / "t.csv"), OpenOptions(x="height", y="weight")).scene
    save_scene(edits.move(scene, [0], (9, 9)), tmp_path / "t.kviz")
    app = open_app(tmp_path / "t.kviz")
    table = app.panel("points").table
    table.selectRow(0)
    chooser = app.panel("regions").columns
    assert chooser.isVisible()
    chooser.y_axis.setCurrentText("age")
    chooser.y_axis.activated.emit(chooser.y_axis.currentIndex())
    app.settle()
    assert app.scene.points.xy[0].tolist() == [9, 31.5]
    assert [index.row() for index in table.selectionModel().selectedRows()] == [0]


def test_paste_and_drop(app, tmp_path):
    QApplication.clipboard().setText(TABLE.replace(",", "\t"))
    app.menu("Paste table")
    app.dialog(TableDialog).accept()
    app.settle()
    assert len(app.scene.points) == 4 and app.window.isWindowModified()

    book = openpyxl.Workbook()
    book.active.append(["only a note"])
    sheet = book.create_sheet("data")
    for line in (("x", "t"), (0.5, 2.5), (1.7, 3.1), (2.2, 1.9), (3.1, 0.3)):
        sheet.append(line)
    book.save(tmp_path / "book.xlsx")
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(tmp_path / "book.xlsx")])
    app.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, dropped, LEFT, PLAIN))
    app.settle()
    assert app.dialog(TableDialog).format.sheet.currentText() == "data"
    app.answers = ["Discard"]
    app.dialog(TableDialog).accept()
    assert app.scene.problem.is_regression and len(app.scene.points) == 4


def test_too_many_rows_offer_a_sample(app, tmp_path):
    (tmp_path / "big.csv").write_text("a,b,c\n" + "1.5,2.5,p\n0.5,3.5,q\n" * 50_001)
    app.open(tmp_path / "big.csv")
    dialog = app.dialog(TableDialog)
    assert "over the limit" in dialog.remark.text()
    dialog.accept()
    app.settle()
    assert len(app.scene.points) == 100_000
    assert app.figure().canvas.dots.isVisible()


@pytest.mark.parametrize("name", ["junk.csv", "junk.kviz", "junk.xlsx"])
def test_a_bad_file_is_one_sentence_and_the_scene_stays(app, tmp_path, name):
    (tmp_path / name).write_bytes(bytes(range(256)))
    scene = app.scene
    app.open(tmp_path / name)
    assert name in app.message
    assert app.scene is scene


def test_unsaved_work_is_never_dropped_unasked(app, tmp_path):
    app.click((3, 3))
    assert app.window.isWindowModified()
    app.menu("New")
    assert not app.window.close()
    assert len(app.questions) == 2 and len(app.scene.points) == 41
    saved, app.answers, app.path_to_choose = app.scene, ["Save"], tmp_path / "mine"
    app.window.close()
    app.until(lambda: not app.window.isVisible())
    assert dumps(load_scene(tmp_path / "mine.kviz")) == dumps(saved)


def test_a_full_disk_costs_nothing(app, tmp_path, monkeypatch):
    app.path_to_choose = tmp_path / "mine.kviz"
    app.menu("Save")
    before = app.path_to_choose.read_bytes()
    app.click((3, 3))

    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    app.answers = ["Save"]
    app.window.close()
    app.settle()
    assert "No space left" in app.message
    assert app.window.isVisible() and app.window.isWindowModified()
    assert app.path_to_choose.read_bytes() == before
    assert not [*tmp_path.glob(".*")]


CRASH = """
import os, sys
from pathlib import Path
from kernelviz.app.window import MainWindow
from kernelviz.files.sources import OpenOptions, open_source
from kernelviz.drawing.intents import Edit
from kernelviz.drawing.theme import application
from kernelviz.files.sources import OpenOptions, open_source
from kernelviz.files.tables import Choice
from kernelviz.scene import edits

app, folder = application(), Path(sys.argv[1])
window = MainWindow(open_source(str(folder / "mine.kviz"), OpenOptions()), folder / "profile")
window.document.apply(Edit("Add", lambda scene: edits.add(scene, (7, 7), 1)))
while not window.filing.recovery.path.exists():
    app.processEvents()
os.fsync = lambda descriptor: os._exit(9)  # dies with the new file half in place
window.filing.save()
app.exec()
"""


def test_a_crash_in_mid_save_loses_nothing_and_an_open_window_is_not_robbed(open_app, tmp_path):
    other = open_app()
    other.path_to_choose = tmp_path / "mine.kviz"
    other.menu("Save")
    other.click((3, 3))
    other.until(other.window.filing.recovery.path.exists)
    assert subprocess.run([sys.executable, "-c", CRASH, tmp_path], check=False).returncode == 9
    assert len(load_scene(tmp_path / "mine.kviz").points) == 40
    app = open_app()
    app.answers = ["Recover"]
    app.menu("Recover unsaved work")
    assert app.scene.points.xy[-1].tolist() == [7, 7] and app.window.isWindowModified()
    assert app.document.own.source.path == tmp_path / "mine.kviz"
    app.menu("Recover unsaved work")
    assert "no unsaved work" in app.message


def test_export_and_copy(app, tmp_path):
    app.menu("Export figure")
    dialog = app.dialog(ExportDialog)
    app.until(lambda: not dialog.preview.pixmap().isNull())
    dialog.dpi.setValue(2400)
    app.until(lambda: "limit" in dialog.remark.text())
    dialog.dpi.setValue(144)
    app.path_to_choose = tmp_path / "figure"
    dialog.accept()
    app.settle()
    assert QImage(str(tmp_path / "figure.png")).size().toTuple() == (1200, 900)
    app.menu("Copy figure")
    assert QApplication.clipboard().image().size().toTuple() == (1600, 1200)
    app.menu("Copy as Python")
    assert "import kernelviz" in QApplication.clipboard().text()
    app.path_to_choose = tmp_path / "gram.csv"
    app.menu("Export Gram matrix")
    assert len(Path(app.path_to_choose).read_text().splitlines()) == 41


QUIT = """
import sys
from PySide6.QtCore import QTimer
from kernelviz.analysis.picture import PictureRequest
from kernelviz.cli import main
from kernelviz.drawing.theme import application
import time

# A library call that cannot be interrupted, and would outlast the test.
PictureRequest.stages = lambda self, fits: iter(lambda: time.sleep(600), 1)
app = application()
QTimer.singleShot(500, app.closeAllWindows)
sys.exit(main([]))
"""


def test_closing_in_the_middle_of_a_computation_exits_with_0():
    ended = subprocess.run([sys.executable, "-c", QUIT], timeout=60, check=False)
    assert ended.returncode == 0
