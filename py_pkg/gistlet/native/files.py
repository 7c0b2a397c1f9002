"""Reads the command line's input."""

import sys
from pathlib import Path

from charset_normalizer import from_bytes

from gistlet.text.cleaning import is_blank

# Without a shortlist, short Western text is often taken for a rarer code page.
_ENCODINGS = [
    "utf_8",
    "utf_16",
    "utf_16_le",
    "utf_16_be",
    "utf_32",
    "cp1252",
    "cp1251",
    "cp1254",
    "cp932",
    "gb18030",
    "cp949",
    "cp1256",
]


def read_text(name: str) -> str:
    """The text of a file, or of standard input for "-"."""
    data = sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes()
    label = "Standard input" if name == "-" else name
    match = from_bytes(data, cp_isolation=_ENCODINGS).best()
    if match is None or "\0" in str(match) or data.startswith(b"%PDF-"):
        raise ValueError(f"{label} is binary, or in an encoding that cannot be told. Save it as UTF-8 text.")
    if is_blank(str(match)):
        raise ValueError(f"{label} is empty.")
    return str(match)
