"""A map as one self-contained HTML file."""

from sensemill.schemas.facts import language_facts
from sensemill.tasks.reports.page import Part, render_report
from sensemill.tasks.similar.figures import map_figures
from sensemill.tasks.similar.model import ClusterMap


def map_report(found: ClusterMap, language: str) -> str:
    labels = language_facts(language, "page.toml") or language_facts("en", "page.toml")
    words = labels["map"]
    clusters = [
        {
            words["cluster"]: cluster.number,
            words["size"]: cluster.size,
            words["terms"]: ", ".join(cluster.terms),
            words["statutes"]: ", ".join(cluster.statutes),
        }
        for cluster in found.clusters
    ]
    rulings = [
        {
            words["rank"]: rank,
            words["cosine"]: point.score,
            words["cluster"]: point.cluster or None,
            words["ruling"]: point.name,
            words["date"]: point.date,
            words["subject"]: point.title,
        }
        for rank, point in enumerate(found.points[1:], 1)
    ]
    plots = [
        Part(words["headings"][name], words["captions"][name], figures=[figure])
        for name, figure in map_figures(found, labels).items()
    ]
    names = Part(words["names"], "" if clusters else words["no_clusters"], clusters)
    parts = [plots[0], names, *plots[1:], Part(labels["similar"]["heading"], rows=rulings)]
    return render_report(words["title"].format(ruling=found.points[0].name), parts, language)
