"""The preview's choices of how a file is read. Each appears only where it applies."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QWidget

from kernelviz.files.tables import Table
from kernelviz.workbench.widgets import Combo, row

LONGEST_ENTRY = 36  # characters
SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "spaces"}
ENCODINGS = {
    "Windows-1252": "Western European",
    "Windows-1250": "Central European",
    "Windows-1251": "Cyrillic",
    "KOI8-R": "Cyrillic",
    "Windows-1253": "Greek",
    "Windows-1254": "Turkish",
    "Windows-1255": "Hebrew",
    "Windows-1256": "Arabic",
    "Windows-1257": "Baltic",
    "Windows-1258": "Vietnamese",
    "CP874": "Thai",
    "GB18030": "Simplified Chinese",
    "Big5": "Traditional Chinese",
    "CP932": "Japanese, Shift JIS",
    "EUC-JP": "Japanese",
    "CP949": "Korean",
    "MacRoman": "old Mac",
    "CP850": "DOS",
    "UTF-8": "Unicode",
}


class Overrides(NamedTuple):
    """What the user chose. None leaves it to the reader."""

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    header_line: int | None = None


class FormatChooser(QWidget):
    changed = Signal(object)  # the Overrides

    def __init__(self, sheets: Sequence[str]) -> None:
        super().__init__()
        self._overrides = Overrides()
        self._sheets = sheets
        self.sheet = Combo("Sheet", "The sheet, the file in an archive, or the matrix")
        self.encoding = Combo("Encoding", "If names look garbled, choose their language")
        self.separator = Combo("Separator", "What stands between the cells")
        self.header = Combo("Header", "The line that names the columns")
        self._rows: dict[Combo, QWidget] = {}
        self._values: dict[Combo, list[Any]] = {}
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for combo in (self.sheet, self.encoding, self.separator, self.header):
            self._rows[combo] = row(combo.accessibleName().lower(), combo)
            layout.addWidget(self._rows[combo])
            self._offer(combo, {}, None)
            combo.activated.connect(lambda index, combo=combo: self._choose(combo, index))
        layout.addStretch()
        self._offer_sheets(sheets[0] if sheets else None)

    def display(self, table: Table) -> None:
        self._offer_sheets(table.sheet)
        encodings = {name: f"{language} ({name})" for name, language in ENCODINGS.items()}
        if table.encoding:
            encodings.setdefault(table.encoding, table.encoding)
        self._offer(self.encoding, encodings, table.encoding)
        self._offer(self.separator, SEPARATORS, table.separator)
        line, offered = table.headings or (None, {})
        headers = {n: f"{table.line_word} {n}: {text}" for n, text in offered.items()}
        unknown = {None: "automatic"} if table.headings and line is None else {}
        self._offer(self.header, {**unknown, 0: "none", **headers}, line)

    def _offer_sheets(self, current: str | None) -> None:
        self._offer(self.sheet, {sheet: sheet for sheet in self._sheets}, current)

    def _offer(self, combo: Combo, entries: dict[Any, str], current: object) -> None:
        applies = current in entries and len(entries) > 1
        self._rows[combo].setVisible(applies)
        self._values[combo] = list(entries)
        if applies:
            texts = [_shortened(text) for text in entries.values()]
            combo.display(texts, self._values[combo].index(current))

    def _choose(self, combo: Combo, index: int) -> None:
        """A choice drops those to its right, which were made for another reading."""
        place = list(self._rows).index(combo)
        kept: list[Any] = [*self._overrides[:place], self._values[combo][index]]
        self._overrides = Overrides(*kept)
        self.changed.emit(self._overrides)


def _shortened(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= LONGEST_ENTRY else line[: LONGEST_ENTRY - 1] + "…"
