"""The four plots of a map. Plotly reads labels as markup, so all text from rulings is escaped."""

import textwrap
from collections import defaultdict
from html import escape
from typing import Any

import numpy as np
import plotly.graph_objects as go
from scipy.cluster.hierarchy import leaves_list

from sensemill.tasks.similar.model import Cluster, ClusterMap, Point

COLOURS = ("#2f6f9f", "#d9822b", "#3d8f5f", "#c2453d", "#7d5fb0", "#8a6244")
COLOURS += ("#d2669f", "#1fa0a8", "#9a9a22", "#24407a", "#e0b020", "#7a2450")
GREY, INK = "#b4b9c0", "#1d2430"
PALE = "rgba(128, 136, 148, .2)"

Labels = dict[str, Any]


def map_figures(found: ClusterMap, labels: Labels) -> dict[str, go.Figure]:
    """`labels` is a language's `page.toml`."""
    return {
        "clusters": _scatter(found, labels),
        "structure": _structure(found, labels),
        "dendrogram": _dendrogram(found, labels),
        "ranks": _ranks(found, labels),
    }


def cluster_colour(number: int) -> str:
    return COLOURS[(number - 1) % len(COLOURS)] if number else GREY


def _figure(traces: list[Any], height: int, **layout: Any) -> go.Figure:
    base = {
        "template": "none",
        "height": height,
        "margin": {"l": 8, "r": 8, "t": 28, "b": 8},
        "hovermode": "closest",
        "hoverlabel": {"align": "left", "bgcolor": "white", "font_color": INK},
        "legend": {"orientation": "h", "yanchor": "top", "y": -0.02},
    }
    return go.Figure(traces, base | layout)


def _hover(point: Point) -> str:
    head = f"{point.name} · {point.date or ''} · {point.score:.3f}"
    lines = [head, *textwrap.wrap(point.title or "", 48, max_lines=4, placeholder=" …")]
    return "<br>".join(escape(line, quote=False) for line in lines)


def _legend(cluster: Cluster) -> str:
    return escape(f"{cluster.number} {', '.join(cluster.terms[:2])}", quote=False)


def _trace(positions: np.ndarray, **style: Any) -> go.Scatter | go.Scatter3d:
    axes = dict(zip("xyz", positions.T.round(3).tolist(), strict=False))
    return (go.Scatter3d if len(axes) == 3 else go.Scatter)(**axes, **style)


def _markers(points: list[Point], name: str, marker: dict[str, Any]) -> go.Scatter | go.Scatter3d:
    return _trace(
        np.array([point.position for point in points]),
        name=name,
        mode="markers",
        marker=marker,
        hoverinfo="text",
        hovertext=[_hover(point) for point in points],
        customdata=[point.ruling_id for point in points],
    )


def _dots(found: ClusterMap, labels: Labels, size: float) -> list[Any]:
    solid = len(found.points[0].position) == 3
    size *= 0.5 if solid else 1
    names = {cluster.number: _legend(cluster) for cluster in found.clusters} | {
        0: labels["map"]["unclustered"]
    }
    traces = [
        _markers(points, name, {"size": size, "color": cluster_colour(number), "opacity": 0.85})
        for number, name in names.items()
        if (points := [point for point in found.points if point.cluster == number])
    ]
    mark = {
        "size": 8 if solid else 15,
        "symbol": "diamond",
        "color": INK,
        "line": {"color": "white", "width": 2},
    }
    return [*traces, _markers(found.points[:1], escape(found.points[0].name, quote=False), mark)]


def _plane(traces: list[Any], **layout: Any) -> go.Figure:
    hidden, bare = {"visible": False}, {"showticklabels": False, "title": "", "showspikes": False}
    scene = dict.fromkeys(("xaxis", "yaxis", "zaxis"), bare)
    return _figure(traces, 560, xaxis=hidden, yaxis=hidden, scene=scene, **layout)


def _centres(found: ClusterMap) -> dict[int, np.ndarray]:
    return {
        cluster.number: np.median([p.position for p in found.points if p.cluster == cluster.number], axis=0)
        for cluster in found.clusters
    }


