"""The lines of UTF-8 text, found without splitting all of it."""

import numpy as np

from clustering.data.limits import LINE_MEGABYTES, LONGEST_LINE, check_shape
from clustering.data.records import MARKED
from clustering.errors import InputError

INVISIBLE = [mark.encode() for mark in "\0\x1a\ufeff\u200b"]
MOST_LINES_JUDGED = 50_000
MANY_BYTES, FEW_ROWS = 2**18, 30


def plain_lines(data: bytes) -> bytes:
    """Lines that end in a line feed, without the invisible marks that editors and exports leave."""
    for mark in INVISIBLE:
        if mark[0] in data:  # one byte is far quicker to look for
            data = data.replace(mark, b"")
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n")
    if b"\r" in data:  # old Macs end a line with it, and Python's csv on Windows doubles it
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data


def count_lines(data: bytes) -> int:
    """Blank lines at the end do not count. Refuses far too many lines, and one that fills a whole block."""
    tail = data[-1000:]
    text = np.frombuffer(data, np.uint8, len(data) - len(tail) + len(tail.rstrip()))
    count = 1
    for start in range(0, len(text), LONGEST_LINE):
        block = text[start : start + LONGEST_LINE]
        ends = int(np.count_nonzero(block == ord("\n")))
        if not ends and len(block) == LONGEST_LINE:
            raise InputError("reading.too_long_line", line=count, limit=LINE_MEGABYTES)
        count += ends
    check_shape(count // 3, 1)  # generous, since lines may be blank; rows are counted exactly later
    return count


def first_lines(data: bytes, skip: int, rows: int) -> list[str]:
    """`skip` lines and enough for so many rows, or for fewer if they are long. They end outside quotes."""
    size = 2**14
    while size < len(data):
        head = data[:size].rpartition(b"\n")[0].decode()
        lines = head.split("\n")
        filled = sum(bool(line.strip()) and not MARKED.match(line) for line in lines[skip:])
        is_enough = filled > (rows if size < MANY_BYTES else FEW_ROWS) and head.count('"') % 2 == 0
        if is_enough or len(lines) > MOST_LINES_JUDGED or size > 2 * LONGEST_LINE:
            return lines
        size *= 2
    return data.decode().split("\n")
