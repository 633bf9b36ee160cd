from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from sensemill.tasks.taxonomy.concepts import RELATIONS
from sensemill.tasks.taxonomy.evidence import gather_evidence
from sensemill.tasks.taxonomy.label_model import guess_labels
from sensemill.tasks.taxonomy.pairs import UNCLEAR, Document, decision_numbers, draw_splits, relation_matrix
from sensemill.tasks.taxonomy.reading import read_taxonomy
from tests.analyses import invented_rulings, write_taxonomy


@pytest.fixture(scope="module")
def taxonomy(tmp_path_factory):
    return read_taxonomy(write_taxonomy(tmp_path_factory.mktemp("taxonomy") / "law.csv"))


@pytest.fixture(scope="module")
def documents(taxonomy):
    return [
        Document(
            ruling["id"], "de", ruling["text"], (taxonomy.find(ruling["labels"][0]),), (ruling["decision"],)
        )
        for ruling in invented_rulings(320)
    ]


@pytest.mark.parametrize(
    ("first", "second", "relation"),
    [
        ("010", "011", "parent or child"),
        ("011", "012", "sibling"),
        ("021", "011", "related"),
        ("010", "020", "other"),
        ("011 031", "012 041", "sibling"),
        ("011", "011", None),
        ("011", "010 012", None),
    ],
)
def test_the_labels_give_the_relation(taxonomy, first, second, relation):
    pair = [Document("", "de", "", tuple(map(taxonomy.find, labels.split()))) for labels in (first, second)]
    matrix = relation_matrix(pair, taxonomy)
    assert matrix[0, 1] == matrix[1, 0] == (RELATIONS.index(relation) if relation else UNCLEAR)


def test_copies_and_chains_of_names_are_one_decision():
    named = [("a", ("x",)), ("b", ("x", "y")), ("c", ("y",)), ("c", ()), ("d", ())]
    numbers = decision_numbers([Document("", "de", text, (), names) for text, names in named])
    assert numbers.tolist() == [0, 0, 0, 0, 1]


def test_no_decision_is_on_two_sides(taxonomy, documents):
    decisions = decision_numbers(documents)
    for split in draw_splits(relation_matrix(documents, taxonomy), decisions, 100, 3):
        sides = [
            {*decisions[p.first], *decisions[p.second]} for p in (split.train, split.validation, split.test)
        ]
        sides[0] |= set(decisions[split.training_documents])
        assert all(one.isdisjoint(other) for one, other in combinations(sides, 2))
        assert set(np.bincount(split.train.relation)) <= {0, 80}


def test_the_labels_outside_training_do_not_reach_the_model(taxonomy, documents):
    training = np.arange(200)
    relabelled = documents[:200] + [replace(document, concepts=(0,)) for document in documents[200:]]
    right, wrong = (
        guess_labels(each, gather_evidence(each, taxonomy), taxonomy, training, training // 2).probabilities
        for each in (documents, relabelled)
    )
    np.testing.assert_array_equal(right, wrong)
    assert (right[200:].argmax(axis=1) == [document.concepts[0] for document in documents[200:]]).mean() > 0.9
