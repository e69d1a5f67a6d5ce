"""The command line: open the window, or `fit` and `render` without one."""

import argparse
import json
import os
import re
import sys
from contextlib import AbstractContextManager, nullcontext
from dataclasses import fields
from pathlib import Path
from typing import NoReturn

from threadpoolctl import threadpool_limits

from kernelviz.errors import InputError
from kernelviz.files.sources import OpenOptions, open_source
from kernelviz.scene.scene import Scene

FILE_HELP = "a table, a .kviz scene, example:NAME or lesson:NAME"


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def _size(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"(\d{1,9})[xX×](\d{1,9})", text.strip())):
        raise argparse.ArgumentTypeError(f"{text!r} is not WIDTHxHEIGHT, such as 800x600")
    return int(match[1]), int(match[2])


def _parser(command: str) -> Parser:
    descriptions = {
        "": "See and handle inner products and kernel methods. This opens the window; "
        "`kernelviz fit` and `kernelviz render` need none, and have their own --help.",
        "fit": "Print the fitted model's statistics as JSON.",
        "render": "Write a panel's figure as PNG, SVG or PDF.",
    }
    parser = Parser(prog=f"kernelviz {command}".strip(), description=descriptions[command])
    add = parser.add_argument
    add("file", metavar="FILE", nargs=None if command else "?", help=FILE_HELP)
    add("--columns", metavar="all|COL,COL,…", help="the inputs, each a name or a number from 1")
    add("--label", metavar="COL", help="the classes to predict")
    add("--target", metavar="COL", help="the number to predict")
    add(
        "--x",
        metavar="COL",
        help="the horizontal axis; with no --columns, only the axes are fitted",
    )
    add("--y", metavar="COL", help="the vertical axis")
    add("--plane", choices=("best", "pca"), help="through many columns; best if not given")
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--scale", choices=("auto", "none", "standard"), help="auto, for a table, if not given")
    add("--kernel", metavar="TEXT", help='such as "rbf(gamma=0.5)" or "poly(degree=2, c=1)"')
    add("--method", metavar="TEXT", help='such as "centroid" or "svm(C=1)"')
    if command == "fit":
        add("--test", metavar="FILE", type=Path, help="a table with the same columns to test on")
    if command == "render":
        add("-o", "--output", metavar="OUT", type=Path, required=True, help=".png, .svg or .pdf")
        add("--panel", metavar="NAME", help="regions, or a lesson's own figure, if not given")
        add("--size", metavar="WxH", type=_size, help="the layout size at 96 dpi")
        add(
            "--dpi", metavar="N", type=float, help="96 for PNG and 288 for SVG and PDF if not given"
        )
        add("--title", metavar="TEXT", default="", help="a title above the figure")
        add("--transparent", action="store_true", help="no white background")
    return parser


def _suitable_threads(scene: Scene) -> AbstractContextManager[object]:
    """Many columns make many small matrix products, which threads slow down on a busy machine."""
    return nullcontext() if scene.frame.is_whole else threadpool_limits(1, user_api="blas")


def _fit(arguments: argparse.Namespace, options: OpenOptions) -> None:
    from kernelviz.files.report import statistics
    from kernelviz.files.tables import read_table

    source = open_source(arguments.file, options, every_column=False)
    test = read_table(arguments.test, options.sheet) if arguments.test else None
    with _suitable_threads(source.scene):
        print(json.dumps(statistics(source, test), indent=2))


def _render(arguments: argparse.Namespace, options: OpenOptions) -> None:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from kernelviz.drawing.page import MAX_PIXELS, Page
    from kernelviz.drawing.recording import check_format
    from kernelviz.drawing.theme import application
    from kernelviz.panels import export
    from kernelviz.panels.registry import FIGURES

    is_png = check_format(arguments.output) == ".png"
    source = open_source(arguments.file, options, every_column=False)
    panel = arguments.panel or (source.lesson.steps[0].panels[0] if source.lesson else "regions")
    if panel not in FIGURES:
        raise InputError(f"There is no plot panel {panel!r}: try {', '.join(FIGURES)}.")
    size = arguments.size or FIGURES[panel].export_size
    sharpest = 96 * min(3, (MAX_PIXELS / max(1, size[0] * size[1])) ** 0.5 * 0.99)
    dpi = arguments.dpi if arguments.dpi is not None else 96 if is_png else sharpest
    page = Page(size, dpi, arguments.title, transparent=arguments.transparent)
    application()
    with _suitable_threads(source.scene):
        export.render(export.Export(panel, source.scene, page), arguments.output)
    if source.skipped_rows:
        print(f"Skipped {source.skipped_rows:,} of the rows for a missing value.")
    if source.left_out:
        print(source.left_out_text)
    if source.note:
        print(source.note)


def _window(arguments: argparse.Namespace, options: OpenOptions) -> None:
    from kernelviz.app.launch import launch

    source = open_source(arguments.file or "example:two-blobs", options)
    launch(source, is_given=bool(arguments.file), owns_process=True)


def main(argv: list[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else argv
    command = words[0] if words[:1] in (["fit"], ["render"]) else ""
    try:
        arguments = _parser(command).parse_args(words[1:] if command else words)
        options = OpenOptions(
            **{field.name: getattr(arguments, field.name) for field in fields(OpenOptions)}
        )
        {"fit": _fit, "render": _render, "": _window}[command](arguments, options)
    except InputError as error:
        print("kernelviz:", " ".join(str(error).splitlines()), file=sys.stderr)
        return 2
    return 0
