"""`clustering-explorer [--host H] [--port N]`."""

import argparse
from pathlib import Path

from clustering.cli.parser import Parser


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
    arguments = parser.parse_args(words)

    from streamlit.web.cli import main as streamlit  # slow to load, so not for --help

    options = {"--server.address": arguments.host, "--server.port": arguments.port}
    streamlit(["run", str(_app_file()), *(f"{flag}={value}" for flag, value in options.items() if value)])


def _port(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 65535:
        raise argparse.ArgumentTypeError("must be a whole number from 1 to 65535")
    return int(text)


def _app_file() -> Path:
    """A wheel holds the app inside the package; a checkout has it beside the package."""
    package = Path(__file__).parent.parent
    installed = package / "webapp" / "app.py"
    return installed if installed.exists() else package.parent / "app.py"
