"""Tables in and out: read a file, choose its columns, extract its dataset."""

from kernelviz.files.tables.choice import Choice
from kernelviz.files.tables.choosing import choose_columns
from kernelviz.files.tables.extracting import TooManyPoints, extract
from kernelviz.files.tables.reading import parse_table, read_table
from kernelviz.files.tables.sheets import SheetNeeded
from kernelviz.files.tables.table import Column, Table, Unreadable
from kernelviz.files.tables.typed import table_of
from kernelviz.files.tables.writing import write_csv

__all__ = [
    "Choice",
    "Column",
    "SheetNeeded",
    "Table",
    "TooManyPoints",
    "Unreadable",
    "choose_columns",
    "extract",
    "parse_table",
    "read_table",
    "table_of",
    "write_csv",
]
