"""One self-contained HTML page from headings, text, tables and plots."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

import plotly.graph_objects as go
from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup
from plotly.offline import get_plotlyjs

_TEMPLATES = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True)


@dataclass(frozen=True)
class Part:
    """A section of a report. Its text and cells are escaped."""

    heading: str
    text: str = ""
    rows: Sequence[Mapping[str, Any]] = field(default_factory=list)
    figures: Sequence[go.Figure] = field(default_factory=list)


def render_report(title: str, parts: Sequence[Part], language: str = "en") -> str:
    numbers = count(1)
    return _TEMPLATES.get_template("report.html").render(
        title=title,
        language=language,
        parts=parts,
        plot=lambda figure: _plot(figure, f"plot-{next(numbers)}"),
        cell=_cell,
        plotly=Markup(get_plotlyjs()) if any(part.figures for part in parts) else "",
    )


def _cell(value: Any) -> Any:
    if isinstance(value, float):
        return "<0.001" if 0 < value < 0.0005 else f"{value:.3f}"
    return "" if value is None else value


def _plot(figure: go.Figure, name: str) -> Markup:
    figure = go.Figure(figure).update_layout(template="plotly_white", font_family="system-ui, sans-serif")
    if figure.layout.margin.t is None and not figure.layout.title.text:
        figure.update_layout(margin_t=30)
    config = {"displaylogo": False, "responsive": True, "showSendToCloud": False}
    return Markup(figure.to_html(full_html=False, include_plotlyjs=False, config=config, div_id=name))
