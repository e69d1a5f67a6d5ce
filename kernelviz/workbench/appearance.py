"""The window's own look: palette, icons and text size."""

from dataclasses import replace

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer

from kernelviz.drawing.theme import DARK, LIGHT, Theme, application
from kernelviz.files.resources import RESOURCES

SCHEMES = ("system", "light", "dark")
TEXT_GROWTH = 0.7  # controls are magnified less than figures, to leave the figures room
Role = QPalette.ColorRole


def icon(name: str, theme: Theme) -> QIcon:
    svg = (
        (RESOURCES / "icons" / f"{name}.svg").read_text("utf-8").replace("currentColor", theme.ink)
    )
    pixmap = QPixmap(96, 96)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(svg.encode()).render(painter)
    return QIcon(pixmap)


def _palette(theme: Theme) -> QPalette:
    palette = QPalette(QColor(theme.chrome), QColor(theme.chrome))
    for colour, roles in (
        (theme.background, (Role.AlternateBase, Role.ToolTipBase, Role.HighlightedText)),
        (theme.field, (Role.Base,)),
        (theme.ink, (Role.WindowText, Role.Text, Role.ButtonText, Role.ToolTipText)),
        (theme.muted, (Role.PlaceholderText,)),
        (theme.first, (Role.Highlight, Role.Accent, Role.Link)),
        (theme.rule, (Role.Mid, Role.Button) if theme.is_dark else (Role.Mid,)),
    ):
        for role in roles:
            palette.setColor(role, QColor(colour))
    for role in (Role.WindowText, Role.Text, Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor("#8d94a1"))
    return palette


class Appearance(QObject):
    changed = Signal()

    def __init__(self, scheme: str) -> None:
        super().__init__()
        self.scheme = scheme
        self.scale = 1.0
        self.theme = LIGHT
        self._app = application()
        self._font = QFont(self._app.font())
        if self._app.style().name() != "fusion":  # the one style that obeys a palette everywhere
            self._app.setStyle("Fusion")
        self._app.styleHints().colorSchemeChanged.connect(self._apply)
        self._apply()

    def choose(self, scheme: str) -> None:
        self.scheme = scheme
        self._apply()

    def magnify(self, scale: float, with_controls: bool = True) -> None:
        self.scale = scale
        font = QFont(self._font)
        if with_controls:
            font.setPointSizeF(self._font.pointSizeF() * (1 + (scale - 1) * TEXT_GROWTH))
        self._app.setFont(font)
        self._apply()

    def _apply(self) -> None:
        system_is_dark = self._app.styleHints().colorScheme() == Qt.ColorScheme.Dark
        is_dark = self.scheme == "dark" or (self.scheme == "system" and system_is_dark)
        is_staged = self.scale != 1  # then a card or a lecturer says what to do
        theme = DARK if is_dark else LIGHT
        self.theme = replace(theme, scale=self.scale, gives_advice=not is_staged)
        self._app.setPalette(_palette(self.theme))
        self.changed.emit()
