"""SKOS in and out. Importing this needs rdflib."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote

from rdflib import OWL, RDF, SKOS, Graph, Literal, Namespace, URIRef

from sensemill.schemas.errors import InputError
from sensemill.tasks.taxonomy.concepts import Concept, tidy

PROPOSED = "urn:sensemill:proposed:"
_XL = Namespace("http://www.w3.org/2008/05/skos-xl#")
_LABELS = (SKOS.prefLabel, SKOS.altLabel, _XL.prefLabel, _XL.altLabel, _XL.literalForm)
_NEEDED = (*_LABELS, SKOS.broader, SKOS.narrower, SKOS.related, SKOS.notation, RDF.type, OWL.deprecated)


class _Statements(Graph):
    """Keeps only what a `Concept` needs, and spares rdflib its three indexes."""

    def __init__(self) -> None:
        super().__init__()
        self.said: dict[Any, dict[Any, list[Any]]] = {predicate: defaultdict(list) for predicate in _NEEDED}

    def add(self, triple: Any) -> "_Statements":
        subject, predicate, value = triple
        if (values := self.said.get(predicate)) is not None:
            values[subject].append(value)
        return self

    def names(self, node: Any, plain: URIRef, extended: URIRef) -> dict[str, list[str]]:
        forms = [form for label in self.said[extended][node] for form in self.said[_XL.literalForm][label]]
        names = defaultdict(list)
        for literal in sorted((*self.said[plain][node], *forms), key=str):
            if name := tidy(literal):
                names[(getattr(literal, "language", "") or "").lower().partition("-")[0]].append(name)
        return dict(names)


def read_concepts(data: bytes, syntax: str, path: Path) -> list[Concept]:
    # rdflib logs a traceback for every odd date or address, none of which matters here.
    logging.getLogger("rdflib.term").setLevel(logging.ERROR)
    graph = _Statements()
    try:
        graph.parse(data=data.removeprefix(b"\xef\xbb\xbf"), format=syntax, publicID=path.resolve().as_uri())
    except Exception as error:  # Its parsers signal bad input with IndexError, AssertionError and others.
        detail = " ".join(str(error).split())[:160]
        cause = f"is not valid {'Turtle' if syntax == 'turtle' else 'RDF/XML'} ({detail})"
        raise InputError(path, cause, "Correct it, or export it again in UTF-8.") from error
    said = graph.said
    for parent, children in said[SKOS.narrower].items():
        for child in children:
            said[SKOS.broader][child].append(parent)
    nodes = {node for node, kinds in said[RDF.type].items() if SKOS.Concept in kinds}
    for links in (said[SKOS.broader], said[SKOS.related]):
        nodes.update(links, *links.values())
    nodes -= {node for node, flags in said[OWL.deprecated].items() if str(flags[0]).lower() in ("true", "1")}
    nodes = {node for node in nodes if isinstance(node, URIRef)}
    return [
        Concept(
            str(node),
            tuple(sorted(map(str, said[SKOS.notation][node]))),
            {code: names[0] for code, names in graph.names(node, SKOS.prefLabel, _XL.prefLabel).items()},
            graph.names(node, SKOS.altLabel, _XL.altLabel),
            tuple(sorted(map(str, nodes.intersection(said[SKOS.broader][node])))),
            tuple(sorted(map(str, nodes.intersection(said[SKOS.related][node])))),
        )
        for node in nodes
    ]


def links_as_turtle(links: Iterable[Mapping[str, Any]]) -> str:
    graph = Graph()
    for link in links:
        first, second = _reference(link["first_iri"]), _reference(link["second_iri"])
        note = f"Proposed: {link['first']} is related to {link['second']} (score {link['score']:.2f})."
        graph.add((first, SKOS.related, second))
        graph.add((second, SKOS.related, first))
        graph.add((first, SKOS.editorialNote, Literal(note, lang="en")))
    return graph.serialize(format="turtle")


def concepts_as_turtle(proposals: Iterable[Mapping[str, Any]], language: str) -> str:
    graph = Graph()
    for proposal in proposals:
        node = URIRef(f"{PROPOSED}{language}:{quote(proposal['term'], safe='')}")
        note = "Proposed from the {source}, under {parent} (similarity {similarity:.2f}).".format_map(
            proposal
        )
        graph.add((node, RDF.type, SKOS.Concept))
        graph.add((node, SKOS.prefLabel, Literal(proposal["term"], lang=language)))
        graph.add((node, SKOS.broader, _reference(proposal["parent_iri"])))
        graph.add((node, SKOS.editorialNote, Literal(note, lang="en")))
        if proposal["definition"]:
            graph.add((node, SKOS.definition, Literal(proposal["definition"], lang=language)))
    return graph.serialize(format="turtle")


def _reference(iri: str) -> URIRef:
    """Parsers accept spaces and quotes in an address, which Turtle cannot write."""
    return URIRef("".join(quote(letter) if letter in '<>" {}|\\^`' else letter for letter in iri))
