"""Bytes become UTF-8 text, which is what Arrow reads."""

import locale
import os
import re

import chardet
import pyarrow as pa
from chardet.pipeline import orchestrator

from clustering.data.limits import MAX_BYTES
from clustering.errors import InputError

# chardet rules out Chinese and Japanese if few different characters occur, as in a column of 男 and 女.
# This setting is private, so requirements.txt caps chardet's version.
orchestrator._CJK_MIN_LEAD_DIVERSITY = 0

# The encoding that Windows saves text in, and the languages in which it does.
LOCAL_ENCODINGS = {
    "big5hkscs": ("zh-tw", "zh-hk", "zh-mo", "zh-hant"),
    "cp932": ("ja",),
    "cp949": ("ko",),
    "cp1250": ("bs", "cs", "hr", "hu", "pl", "ro", "sk", "sl", "sq", "sr-latn"),
    "cp1251": ("be", "bg", "kk", "ky", "mk", "mn", "ru", "sr", "uk"),
    "cp1253": ("el",),
    "cp1254": ("az", "tr"),
    "cp1255": ("he",),
    "cp1256": ("ar", "fa", "ur"),
    "cp1257": ("et", "lt", "lv"),
    "cp874": ("th",),
}
ENCODINGS = ("utf_8", "utf_16", "cp1252", "gb18030", *LOCAL_ENCODINGS)  # for a menu

# What chardet may answer for anyone, and what a `Reading` calls it. Each further candidate would be
# mistaken for some Windows-1252 files, so only the user's own language adds one, as in a browser.
CANDIDATES = {
    **dict.fromkeys(["ascii", "utf-8", "utf-8-sig"], "utf_8"),
    **{name: name.replace("-", "_") for name in ["utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252"]},
}
BLOCK = 2**13


def to_utf8(data: bytes, encoding: str | None, language: str | None) -> tuple[bytes, str]:
    """The text in UTF-8, and the encoding that it was in."""
    failure = "reading.wrong_encoding" if encoding else "reading.unknown_encoding"
    encoding = encoding or _detect(data, language)
    try:
        if encoding in ("utf_8", None):  # Arrow checks it without the copy that decoding makes
            ends = pa.array([0, len(data)], pa.int32()).buffers()[1]
            pa.StringArray.from_buffers(1, ends, pa.py_buffer(data)).validate(full=True)
            return data, "utf_8"
        return data.decode(encoding).encode(), encoding
    except LookupError, ValueError:
        raise InputError(failure, value=encoding) from None


def _detect(data: bytes, language: str | None) -> str | None:
    """The encoding, or None if none fits or there are many control characters, as in a padded file."""
    local = _computers_encoding() if language is None else _encoding_for(language)
    candidates = CANDIDATES | {local: local} if local else CANDIDATES
    guess = chardet.detect(
        _evidence(data),
        include_encodings=candidates,
        max_bytes=MAX_BYTES,
        compat_names=False,
        no_match_encoding=None,
    )
    return guess["encoding"] and candidates[guess["encoding"]]


def _evidence(data: bytes) -> bytes:
    """chardet weighs only the start of what it is given, so that should not be a long run of ASCII."""
    blocks = range(0, len(data), BLOCK)
    start = next((at for at in blocks if not data[at : at + BLOCK].isascii()), None)
    return data[:BLOCK] if start is None else data[start:]


def _encoding_for(language: str) -> str | None:
    """`language` is a browser's tag, such as zh-Hant-TW, or a locale, such as ja_JP.UTF-8."""
    parts = re.split("[-_.@]", language.lower())
    tags = ("-".join(parts[:2]), parts[0])
    return next((name for tag in tags for name, users in LOCAL_ENCODINGS.items() if tag in users), None)


def _computers_encoding() -> str | None:
    """Unix names its language in the environment, and Windows names the encoding itself."""
    language = os.environ.get("LC_ALL") or os.environ.get("LANG", "")
    code_page = locale.getencoding().replace("cp950", "big5hkscs")
    return code_page if code_page in LOCAL_ENCODINGS else _encoding_for(language)
