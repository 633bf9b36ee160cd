"""A map as one HTML file that needs no other, and no server."""

from importlib.resources import files
from pathlib import Path
from typing import Any

from sensemill.tasks.similar.figures import cluster_colour, map_figures
from sensemill.tasks.similar.model import ClusterMap
from sensemill.web.wording import STATIC, Wording

PLOTLY = Path(str(files("plotly")), "package_data", "plotly.min.js")


def map_data(found: ClusterMap, wording: Wording) -> dict[str, Any]:
    """What `plots.html` shows, in the page and in the file."""
    return {"found": found, "figures": map_figures(found, wording.words), "colour": cluster_colour}


def map_file(found: ClusterMap, language: str) -> str:
    wording = Wording(language)
    sources = {"style": STATIC / "page.css", "plotly": PLOTLY, "script": STATIC / "map.js"}
    inline = {name: path.read_text(encoding="utf-8") for name, path in sources.items()}
    return wording.fill("map_file.html", **map_data(found, wording), **inline)
