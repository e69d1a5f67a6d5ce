"""Tables in and out: read a file, choose its columns, extract the points."""

from kernelviz.files.tables.choosing import Choice, choose_columns
from kernelviz.files.tables.dataset import Dataset, TooManyPoints, extract
from kernelviz.files.tables.reading import parse_table, read_table
from kernelviz.files.tables.table import Column, Table
from kernelviz.files.tables.workbooks import SheetNeeded
from kernelviz.files.tables.writing import write_csv

__all__ = [
    "Choice",
    "Column",
    "Dataset",
    "SheetNeeded",
    "Table",
    "TooManyPoints",
    "choose_columns",
    "extract",
    "parse_table",
    "read_table",
    "write_csv",
]
