"""What both commands share."""

import argparse
from typing import NoReturn


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """One line, and with no control characters, since it may quote the user's file."""
        line = "".join(letter if letter.isprintable() else " " for letter in message)
        self.exit(2, f"clustering-explorer: error: {line}\n")
