"""The four plots of a map, as Plotly's JSON. Plotly reads labels as markup, so text from rulings is escaped.

Plain dictionaries, because Plotly's Python classes take longer to load and check than the map to compute.
"""

import textwrap
from collections import defaultdict
from collections.abc import Sequence
from html import escape
from typing import Any

import numpy as np
from scipy.cluster.hierarchy import leaves_list

from sensemill.tasks.similar.model import ClusterMap, Point

COLOURS = ["#2f6f9f", "#c9711a", "#3d8f5f", "#c2453d", "#7d5fb0", "#8a6244"]
COLOURS += ["#c9558f", "#178f97", "#86861a", "#4457b8", "#b08a10", "#96386a"]
COLOURS += ["#5c9a2e", "#d1603d", "#3c8cd0", "#a04fb8", "#1c6b5a", "#6b4a12"]
GREY, INK = "#a9afb8", "#1d2430"
PALE = "rgba(128, 136, 148, .2)"
LOWEST_FORK = 0.01
"""Where the dendrogram's logarithmic axis ends. Equal rulings join at distance 0."""

Json = dict[str, Any]
Path = np.ndarray | Sequence[Sequence[float]]


def map_figures(found: ClusterMap, labels: Json) -> dict[str, Json]:
    """`labels` is a language's `page.toml`."""
    figures = {
        "clusters": _scatter(found),
        "structure": _structure(found),
        "dendrogram": _dendrogram(found, labels),
        "ranks": _ranks(found, labels),
    }
    common = {
        "margin": {"l": 8, "r": 8, "t": 28, "b": 8},
        "showlegend": False,
        "hovermode": "closest",
        "hoverlabel": {"align": "left", "bgcolor": "white", "font": {"color": INK}},
        "separators": labels["decimal"] + labels["thousands"],
    }
    return {name: figure | {"layout": common | figure["layout"]} for name, figure in figures.items()}


def cluster_colour(number: int) -> str:
    return COLOURS[(number - 1) % len(COLOURS)] if number else GREY


def _hover(point: Point) -> str:
    lines = [point.name, *textwrap.wrap(point.title or "", 40, max_lines=5, placeholder=" …")]
    name, *title = (escape(line, quote=False) for line in lines)
    return "<br>".join([f"<b>{name}</b>", *title])


def _trace(positions: Sequence[Sequence[float | None]], **style: Any) -> Json:
    axes = dict(zip("xyz", zip(*positions, strict=True), strict=False))
    return {"type": "scatter3d" if len(axes) == 3 else "scatter", **axes, **style}


def _markers(points: list[Point], positions: Sequence[Sequence[float]], **style: Any) -> Json:
    hover = {"hoverinfo": "text", "hovertext": [_hover(point) for point in points]}
    return _trace(positions, mode="markers", customdata=[p.ruling_id for p in points], **hover, **style)


def _lines(paths: dict[int, list[Path]]) -> list[Json]:
    """One trace per cluster. A row of None lifts the pen between two paths."""
    return [
        _trace(
            [row for path in own for row in (*np.round(path, 3).tolist(), [None] * len(path[0]))],
            mode="lines",
            line={"width": 1 if number else 0.5, "color": cluster_colour(number)},
            hoverinfo="skip",
            meta={"cluster": number},
        )
        for number, own in sorted(paths.items())
    ]


def _dots(found: ClusterMap, positions: Sequence[Sequence[float]], size: float) -> list[Json]:
    scale = 0.5 if len(positions[0]) == 3 else 1
    places = defaultdict(list)
    for place, point in enumerate(found.points):
        places[point.cluster].append(place)
    traces = [
        _markers(
            [found.points[place] for place in own],
            [positions[place] for place in own],
            marker={"size": size * scale, "color": cluster_colour(number), "opacity": 0.85},
            meta={"cluster": number},
        )
        for number, own in sorted(places.items())
    ]
    mark = {"size": 15 * scale, "symbol": "diamond", "color": INK, "line": {"color": "white", "width": 2}}
    return [*traces, _markers(found.points[:1], positions[:1], marker=mark)]


