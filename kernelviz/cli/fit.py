"""`kernelviz fit`: print a model's statistics."""

import json
from pathlib import Path

from kernelviz.api.threads import suitable_threads
from kernelviz.cli.arguments import common_parser, open_options
from kernelviz.cli.terminal import showing_progress
from kernelviz.files.sources import open_source
from kernelviz.files.tables import read_table


def run(words: list[str]) -> None:
    from kernelviz.files.statistics import statistics

    parser = common_parser("fit", "Print the fitted model's statistics as JSON.")
    add = parser.add_argument
    add("--test", metavar="FILE", type=Path, help="a table with the same columns to test on")
    arguments = parser.parse_args(words)
    with showing_progress():
        source = open_source(arguments.file, open_options(arguments), every_column=False)
        test = read_table(arguments.test, arguments.sheet) if arguments.test else None
        with suitable_threads(source.scene):
            figures = statistics(source, test)
    print(json.dumps(figures, indent=2))
