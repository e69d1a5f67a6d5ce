"""Where the rows of controls above a figure, and a message, are placed."""

from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QCheckBox, QComboBox

from kernelviz.workbench.notices import Toast


def place(app, kind, name):
    control = app.control("regions", kind, name)
    return QRect(control.mapTo(app.panel("regions"), QPoint()), control.size())


def test_switches_stand_beside_the_plane_until_there_is_no_room(open_app):
    app = open_app("example:hidden-rings", method="svm")
    app.window.workspace.arrange(("regions",))
    app.settle()
    plane, slack = place(app, QComboBox, "Plane"), place(app, QCheckBox, "Slack")
    assert slack.left() > plane.right() and plane.top() < slack.center().y() < plane.bottom()
    app.panel("regions").setMaximumWidth(450)
    app.settle()
    plane, slack = place(app, QComboBox, "Plane"), place(app, QCheckBox, "Slack")
    assert plane.bottom() < slack.top()
    assert slack.bottom() <= app.figure().mapTo(app.panel("regions"), QPoint()).y()


def test_a_message_stays_above_a_new_layout(app):
    app.document.noted.emit("A message that takes a good while to read. " * 4)
    app.menu("Kernels layout")
    toast = app.window.findChild(Toast)
    assert app.window.childAt(toast.pos() + QPoint(9, 9)) is toast
