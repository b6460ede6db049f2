"""Excel workbooks are opened in a process of their own.

Calamine ends its process when it runs out of memory, and a small damaged file can ask for any amount.
"""

import os
import pickle
import subprocess
import sys

from clustering.data.sheets import XLS, XLSX, SheetText
from clustering.errors import InputError

MOST_SECONDS = 120


def is_workbook(data: bytes) -> bool:
    return data.startswith((XLSX, XLS))


def read_sheet(data: bytes, sheet: str | None, decimal: str) -> SheetText:
    try:
        reader = subprocess.run(
            [sys.executable, "-P", "-c", "from clustering.data.sheets import main; main()"],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            input=pickle.dumps((data, sheet, decimal)),
            capture_output=True,
            timeout=MOST_SECONDS,
            check=True,
        )
    except subprocess.SubprocessError:
        raise InputError("reading.bad_workbook") from None
    answer: SheetText | InputError = pickle.loads(reader.stdout)
    if isinstance(answer, InputError):
        raise answer
    return answer
