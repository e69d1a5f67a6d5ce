"""Messages name the command line's options, and Python's users know them as keywords."""

import re

OPTION = re.compile(r"--(columns|label|target|plane|sheet|encoding)\b")
AXIS_OPTIONS = re.compile(r"--x and --y|--[xy]\b")


def in_keywords(message: str) -> str:
    message = message.replace("--columns all", 'columns="all"')
    return AXIS_OPTIONS.sub("axes=", OPTION.sub(r"\1=", message))
