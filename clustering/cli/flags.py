"""The flags of `clustering-explorer run`, from the declarations."""

import argparse

from clustering.catalog import ALGORITHMS
from clustering.cli.parser import Parser
from clustering.data.reading import Reading
from clustering.data.scaling import SCALINGS
from clustering.declaration.algorithm import Algorithm
from clustering.job import PAST_LIMIT
from clustering.locales import text, texts
from clustering.parameters import Choice, Parameter, spell

READING_FLAGS = (
    "separator",
    "decimal",
    "header",
    "header_rows",
    "skip",
    "comments",
    "encoding",
    "language",
    "sheet",
)
_PICKS = {None: "", "places": ", or places as X,Y;X,Y", "points": ", or rows from 0 as 7,2,28"}


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


def reading_note(reading: Reading) -> str:
    """What was unusual about the file, as sentences to append, with the flags that read it otherwise."""
    note = "" if reading.encoding in (None, "utf_8") else f" Read with --encoding {reading.encoding}."
    if reading.skipped:
        lines = "1 line" if reading.skipped == 1 else f"{reading.skipped:,} lines"
        note += f" Skipped {lines} of titles, comments or header (see --skip, --no-comments, --header-rows)."
    return note


def run_parser() -> Parser:
    parser = Parser(
        prog="clustering-explorer run",
        description="Cluster a file, and print its rows as CSV with a cluster column (-1 is noise).",
        epilog="Example: clustering-explorer run dbscan points.csv --eps 2 --min-pts 15",
    )
    commands = parser.add_subparsers(dest="algorithm", metavar="ALGORITHM", required=True)
    for name, algorithm in ALGORITHMS.items():
        title, idea = text(f"{name}.title", "en"), text(f"{name}.idea", "en")
        command = commands.add_parser(name, help=title, description=idea, allow_abbrev=False)
        _add_flags(command, algorithm)
    return parser


def _add_flags(command: argparse.ArgumentParser, algorithm: Algorithm) -> None:
    command.add_argument(
        "file",
        metavar="FILE",
        help="text table, Excel workbook, ARFF, Parquet, .npy or .mat; - is standard input",
    )
    settings = command.add_argument_group("settings")
    for each in algorithm.parameters:
        settings.add_argument(flag_of(each.name), help=_help(algorithm, each).replace("%", "%%"))
    settings.add_argument(
        flag_of(PAST_LIMIT.name),
        choices=PAST_LIMIT.options,
        help="with too many rows: refuse, or use a sample",
    )

    columns = command.add_argument_group("columns (by default as on the page; 1, 2, ... without a header)")
    columns.add_argument("--columns", dest="numbers", metavar="A,B,...", help="default: every measurement")
    columns.add_argument("--categories", metavar="A,B,...", help="the columns of categories")
    columns.add_argument("--class", dest="classes", metavar="NAME", help="the class column")
    columns.add_argument(
        "--scaling",
        choices=SCALINGS,
        help="default: as needed; none with --columns or a length such as --eps",
    )

    reading = command.add_argument_group("reading (by default worked out from the file)")
    reading.add_argument(
        "--separator", type=lambda word: word.replace("\\t", "\t"), help="one character, \\t, or '' for none"
    )
    reading.add_argument("--decimal", metavar="MARK", help=". or ,")
    reading.add_argument(
        "--header", action=argparse.BooleanOptionalAction, help="the first row names the columns"
    )
    reading.add_argument(
        "--header-rows", type=int, metavar="N", help="the header's rows; the first has the names"
    )
    reading.add_argument("--skip", type=int, metavar="N", help="the lines above the table")
    reading.add_argument(
        "--comments", action=argparse.BooleanOptionalAction, help="skip comments that start with #, %% or //"
    )
    reading.add_argument("--encoding", help="such as utf-8, gb18030, cp932, cp1251 or cp1252")
    reading.add_argument(
        "--language",
        metavar="TAG",
        help="whose encoding to consider too, such as ja; default: this computer's",
    )
    reading.add_argument("--sheet", help="a workbook's sheet or a .mat file's variable, by name")

    output = command.add_argument_group("output")
    output.add_argument("-o", "--output", metavar="FILE", help="default: standard output")
    output.add_argument(
        "--summary", action="store_true", help="a row for each cluster, with its centre, instead"
    )
    output.add_argument("-q", "--quiet", action="store_true", help="no notes or progress on standard error")


def _help(algorithm: Algorithm, parameter: Parameter) -> str:
    words = texts("player", "en") | texts(algorithm.name, "en")
    meaning = words.get(f"{parameter.name}_help", words[parameter.name]).rstrip(".")
    if isinstance(parameter, Choice):
        meaning += f": {', '.join(parameter.options)}{_PICKS[parameter.picks]}"
    default = "from the data" if parameter.suggest else spell(parameter.default) or "none"
    return f"{meaning} (default: {default})"
