"""How people write numbers and gaps. The patterns suit both Python's `re` and Arrow's RE2."""

import re

# Matched in this letter case, because "Na" and "Nan" are names.
MISSING = frozenset(
    {"", "NA", "na", "N/A", "n/a", "N.A.", "n.a.", "<NA>", "NaN", "nan", "NAN", "-nan", "NULL", "null", "\\N"}
    | {"None", "none", "missing", "?", ".", "..", "-", "--", "–", "—", "缺失", "无"}
    | {"unknown", "Unknown", "UNKNOWN", "未知"}
    | {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"}
)
TRUE, FALSE = ("True", "TRUE", "true"), ("False", "FALSE", "false")

# Full-width forms, typographic minus signs, and the spaces and apostrophes that group thousands.
TO_ASCII = str.maketrans("０１２３４５６７８９．，＋－％−–’\u00a0\u2009\u202f", "0123456789.,+-%--'   ")

CURRENCY = "[$€£¥￥₹]"
PLAIN_NUMBER = r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
AMOUNT = f"[+-]?{CURRENCY}?{PLAIN_NUMBER}(?:{CURRENCY}|%)?"  # as the reader leaves a number in a text column
OTHER_MARK = {".": ",", ",": "."}


def _number_with(decimal: str) -> str:
    grouped = rf"[1-9][0-9]{{0,2}}(?:[{OTHER_MARK[decimal]} '][0-9]{{3}})+"
    digits = rf"(?:(?:{grouped}|[0-9]+)(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][+-]?[0-9]+)?"
    amount = rf"(?:{CURRENCY} ?)?{digits}(?: ?(?:{CURRENCY}|%))?"
    # Accountants write a negative number as (5) or 5-.
    return rf"(?:[+-]?{amount}|{CURRENCY}-{digits}|\({amount}\)|{amount}-|[+-]?(?i:inf|infinity))"


NUMBER_WITH = {mark: _number_with(mark) for mark in OTHER_MARK}
NUMBER = "|".join(NUMBER_WITH.values())
DATE = (
    r"(?:[0-9]{1,4}[-/.年][0-9]{1,2}[-/.月][0-9]{1,4}日?|[0-9]{4}-[0-9]{2}"
    r"|[0-9]{1,2}[ -][A-Za-z]{3,9}[ -][0-9]{2,4}|[A-Za-z]{3,9} [0-9]{1,2}, [0-9]{4})"
    r"(?:[ T][0-9]{1,2}:[0-9]{2}.*)?"
)

LONGEST_VALUE = 400  # any float fits, and matching a longer cell would only take time
_VALUE = re.compile(f"(?P<number>{NUMBER})|(?P<date>{DATE})")


def kind_of(cell: str) -> str:
    """One of "gap", "number", "date" and "word", however the cell is written."""
    if cell in MISSING:
        return "gap"
    written = cell if cell.isascii() else cell.translate(TO_ASCII)
    found = _VALUE.fullmatch(written) if len(written) <= LONGEST_VALUE else None
    return str(found.lastgroup) if found else "word"


def is_value(cell: str) -> bool:
    return kind_of(cell) in ("number", "date")
