"""A SLAPStack use-case folder, which may stand wherever one of its three files is wanted."""

from pathlib import Path

LAYOUT, ORDERS, STOCK = "1_layout.csv", "2_orders.json", "3_initial_fill_lvl.json"


def is_use_case(path: Path) -> bool:
    return (path / LAYOUT).is_file()


def file_in(path: Path, name: str) -> Path:
    return path / name if is_use_case(path) else path
