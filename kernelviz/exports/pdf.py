"""A film as a PDF with a page for each frame."""

from pathlib import Path

from kernelviz.drawing.recording import write_pages
from kernelviz.exports.film import Film


def write_pdf(film: Film, path: Path) -> None:
    write_pages((slide.recording for slide in film.slides), film.title, path)
