"""Names in cells. One that we write must never run as a formula in a spreadsheet."""

import re
import unicodedata

# Apostrophes in front count too, so that `from_text` undoes `as_text` for every name.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@])")
_NUMBER = re.compile(r"[+-]?[0-9]+(\.[0-9]+)?([eE][+-]?[0-9]+)?")


def plain(name: str) -> str:
    """The name with one spelling for each accent and for a space, since the eye cannot tell."""
    return unicodedata.normalize("NFC", name).replace("\N{NO-BREAK SPACE}", " ")


def as_text(name: str) -> str:
    """The name, behind an apostrophe if it begins as a formula does."""
    return f"'{name}" if _FORMULA.match(name) and not _NUMBER.fullmatch(name) else name


def from_text(cell: str) -> str:
    """The name that `as_text` was given."""
    return cell[1:] if cell.startswith("'") and as_text(cell[1:]) == cell else cell
