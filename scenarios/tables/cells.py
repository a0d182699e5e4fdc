"""Keeps a user's name from running as a formula when a spreadsheet opens one of our CSV files."""

import re

# Apostrophes in front count too, so that `from_text` undoes `as_text` for every name.
FORMULA = r"'*(?:[\t\r\n]|\s*[=+\-@])"
_FORMULA = re.compile(FORMULA)
_NUMBER = re.compile(r"[+-]?[0-9]+(\.[0-9]+)?([eE][+-]?[0-9]+)?")


def as_text(name: str) -> str:
    """The name, behind an apostrophe if it begins as a formula does."""
    return f"'{name}" if _FORMULA.match(name) and not _NUMBER.fullmatch(name) else name


def from_text(cell: str) -> str:
    """The name that `as_text` was given."""
    return cell[1:] if cell.startswith("'") and as_text(cell[1:]) == cell else cell
