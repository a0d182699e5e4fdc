"""Layout files in and out. Each reader is imported when a file of its kind is met."""

from __future__ import annotations

import re
from pathlib import Path

from scenarios import limits
from scenarios.errors import ScenarioError, shown
from scenarios.formats.drawing import Drawing
from scenarios.formats.grids import read_text_grid
from scenarios.site import Layout
from scenarios.tables import use_cases
from scenarios.tables.rows import TableOptions
from scenarios.tables.source import read_bytes, read_json, read_text, reading, suffix_of

__all__ = ["Drawing", "export_layout", "is_export", "is_layout_file", "read_layout"]

_LIF = (".json", ".lif")
_XML = (".xml", ".graphml")
_SHEETS = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")
_TEXT = (".txt", ".map")


def is_layout_file(path: Path) -> bool:
    return suffix_of(path) in (*_LIF, *_XML, *_SHEETS, *_TEXT) or use_cases.is_use_case(path)


def read_layout(
    path: Path,
    *,
    vehicle_type: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Drawing:
    """Reads by the file's suffix; one that names no other format is a drawn grid."""
    with reading(path):
        path = use_cases.file_in(path, use_cases.LAYOUT)
    suffix = suffix_of(path)
    with reading(path):
        if suffix in _LIF:
            from scenarios.formats.lif import read_lif

            return read_lif(read_json(path, limits.LAYOUT_BYTES, encoding), vehicle_type)
        if vehicle_type is not None:
            raise ScenarioError("only a LIF file has vehicle types", ("layout", "vehicle_type"))
        if suffix in _XML:
            return _read_xml(read_bytes(path, limits.LAYOUT_BYTES))
        if suffix not in _SHEETS:
            text = read_text(path, limits.LAYOUT_BYTES, encoding)
            if suffix == ".map" or not re.search(r"\S\t\S\t\S", text):
                return read_text_grid(text, is_map=suffix == ".map")
        from scenarios.formats.sheet_grids import read_sheet_grid

        return read_sheet_grid(path, TableOptions(encoding=encoding, sheet=sheet))


def _read_xml(xml: bytes) -> Drawing:
    from defusedxml import DefusedXmlException, ElementTree

    xml = xml.lstrip(b" \t\r\n")
    try:
        root = ElementTree.fromstring(xml)
    except DefusedXmlException:
        raise ScenarioError("XML entities are not read; save the file without them") from None
    except ElementTree.ParseError as error:
        reason = str(error).partition(": line")[0]
        raise ScenarioError(f"not valid XML: {reason}", line=error.position[0]) from None
    except (LookupError, ValueError) as error:
        raise ScenarioError(f"the XML's encoding cannot be read: {error}") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    if root.tag == "graphml":
        from scenarios.formats.graphml import read_graphml

        return read_graphml(xml)
    if root.tag == "model":
        from scenarios.formats.opentcs import read_opentcs

        return read_opentcs(root)
    raise ScenarioError(f"expected an openTCS <model> or <graphml>, got {shown(root.tag)}")


def export_layout(layout: Layout, path: Path) -> str:
    """The text of a LIF or GraphML file, whichever the suffix of `path` asks for."""
    from scenarios.formats.export import graphml_text, lif_text

    if path.suffix.lower() in _LIF:
        return lif_text(layout)
    if path.suffix.lower() == ".graphml":
        return graphml_text(layout)
    raise ScenarioError("expected a name that ends in .json (LIF) or .graphml", file=path)


def is_export(path: Path) -> bool:
    """Whether `export_layout` gave this file."""
    from scenarios.formats.export import CREATOR

    with reading(path), path.open("rb") as file:
        start = file.read(100).decode(errors="replace")
    return f'"creator": "{CREATOR}"' in start or f"<!-- {CREATOR} -->" in start
