"""`kernelviz render`: write a figure to a file."""

import argparse
import os
import re
import sys
from pathlib import Path
from typing import cast

from kernelviz.api.rendering import RenderOptions, render
from kernelviz.app.system import require_qt
from kernelviz.cli.arguments import Parser, common_parser, open_options
from kernelviz.cli.terminal import showing_progress
from kernelviz.files.render_options import check_format
from kernelviz.files.sources import open_source

SWITCHES = {
    "rings": "the rings around misclassified points",
    "shading": "the regions' colour, or a curve's bands",
    "grid": "the grid",
    "legend": "the legend",
    "caption": "the line that states the model",
}


def _size(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"(\d{1,9})[xX×](\d{1,9})", text.strip())):
        raise argparse.ArgumentTypeError(f"{text!r} is not WIDTHxHEIGHT, such as 800x600")
    return int(match[1]), int(match[2])


def _parser() -> Parser:
    parser = common_parser(
        "render", "Write a panel's figure as a picture, or its motion as a film."
    )
    add = parser.add_argument
    add(
        "-o",
        "--output",
        metavar="OUT",
        type=Path,
        required=True,
        help=".png, .svg, .pdf, .gif, .mp4 or .html",
    )
    add("--panel", metavar="NAME", help="regions, or a lesson's own figure, if not given")
    add("--size", metavar="WxH", type=_size, help="the layout size at 96 dpi")
    add("--dpi", metavar="N", type=float, help="from 96 to 288 if not given, by the format")
    add("--title", metavar="TEXT", help="a title above the figure")
    add("--transparent", action="store_true", help="no white background")
    add = parser.add_argument_group("motion and handouts").add_argument
    add("--sweep", metavar="NAME=FROM:TO", help="a parameter, step, lift, turn or fixed column")
    add("--frames", metavar="N", type=int, help="how many frames a sweep has; 60 if not given")
    add("--step", metavar="N|all", help="a lesson's step, or a page for each as PDF or HTML")
    add("--solutions", action="store_true", help="a lesson's tasks done, and not as they begin")
    add = parser.add_argument_group("axes and marks").add_argument
    for axis in "xy":
        add(f"--{axis}lim", metavar=("FROM", "TO"), nargs=2, help="the axis's limits")
        add(f"--{axis}label", metavar="TEXT", help="the axis's title")
    add("--marker-size", metavar="N", type=float, help="times the usual size, from 0.2 to 5")
    for name, words in SWITCHES.items():
        add(f"--no-{name}", dest=name, action="store_false", help=f"leave out {words}")
    # Before Python 3.14, argparse takes a limit such as -1e3 for an option.
    parser._negative_number_matcher = re.compile(r"-\.?\d")
    return parser


def _render_options(arguments: argparse.Namespace) -> RenderOptions:
    given = {name: value for name, value in vars(arguments).items() if value is not None}
    options = {name: given[name] for name in RenderOptions.__annotations__ if name in given}
    return cast(RenderOptions, options)


def run(words: list[str]) -> None:
    arguments = _parser().parse_args(words)
    # This process will never open a window. But offscreen, Qt finds none of Windows's fonts.
    if sys.platform != "win32":
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    require_qt()
    check_format(arguments.output)  # before a long read
    with showing_progress():
        source = open_source(arguments.file, open_options(arguments), every_column=False)
        render(source, arguments.output, _render_options(arguments))
    for remark in source.remarks:
        print(remark)
