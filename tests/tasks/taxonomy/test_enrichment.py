import pytest
from sklearn.feature_extraction.text import HashingVectorizer

from sensemill.tasks.taxonomy.concepts import Concept, Taxonomy
from sensemill.tasks.taxonomy.enrichment import enrich_taxonomy
from sensemill.tasks.taxonomy.links import propose_links
from sensemill.tasks.taxonomy.pairs import Document
from sensemill.tasks.taxonomy.terms import (
    Candidate,
    corpus_terms,
    count_usage,
    noun_phrases,
    only_new,
    sense_terms,
    term_key,
)

STEMS = [
    "miet",
    "erb",
    "steuer",
    "arbeits",
    "bau",
    "patent",
    "zoll",
    "wasser",
    "jagd",
    "bank",
    "post",
    "wahl",
]
ENDINGS = [
    "vertrag",
    "klage",
    "frist",
    "gesetz",
    "amt",
    "schuld",
    "streit",
    "sache",
    "akte",
    "form",
    "lage",
    "zins",
]


def taxonomy_of(parents):
    return Taxonomy([Concept(name, (), {"de": name}, broader=above) for name, above in parents.items()])


def by_letters(texts):
    return HashingVectorizer(analyzer="char", ngram_range=(3, 3), n_features=512).transform(texts).toarray()


@pytest.mark.parametrize(
    ("text", "language", "phrases"),
    [
        ("Er rügt die grobe Fahrlässigkeit des Mieters nach § 5.", "de", ["grobe Fahrlässigkeit", "Mieters"]),
        ("It has to allocate. See the arms embargo and the data published.", "en", ["arms embargo"]),
        ("It concerns the water supply in the family.", "en", ["water supply", "family"]),
    ],
)
def test_noun_phrases(text, language, phrases):
    assert list(noun_phrases(text, language)) == phrases


@pytest.mark.parametrize(
    ("text", "language", "term"),
    [
        ("Wegen des Mietvertrags und des Mietvertrags.", "de", "Mietvertrag"),
        ("Des Notanwalts, des Notanwalts und dem Notanwalt.", "de", "Notanwalt"),
        ("Nach dem üblichen Standard, dem üblichen Standard, für einen Standard.", "de", "üblicher Standard"),
        ("Für das Zeug, das alte Fahrzeug und des alten Fahrzeugs.", "de", "altes Fahrzeug"),
        ("Of the subsidiaries, the subsidiaries and the subsidiary.", "en", "subsidiary"),
        ("Of the equipment, the equipment and the equip.", "en", "equipment"),
    ],
)
def test_a_term_is_named_by_the_dictionary_form_of_its_usual_word(text, language, term):
    assert corpus_terms(count_usage([text] * 3, language), 3) == [Candidate(term, "rulings", 3)]


def test_a_known_concept_is_not_new_in_another_inflection():
    candidates = [Candidate(term, "rulings", 1) for term in ("Mietverträge", "Pacht")]
    assert only_new(candidates, {term_key("Mietvertrag", "de")}, "de", 5) == candidates[1:]


def test_tags_narrow_the_senses_of_a_used_word():
    listed = [("Bank", "Kreditinstitut"), ("Bank", "Sitzbank"), ("Schloss", "Palast")]
    senses = [{"word": word, "sense_id": title, "title": title, "gloss": None} for word, title in listed]
    usage = count_usage(["Die Bank haftet."], "de")
    assert [found.term for found in sense_terms(senses, {}, usage, "de")] == ["Kreditinstitut", "Sitzbank"]
    assert [found.term for found in sense_terms(senses, {"Kreditinstitut": 1}, usage, "de")] == [
        "Kreditinstitut"
    ]


def test_placing_is_learned_from_the_taxonomy():
    """Here a term belongs with its first part, whereas string matching may as well follow its last."""
    parents = {f"{stem}recht": () for stem in STEMS}
    parents |= {stem + ending: (f"{stem}recht",) for stem in STEMS for ending in ENDINGS}
    candidates = [Candidate(term, "rulings", 3) for term in ("xylophon", "patentverletzung")]
    enrichment = enrich_taxonomy(taxonomy_of(parents), "de", candidates, by_letters, 0.3, 500)
    assert [(row["term"], row["parent"]) for row in enrichment.proposals] == [
        ("patentverletzung", "patentrecht")
    ]
    assert enrichment.figures["hidden_leaves"] == len(STEMS) * len(ENDINGS) // 5
    assert enrichment.figures["accuracy"] > enrichment.figures["baseline_accuracy"] + 0.2


def test_a_link_is_proposed_only_between_concepts_that_nothing_connects():
    taxonomy = taxonomy_of({"a": (), "b": ("a",), "c": ("a",), "d": ("b",), "x": (), "y": ()})
    texts = ["Miete Wohnung"] * 5 + ["Diebstahl Strafe"]
    documents = [Document("", "de", text, (at,)) for at, text in enumerate(texts)] * 3
    links = propose_links(documents, taxonomy, "de", 100).proposed
    assert {link["first"] + link["second"] for link in links} == {"ax", "bx", "cx", "dx", "cd"}
