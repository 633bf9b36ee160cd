import math
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sensemill.tasks.standard import affinity, headnotes
from sensemill.tasks.standard.affinity import Scores, verdicts
from sensemill.tasks.standard.choice import Group, find_standard
from sensemill.tasks.standard.clusters import clusters
from sensemill.tasks.standard.comparison import compare_with_grades
from sensemill.tasks.standard.corpus import Corpus
from sensemill.tasks.standard.headnotes import headnote_groups, headnotes_of
from sensemill.tasks.standard.links import Phrase
from sensemill.tasks.standard.ngrams import corpus_relevance, document_rank, find_ngrams, significance

TEXTS = {
    "stack": "A stack pops the newest item. The stack pops quickly. A stack grows. Memory holds the item.",
    "queue": "A queue serves the oldest item. The queue waits.",
    "tree": "A tree has the root. The root has leaves.",
    "graph": "A graph has edges. The edges join nodes.",
}


@pytest.fixture(scope="module")
def corpus():
    return Corpus(TEXTS.items(), "en")


def test_the_farther_end_is_peeled_off_until_a_run_is_tight():
    assert clusters([1.0, 10, 0, 9, 4, 0, 5]) == [[1, 3], [6, 4], [0], [2, 5]]
    assert clusters([]) == []


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 40).map(lambda number: number / 7), max_size=30))
def test_clusters_are_tight_ordered_and_keep_equal_values_together(values):
    found = clusters(values)
    assert sorted(at for cluster in found for at in cluster) == list(range(len(values)))
    runs = [[values[at] for at in cluster] for cluster in found]
    assert all(min(higher) > max(lower) for higher, lower in combinations(runs, 2))
    assert all(abs(v - sum(run) / len(run)) <= sum(run) / len(run) / 4 + 1e-9 for run in runs for v in run)


def test_tf_idf_and_coupling_strength(corpus):
    stack = corpus.document(0)
    assert stack.weights["stack"] == pytest.approx(3 / 17 * math.log10(4))
    assert stack.weights["the"] == 0
    assert corpus.coupling("stack", "pop") == 2 / (3 + 2 - 2)
    assert corpus.coupling("stack", "item") == 1 / (3 + 3 - 1)
    assert corpus.coupling("stack", "unknown") == 0
    assert [d.name for d in corpus.closest(["stack", "item", "the"], 5)] == ["stack", "queue"]
    assert [d.name for d in corpus.closest(["stack", "item"], 1, without={"stack"})] == ["queue"]


def test_the_formulas():
    assert significance([0.3, 0.4]) == pytest.approx(0.5 / 1.05)
    assert affinity.term_division([0.1, 0, 0]) == pytest.approx(0.5)
    assert affinity.term_division([0, 0, 0]) == affinity.term_division([2, 0, 0]) == 0
    assert affinity.evenness([2, 2, 2]) == 1 and affinity.evenness([1, 3]) == pytest.approx(0.1)
    assert affinity.link_affinity([0.5, 0.5, 0.1]) == pytest.approx(2 * 1.1)
    assert affinity.compression(["a" * 10, "b" * 20, "c" * 5], ["a" * 10]) == 6


def test_ngrams_are_links_that_meet_in_a_sentence(corpus):
    links = [("pop", "stack"), ("item", "newest"), ("item", "memori"), ("grow", "item")]
    ngrams = find_ngrams(links, corpus.document(0))
    assert [sorted(ngram.words) for ngram in ngrams] == [
        ["pop", "stack"],
        ["item", "newest"],
        ["item", "memori"],
    ]
    assert document_rank(ngrams) == pytest.approx(2 / 3 * 2 * 2)


def test_relevance_is_the_share_of_words_that_the_best_ngrams_cover(corpus):
    documents = [corpus.document(at) for at in range(4)]
    relevance = corpus_relevance([Phrase.read("The stack pops ripe plums", "en")], documents)
    assert (relevance.share, [document.name for document in relevance.documents]) == (2 / 4, ["stack"])
    assert corpus_relevance([Phrase.read("Ripe plums", "en")], documents).share == 0


