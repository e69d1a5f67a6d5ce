"""A film as one HTML page: its frames as images, and a slider that shows one at a time."""

from base64 import b64encode
from html import escape
from io import BytesIO
from pathlib import Path
from string import Template

from PIL import Image

from kernelviz.exports.film import Film, Slide, channels
from kernelviz.files.resources import RESOURCES

WEBP = {"quality": 85, "method": 1}  # text stays sharp, and a higher method is only slower


def write_html(film: Film, path: Path) -> None:
    head, foot = (RESOURCES / "film.html").read_text(encoding="utf-8").split("$frames\n")
    with path.open("w", encoding="utf-8", errors="replace") as page:
        page.write(
            Template(head).substitute(
                title=escape(film.title),
                milliseconds=film.milliseconds,
                loops=str(film.loops).lower(),
            )
        )
        page.writelines(map(_image, film.slides))
        page.write(foot)


def _image(slide: Slide) -> str:
    pixels = slide.pixels()
    webp = BytesIO()
    image = Image.frombytes("RGB", pixels.shape[::-1], channels(pixels).data, "raw", "BGRX")
    image.save(webp, "WEBP", **WEBP)
    width, height = slide.recording.page.size
    return (
        f'<img width="{width}" height="{height}" decoding="sync" data-label="{escape(slide.label)}"'
        f' alt="{escape(slide.recording.description or slide.label)}"'
        f' src="data:image/webp;base64,{b64encode(webp.getvalue()).decode()}">\n'
    )
