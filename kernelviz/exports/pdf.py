"""A film as a PDF with a page for each frame."""

from pathlib import Path

from kernelviz.drawing.recording import as_pdf
from kernelviz.exports.film import Film


def write_pdf(film: Film, path: Path) -> None:
    path.write_bytes(as_pdf((slide.recording for slide in film.slides), film.title))
