"""`kernelviz [FILE]`: open the window."""

from kernelviz.cli.arguments import common_parser, open_options
from kernelviz.cli.terminal import showing_progress
from kernelviz.files.sources import open_source

DESCRIPTION = (
    "See and handle inner products and kernel methods. This opens the window; "
    "`kernelviz fit` and `kernelviz render` need none, and have their own --help."
)


def run(words: list[str]) -> None:
    from kernelviz.app.launch import launch

    arguments = common_parser("", DESCRIPTION).parse_args(words)
    with showing_progress():
        source = open_source(arguments.file or "example:two-blobs", open_options(arguments))
    launch(source, is_given=bool(arguments.file), owns_process=True)
