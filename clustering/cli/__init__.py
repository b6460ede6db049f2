"""The `clustering-explorer` command: serve the app, or `run` an algorithm on a file."""

import gc
import sys


def main() -> None:
    # Each side loads slow libraries that the other has no use for.
    if sys.argv[1:2] == ["run"]:
        # Python would search the libraries' objects for garbage again and again, and once more on exit.
        gc.disable()
        from clustering.cli.run import run_command

        gc.freeze()
        gc.enable()
        run_command(sys.argv[2:])
        gc.freeze()
    else:
        from clustering.cli.serve import serve_command

        serve_command(sys.argv[1:])
