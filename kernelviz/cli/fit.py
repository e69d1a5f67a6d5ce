"""`kernelviz fit`: print a model's statistics."""

import json
from pathlib import Path

from kernelviz.cli.arguments import common_parser, open_options
from kernelviz.cli.terminal import showing_progress
from kernelviz.files.sources import open_source
from kernelviz.files.tables import read_table


def run(words: list[str]) -> None:
    from kernelviz.api.loaded_scene import LoadedScene

    parser = common_parser("fit", "Print the fitted model's statistics as JSON.")
    add = parser.add_argument
    add("--test", metavar="FILE", type=Path, help="a table with the same columns to test on")
    add("--tune", action="store_true", help="first find the best parameters, without the test rows")
    arguments = parser.parse_args(words)
    options = open_options(arguments)
    with showing_progress():
        scene = LoadedScene(open_source(arguments.file, options, every_column=False))
        test = None
        if arguments.test:  # before tuning, which may be a long wait for a misspelt name
            test = read_table(arguments.test, options.sheet, encoding=options.encoding)
        if arguments.tune:
            scene = scene.tune()
        figures = scene.figures(test)
    print(json.dumps(figures, indent=2))
