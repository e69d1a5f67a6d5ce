"""A film as a PDF with a page for each frame."""

from pathlib import Path

from PySide6.QtCore import QFile, QIODevice

from kernelviz.drawing.recording import write_pages
from kernelviz.exports.film import Film


def write_pdf(film: Film, path: Path) -> None:
    file = QFile(path)
    try:
        if file.open(QIODevice.OpenModeFlag.WriteOnly):
            write_pages((slide.recording for slide in film.slides), film.title, file)
            file.flush()
        if file.error() != QFile.FileError.NoError:
            raise OSError(file.errorString())
    finally:
        file.close()
