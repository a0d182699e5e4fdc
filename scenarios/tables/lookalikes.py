"""SKUs that are probably one and the same, spelled differently in two rows or two files."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable

from scenarios.errors import listing, shown


def lookalike_notes(skus: Iterable[str]) -> list[str]:
    """They stay apart, for a warehouse may really have both 0123 and 123."""
    spellings: dict[str, list[str]] = {}
    for sku in dict.fromkeys(skus):
        plain = unicodedata.normalize("NFKC", sku).casefold().lstrip("0").removesuffix(".")
        spellings.setdefault(plain, []).append(sku)
    pairs = [" / ".join(map(shown, same)) for same in spellings.values() if len(same) > 1]
    if not pairs:
        return []
    return [
        "SKUs that differ only in letter case or leading zeros count as different ones, "
        f"though a spreadsheet may have changed them: {listing(pairs, 3)}"
    ]
