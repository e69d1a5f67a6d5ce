"""The arguments that every command takes."""

import argparse
from dataclasses import fields
from typing import NoReturn

from kernelviz.errors import InputError
from kernelviz.files.sources import OpenOptions

FILE_HELP = "a table, a .kviz scene, example:NAME or lesson:NAME"


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def common_parser(command: str, description: str) -> Parser:
    parser = Parser(prog=f"kernelviz {command}".strip(), description=description)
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
    add(
        "--sheet", metavar="NAME", help="a workbook's sheet, a zip's file, or a .mat or .npz matrix"
    )
    add("--encoding", metavar="NAME", help="of a text file that is not Unicode, such as cp1251")
    add("--scale", choices=("auto", "none", "standard"), help="auto, for a table, if not given")
    add("--kernel", metavar="TEXT", help='such as "rbf(gamma=0.5)" or "poly(degree=2, c=1)"')
    add("--method", metavar="TEXT", help='such as "centroid" or "svm(C=1)"')
    return parser


def open_options(arguments: argparse.Namespace) -> OpenOptions:
    names = [field.name for field in fields(OpenOptions)]
    return OpenOptions(**{name: getattr(arguments, name) for name in names})
