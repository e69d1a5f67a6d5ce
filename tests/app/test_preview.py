"""What the preview says was guessed, and changing it there."""

from kernelviz.app.dialogs.table import TableDialog
from tests.small_tables import NAMES, POINTS, U, V, X, csv, lines, mat, saved


def previewed(app, path):
    app.open(path)
    return app.dialog(TableDialog)


def choose(app, combo, words):
    (index,) = (n for n in range(combo.count()) if words in combo.itemText(n))
    combo.setCurrentIndex(index)
    combo.activated.emit(index)
    app.settle()


def titles(dialog):
    table = dialog.preview
    return [table.horizontalHeaderItem(j).text() for j in range(table.columnCount())]


def offered(dialog):
    chooser = dialog.format
    combos = chooser.sheet, chooser.encoding, chooser.separator, chooser.header
    return [combo.accessibleName() for combo in combos if combo.isVisible()]


def test_an_assumed_encoding_is_named_and_can_be_changed(app, tmp_path):
    text = csv(рост=U, вес=V, вид=["ёж", "уж"] * 6)
    dialog = previewed(app, saved(tmp_path, text.encode("cp1251")))
    assert dialog.remark.text() == "12 points. 2 classes. Assumed the encoding Windows-1252."
    choose(app, dialog.format.encoding, "UTF-8")
    assert "line 1 is not text" in dialog.remark.text() and dialog.reading.source is None
    choose(app, dialog.format.encoding, "1251")
    assert (titles(dialog), dialog.remark.text()) == (
        ["рост", "вес", "вид"],
        "12 points. 2 classes.",
    )
    dialog.accept()
    assert [category.name for category in app.scene.classes] == ["уж", "ёж"]


def test_the_header_and_the_separator_can_be_changed(app, tmp_path):
    dialog = previewed(app, saved(tmp_path, "a,b,c\nu,v,kind\n" + lines(U, V, NAMES)))
    assert offered(dialog) == ["Separator", "Header"]
    assert dialog.preview.verticalHeaderItem(0).text() == "3"
    assert "Skipped line 1 " in dialog.remark.text()
    choose(app, dialog.format.separator, "semicolon")
    assert dialog.reading.source is None
    choose(app, dialog.format.separator, "comma")
    choose(app, dialog.format.header, "line 1: a, b, c")
    assert titles(dialog) == ["a", "b", "c"] and "Skipped line 2 " in dialog.remark.text()
    dialog.accept()
    assert (app.scene.problem.inputs, app.scene.points.xy.tolist()) == (("a", "b"), POINTS)


def test_a_matrix_is_chosen_as_a_sheet(app, tmp_path):
    dialog = previewed(app, saved(tmp_path, mat(first=X, second=X[:5])))
    assert offered(dialog) == ["Sheet"]
    choose(app, dialog.format.sheet, "second")
    dialog.accept()
    assert app.scene.points.xy.tolist() == POINTS[:5]


def test_dates_are_shown_and_typed_as_dates(open_app, tmp_path):
    app = open_app(saved(tmp_path, csv(day=["2023-03-04 09:30", "2023-03-05"], v=V[:2])))
    model = app.panel("points").model
    assert model.data(model.index(0, 0)).strip() == "2023-03-04 09:30"
    model.setData(model.index(0, 0), "2 Jul 2024")
    assert app.scene.points.xy[0, 0] == 2024.5


def test_a_file_that_fails_at_first_can_be_read_another_way(app, tmp_path):
    # In Shift JIS, the second byte of ポ is that of a bar.
    text = csv(u=U, v=V, kind=["ポンプ", "弁"] * 6).replace(",", "|")
    dialog = previewed(app, saved(tmp_path, text.encode("cp932")))
    assert "Cannot read" in dialog.remark.text() and dialog.reading.source is None
    assert dialog.preview.item(0, 0).text() == "u|v|kind"
    assert offered(dialog) == ["Encoding", "Separator", "Header"]
    choose(app, dialog.format.encoding, "Shift JIS")
    dialog.accept()
    assert app.scene.points.xy.tolist() == POINTS


def test_a_label_that_comes_first_is_pointed_to(app, tmp_path):
    dialog = previewed(app, saved(tmp_path, csv(kind=NAMES, u=U, v=V, w=V[::-1])))
    assert dialog.remark.text() == (
        "12 points. Fitted only a curve of 'v' against 'u'. "
        "Took no label, though 'kind' could be one; to classify, choose it as the label."
    )