def _plane(found: ClusterMap, lines: list[Json], size: float, tags: list[Json]) -> Json:
    positions = [point.position for point in found.points]
    layout: Json = {"xaxis": {"visible": False}, "yaxis": {"visible": False}, "annotations": tags}
    if len(positions[0]) == 3:
        bare = {"showticklabels": False, "title": {"text": ""}, "showspikes": False, "zeroline": False}
        axes = dict.fromkeys(("xaxis", "yaxis", "zaxis"), bare | {"gridcolor": GREY})
        layout = {"scene": axes | {"annotations": tags, "aspectmode": "cube"}}
    return {"data": [*lines, *_dots(found, positions, size)], "layout": layout}


def _centres(found: ClusterMap) -> dict[int, np.ndarray]:
    return {
        cluster.number: np.median([p.position for p in found.points if p.cluster == cluster.number], axis=0)
        for cluster in found.clusters
    }


def _scatter(found: ClusterMap) -> Json:
    tags = [
        dict(zip("xyz", centre.tolist(), strict=False))
        | {"text": f"<b>{number}</b>", "bgcolor": "white", "font": {"color": INK}, "borderpad": 2}
        | {"bordercolor": cluster_colour(number), "arrowcolor": cluster_colour(number)}
        | {"ax": 16, "ay": -22, "arrowhead": 0, "arrowwidth": 1}
        for number, centre in _centres(found).items()
    ]
    return _plane(found, [], 8, tags)


def _structure(found: ClusterMap) -> Json:
    """Links within a cluster are straight; those that leave it are bundled through the clusters' centres."""
    centres = _centres(found)
    along = np.linspace(0, 1, 9)[:, None]
    bezier = np.hstack([(1 - along) ** 3, 3 * along * (1 - along) ** 2, 3 * along**2 * (1 - along), along**3])
    paths: dict[int, list[Path]] = defaultdict(list)
    for first, second in found.links:
        start, end = found.points[first], found.points[second]
        if start.cluster == end.cluster:
            paths[start.cluster].append([start.position, end.position])
        else:
            via = [centres.get(point.cluster, point.position) for point in (start, end)]
            paths[0].append(bezier @ np.array([start.position, *via, end.position]))
    return _plane(found, _lines(paths), 4, [])


def _dendrogram(found: ClusterMap, labels: Json) -> Json:
    tree = np.array(found.tree)
    tree[:, 2] = tree[:, 2].clip(min=LOWEST_FORK)
    leaves = [(float(place), round(tree[0, 2] * 0.7, 3)) for place in leaves_list(tree).argsort()]
    # Each node of the tree is its place, its height and its cluster; the leaves come first.
    nodes = [(*leaf, point.cluster) for leaf, point in zip(leaves, found.points, strict=True)]
    forks: dict[int, list[Path]] = defaultdict(list)
    for first, second, height, _ in tree:
        (left, low, one), (right, high, other) = nodes[int(first)], nodes[int(second)]
        number = one if one == other else 0
        forks[number].append([(left, low), (left, height), (right, height), (right, high)])
        nodes.append(((left + right) / 2, height, number))
    heights = _axis(labels["map"]["distance"]) | {"type": "log", "dtick": "D2", "minorloglabels": "complete"}
    layout = {"xaxis": {"visible": False, "range": [-3, len(leaves) + 2]}, "yaxis": heights}
    return {"data": [*_lines(forks), *_dots(found, leaves, 4)], "layout": layout}


def _ranks(found: ClusterMap, labels: Json) -> Json:
    curves = [
        _trace(
            list(enumerate(scores, 1)),
            name=labels["sections"][section],
            mode="lines",
            line={"width": 3 if section == found.section else 1.5, "color": cluster_colour(number)},
        )
        for number, (section, scores) in enumerate(found.scores_by_section.items(), 1)
    ]
    layout = {
        "xaxis": _axis(labels["map"]["rank"]),
        "yaxis": _axis(labels["map"]["cosine"]) | {"hoverformat": ".3f"},
        "hovermode": "x unified",
        "showlegend": True,
        "legend": {"orientation": "h", "yanchor": "bottom", "y": 1},
    }
    return {"data": curves, "layout": layout}


def _axis(title: str) -> Json:
    return {
        "title": {"text": title, "standoff": 10},
        "automargin": True,
        "gridcolor": PALE,
        "zeroline": False,
        "ticklabelstandoff": 4,
    }
