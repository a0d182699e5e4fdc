"""One HTML file with its styles, scripts, pictures and data inside it."""

from __future__ import annotations

import base64
import re
from importlib.metadata import version
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from analysis import wording

HERE = Path(__file__).parent


def write_page(folder: Path, template: str, **context: Any) -> None:
    """Whatever `context` holds is escaped, so a user's names stay text."""
    pages = Environment(
        loader=FileSystemLoader(HERE / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_printable,
    )
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    pages.filters |= {"sentence": wording.sentence_case, "png": _png, "keys": _keys_as_code}
    pages.globals |= {"static": _static, "version": version("neurohaul")}
    page = pages.get_template(template).render(context)
    (folder / "report.html").write_text(page, encoding="utf-8")


def _printable(value: object) -> object:
    return wording.printable(value) if type(value) is str else value


def _keys_as_code(text: str) -> Markup:
    """Notes name a scenario's keys in backticks."""
    return Markup(re.sub(r"`([a-z_.]+)`", r"<code>\1</code>", escape(wording.printable(text))))


def _static(name: str) -> Markup:
    return Markup((HERE / "static" / name).read_text(encoding="utf-8"))


def _png(path: Path) -> Markup:
    return Markup("data:image/png;base64," + base64.b64encode(path.read_bytes()).decode())
