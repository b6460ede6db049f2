"""`clustering-explorer run ALGORITHM FILE`."""

import csv
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from pathlib import Path

from clustering.catalog import ALGORITHMS
from clustering.cli.flags import READING_FLAGS, flag_of, reading_note, run_parser
from clustering.cli.output import open_output
from clustering.cli.progress import progress_bar
from clustering.data.reading import Reading, read
from clustering.data.selection import Needs, first_selection
from clustering.errors import InputError
from clustering.export.results import rows_csv, summary_csv
from clustering.job import PAST_LIMIT, Job, make_job, uses_data_units
from clustering.parameters import parse_settings, spell
from clustering.source import from_reading
from clustering.steps import run

COLUMNS_LISTED = 30
WAYS_OUT = {
    "reading.unknown_encoding": " Here, that is --encoding.",
    "settings.too_many_rows": " Add --past-limit sample to use a sample.",
    "selection.no_categories": " Here, that is --categories.",
    "selection.no_classes": " Here, that is --class.",
}


def run_command(words: list[str]) -> None:
    parser = run_parser()
    flags = parser.parse_args(words)
    try:
        if _would_overwrite_input(flags):
            parser.error("The output would overwrite the input. Give it another name.")
        with open_output(flags.output) as output:
            with progress_bar(hidden=flags.quiet) as report:
                job, reading, content = _work(flags, report)
            output.write(content)
    except InputError as error:
        parser.error(f"{error}{WAYS_OUT.get(error.key, '')}")
    except BrokenPipeError:  # the reader, such as `head`, has all that it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return
    except OSError as error:
        parser.error(f"{error.filename or 'The output'}: {error.strerror}.")
    except KeyboardInterrupt:
        sys.exit(130)
    if not flags.quiet:
        print(_note(job, flags) + reading_note(reading), file=sys.stderr)


def _would_overwrite_input(flags: Namespace) -> bool:
    if not flags.output or flags.file == "-":
        return False
    return (
        Path(flags.output).is_file() and Path(flags.file).exists() and Path(flags.output).samefile(flags.file)
    )


def _work(flags: Namespace, report: Callable[[str], None]) -> tuple[Job, Reading, bytes]:
    report("Reading")
    job, reading = _job(flags)
    report("Clustering")
    steps = 0

    def count(step: object) -> None:
        nonlocal steps
        steps += 1
        report(f"Clustering, step {steps:,}")

    result = run(job.algorithm.steps(job.cloud, job.values), count)
    report("Writing")
    if getattr(result, "converged", True) is False and not flags.quiet:
        print("The run reached its round limit and did not converge.", file=sys.stderr)
    return job, reading, (summary_csv if flags.summary else rows_csv)(job, result)


def _job(flags: Namespace) -> tuple[Job, Reading]:
    given = {name: value for name, value in vars(flags).items() if value is not None}
    algorithm = ALGORITHMS[flags.algorithm]
    chosen, problems = parse_settings([*algorithm.parameters, PAST_LIMIT], given)
    if problems:
        raise problems[0]

    options = {name: given[name] for name in READING_FLAGS if name in given}
    reading = read(sys.stdin.buffer if flags.file == "-" else flags.file, **options)
    lists: dict[str, tuple[str, ...]] = {
        part: _names(given[part]) for part in ("numbers", "categories") if part in given
    }
    if "numbers" in lists and Needs.NUMBERS not in algorithm.needs:
        lists = {"categories": lists["numbers"]} | lists
    single = {part: given[part] for part in ("classes", "scaling") if part in given}
    source = from_reading(flags.file, reading, options).select(**lists, **single)
    labels = [*lists.get("categories", ()), *filter(None, [flags.classes])]
    if labels and "numbers" not in lists:
        source = source.select(numbers=first_selection(source.table, taken=labels).numbers)
    keep_units = "numbers" in lists or uses_data_units(algorithm, chosen)
    job = make_job(algorithm, source.resolved("none" if keep_units else None), chosen)
    if job.problem:
        raise job.problem
    return job, reading


def _names(words: str) -> tuple[str, ...]:
    """A list of columns is CSV, so a name with a comma in it can be quoted."""
    return tuple(dict.fromkeys(next(csv.reader([" ".join(words.splitlines())], skipinitialspace=True))))


def _note(job: Job, flags: Namespace) -> str:
    """What was chosen for the user, and what was left out."""
    cloud, total = job.cloud, len(job.source.table)
    note = f"Clustered {len(cloud):,} of {total:,} rows on {_listed(job.columns_used)}"
    if cloud.scaling and flags.scaling is None:
        note += f", with --scaling {job.source.selection.scaling}"
    for each in job.algorithm.parameters:
        if each.suggest and getattr(flags, each.name) is None:
            note += f", with {flag_of(each.name)} {spell(job.values[each.name])}"
    note += "." if len(cloud) == total else ". The others have an empty cluster."
    table = job.source.table
    unused = [name for name in table.columns if name not in job.columns_used and table[name].notna().any()]
    return f"{note} Not used: {_listed(unused)}." if unused and flags.numbers is None else note


def _listed(names: Sequence[str]) -> str:
    more = len(names) - COLUMNS_LISTED
    return ", ".join(map(repr, names[:COLUMNS_LISTED])) + (f" and {more:,} more" if more > 0 else "")
