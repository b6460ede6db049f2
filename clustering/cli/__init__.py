"""The `clustering-explorer` command: serve the app, or `run` an algorithm on a file."""

import sys


def main() -> None:
    # Each side loads slow libraries that the other has no use for.
    if sys.argv[1:2] == ["run"]:
        from clustering.cli.run import run_command

        run_command(sys.argv[2:])
    else:
        from clustering.cli.serve import serve_command

        serve_command(sys.argv[1:])
