"""What a table's rows look like, which tells them from its header, titles and comments."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mode

from clustering.data.records import DECORATION, LIKELY_COMMENT, MARKED, SPACES, Record
from clustering.data.spelling import MISSING, kind_of

COLUMNS_JUDGED = 200


@dataclass(frozen=True)
class Shape:
    separator: str
    width: int
    kinds: dict[int, str]  # "number" or "date", for the columns that hold values
    has_comments: bool = True

    def count(self, row: Record) -> tuple[int, int]:
        """In the columns that hold values: how many of the row's cells are values, and how many words."""
        cells = self.aligned(row)
        found = [(kind_of(cells[at]), kind) for at, kind in self.kinds.items() if at < len(cells)]
        values = sum(kind == usual for kind, usual in found)
        return values, sum(kind != "gap" for kind, _ in found) - values

    def aligned(self, row: Record) -> list[str]:
        """R gives its row names no heading, so its header lacks the first cell."""
        is_short = (
            1 < len(row.cells) == self.width - 1 and 0 not in self.kinds and self.width - 1 in self.kinds
        )
        return ["", *row.cells] if is_short and kind_of(row.cells[-1]) == "word" else row.cells

    def is_title(self, row: Record) -> bool:
        return self.width > 1 and not any(self.aligned(row)[1:])

    def is_comment(self, row: Record) -> bool:
        """A line that starts with #, % or // is a comment, unless it looks like the table's other rows."""
        if not self.has_comments:
            return False
        if DECORATION.match(row.text):
            return True
        if not MARKED.match(row.text) or row.cells[0] in MISSING:
            return False
        if self.separator == SPACES and LIKELY_COMMENT.match(row.text):
            return True  # any sentence with the right number of words would look like a row
        if 0 in self.kinds or not 1 < row.used_width <= self.width:
            return True
        values, words = self.count(row)
        return values < words or not (values or len(row.cells) == self.width)


def find_shape(rows: Sequence[Record], separator: str, has_comments: bool) -> Shape:
    """The table's shape, judged by the lower half of the rows: the upper may be titles and notes."""
    plain = [row for row in rows if not LIKELY_COMMENT.match(row.text)]
    judged = plain if len(plain) > 1 else [row for row in rows if row.used_width > 1] or rows
    lower = [row.cells for row in judged[len(judged) // 2 :]]
    width = mode(map(len, reversed(lower)))
    full = [cells for cells in lower if len(cells) == width]
    kinds = {}
    for at in range(min(width, COLUMNS_JUDGED)):
        found = Counter(kind_of(cells[at]) for cells in full)
        kind = max(("number", "date"), key=found.__getitem__)
        if found[kind] >= max(1, found["word"]):
            kinds[at] = kind
    return Shape(separator, width, kinds, has_comments)