def test_a_phrase_that_is_first_by_one_score_and_last_by_another_is_excluded():
    scores = [Scores(0.9, 0.9, 1), Scores(1, 0.05, 0.05), Scores(0.4, 0.5, 0.5), Scores(0.5, 1, 0.9)]
    assert verdicts(scores) == ["standard", "excluded", "other", "standard"]
    assert verdicts([Scores(1, 0, 0), Scores(0, 1, 1)]) == ["excluded", "standard"]
    assert verdicts([Scores(0, 0, 0)] * 2) == ["other", "other"]


def test_the_phrase_in_the_corpus_terms_is_standard_whatever_the_order(corpus):
    phrases = ["You get back what you put in last, more or less", "A stack pops the newest item", "No idea"]
    found = find_standard(Group("1", phrases, [3, 5, 0]), corpus, 20, 3)
    assert found.wordings == ["A stack pops the newest item"]
    assert find_standard(Group("1", phrases[::-1] * 2), corpus, 20, 3).ranking == found.ranking
    grades = compare_with_grades([found], "en")
    assert [grades[name]["grade_of_first"] for name in ("sense standard", "shortest phrase")] == [5, 0]


def test_further_phrases_come_from_the_corpus_and_never_lower_relevance(corpus):
    found = find_standard(Group("1", ["Stacks pop plums", "A stack pops pears"]), corpus, 20, 5)
    shares = [found.relevance.share, *(phrase.relevance for phrase in found.further)]
    assert found.further and shares == sorted(shares)
    assert all(phrase.text in TEXTS[phrase.document] for phrase in found.further)


def test_a_group_that_the_corpus_knows_nothing_about_has_no_standard(corpus):
    found = find_standard(Group("1", ["Ripe plums", "The plums"]), corpus, 20, 3)
    assert (found.wordings, found.compression, found.further) == ([], None, [])


RULE = "Der Vermieter darf nach § 535 BGB die Kosten der Wartung des Aufzugs auf den Mieter umlegen."


def test_headnotes_lose_their_number_and_references():
    written = f"2b. {RULE[:-1]} (Anschluss an BGH, Urteil vom 3. Mai 2019 - V ZR 1/18)."
    passages = [{"section": "headnote", "text": "Leitsatz"}, {"section": "headnote", "text": written}]
    assert headnotes_of([*passages, {"section": "reasons", "text": RULE}]) == [RULE]
    assert headnotes_of([{"section": "other", "text": RULE}]) == [RULE]
    assert headnotes_of([{"section": "other", "text": RULE}] * 100) == []


def test_opposite_headnotes_other_norms_and_one_rulings_own_are_not_grouped():
    same = RULE.replace("darf", "kann")
    others = [("b", RULE.replace("auf den", "nicht auf den")), ("c", RULE.replace("535", "556"))]
    [group] = headnote_groups([("a", RULE), ("d", same), ("e", same), *others], "de", 0.6)
    assert group.sources == {RULE: ["a"], same: ["d", "e"]}
    assert headnote_groups([("a", RULE), ("a", same)], "de", 0.6) == []


@settings(derandomize=True, deadline=None, max_examples=25)
@given(
    st.lists(
        st.lists(st.sampled_from(["xa", "xb", "xc", "xd", "xf", "xg"]), min_size=1).map(" ".join), max_size=12
    ),
    st.sampled_from([0.3, 0.8, 1.0]),
)
def test_the_search_for_similar_pairs_misses_none(texts, similarity):
    every = headnotes._similar_pairs(texts, "de", 1e-6)
    expected = {(first, second) for first, second, cosine in every if cosine >= similarity - 1e-9}
    assert {pair[:2] for pair in headnotes._similar_pairs(texts, "de", similarity)} == expected
