"""`clustering-explorer [--host H] [--port N] [--memory GB]`."""

import argparse
import os
from contextlib import suppress
from pathlib import Path

lazy from streamlit.web.cli import main as streamlit  # slow to load, so not for --help

from clustering.cli.parser import Parser
from clustering.server.memory import BUDGET_VARIABLE, DEFAULT_GIGABYTES


def serve_command(words: list[str]) -> None:
    parser = Parser(
        prog="clustering-explorer",
        description="Serve Clustering Explorer, to open in a browser.",
        epilog="To cluster a file without the browser, see: clustering-explorer run --help",
    )
    parser.add_argument(
        "--host", help="address to listen on (default: this machine only; 0.0.0.0 for a class)"
    )
    parser.add_argument("--port", type=_port, help="port to listen on (default: 8501, or the next free one)")
    parser.add_argument(
        "--memory",
        type=_gigabytes,
        metavar="GB",
        help=f"how much the server may use; larger jobs wait or are refused (default: {DEFAULT_GIGABYTES})",
    )
    arguments = parser.parse_args(words)
    if arguments.memory:
        os.environ[BUDGET_VARIABLE] = str(arguments.memory)

    options = {"--server.address": arguments.host, "--server.port": arguments.port}
    streamlit(["run", str(_app_file()), *(f"{flag}={value}" for flag, value in options.items() if value)])


def _port(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 65535:
        raise argparse.ArgumentTypeError("must be a whole number from 1 to 65535")
    return int(text)


def _gigabytes(text: str) -> float:
    with suppress(ValueError):
        if float(text) >= 1:
            return float(text)
    raise argparse.ArgumentTypeError("must be a number of gigabytes, at least 1")


def _app_file() -> Path:
    """A wheel holds the app inside the package; a checkout has it beside the package."""
    package = Path(__file__).parent.parent
    installed = package / "webapp" / "app.py"
    return installed if installed.exists() else package.parent / "app.py"