def _scatter(found: ClusterMap, labels: Labels) -> go.Figure:
    tags = [
        dict(zip("xyz", centre.tolist(), strict=False))
        | {"text": f"<b>{number}</b>", "showarrow": False, "bgcolor": "white", "font": {"color": INK}}
        | {"bordercolor": cluster_colour(number), "borderpad": 2, "opacity": 0.9}
        for number, centre in _centres(found).items()
    ]
    figure = _plane(_dots(found, labels, 8))
    if len(found.points[0].position) == 3:
        return figure.update_scenes(annotations=tags)
    return figure.update_layout(annotations=tags)


def _structure(found: ClusterMap, labels: Labels) -> go.Figure:
    """Links within a cluster are straight; those that leave it are bundled through the clusters' centres."""
    centres = _centres(found)
    along = np.linspace(0, 1, 9)[:, None]
    bezier = np.hstack([(1 - along) ** 3, 3 * along * (1 - along) ** 2, 3 * along**2 * (1 - along), along**3])
    paths: dict[int, list[np.ndarray]] = defaultdict(list)
    for first, second in found.links:
        start, end = found.points[first], found.points[second]
        if start.cluster == end.cluster:
            number, path = start.cluster, np.array([start.position, end.position])
        else:
            via = [centres.get(point.cluster, point.position) for point in (start, end)]
            number, path = 0, bezier @ np.array([start.position, *via, end.position])
        paths[number] += [path, np.full_like(path[:1], np.nan)]
    lines = [
        _trace(
            np.vstack(paths[number]),
            mode="lines",
            line={"width": 1, "color": cluster_colour(number)},
            opacity=0.5,
            hoverinfo="skip",
        )
        for number in sorted(paths)
    ]
    return _plane([*lines, *_dots(found, labels, 5)], showlegend=False)


def _dendrogram(found: ClusterMap, labels: Labels) -> go.Figure:
    order = leaves_list(np.array(found.tree))
    # Each node of the tree is its place, its height and its cluster; the leaves come first.
    nodes = [(float(x), 0.0, point.cluster) for x, point in zip(order.argsort(), found.points, strict=True)]
    forks: dict[int, list[tuple[float, float]]] = defaultdict(list)
    for first, second, height, _ in found.tree:
        (left, low, one), (right, high, other) = nodes[int(first)], nodes[int(second)]
        number = one if one == other else 0
        forks[number] += [(left, low), (left, height), (right, height), (right, high), (np.nan, np.nan)]
        nodes.append(((left + right) / 2, height, number))
    lines = [
        _trace(
            np.array(corners), mode="lines", line={"width": 1, "color": cluster_colour(n)}, hoverinfo="skip"
        )
        for n, corners in sorted(forks.items())
    ]
    colours = [cluster_colour(point.cluster) for point in found.points]
    leaves = _markers(found.points, "", {"size": 6, "symbol": "square", "color": colours})
    leaves.update(x=order.argsort().tolist(), y=[0] * len(order))
    height_axis = _axis(labels["map"]["distance"])
    return _figure([*lines, leaves], 380, showlegend=False, xaxis={"visible": False}, yaxis=height_axis)


def _ranks(found: ClusterMap, labels: Labels) -> go.Figure:
    curves = [
        go.Scatter(
            x=list(range(1, len(scores) + 1)),
            y=scores,
            name=labels["sections"].get(section, section),
            mode="lines",
            line={"width": 3 if section == found.section else 1.5, "color": cluster_colour(number)},
        )
        for number, (section, scores) in enumerate(found.scores_by_section.items(), 1)
    ]
    return _figure(
        curves,
        380,
        xaxis=_axis(labels["map"]["rank"]),
        yaxis=_axis(labels["map"]["cosine"]),
        hovermode="x unified",
        showlegend=True,
        legend={"orientation": "h", "yanchor": "bottom", "y": 1},
    )


def _axis(title: str) -> dict[str, Any]:
    return {
        "title": {"text": title, "standoff": 10},
        "automargin": True,
        "gridcolor": PALE,
        "zeroline": False,
    }
