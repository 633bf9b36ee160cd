import polars as pl

from sensemill.tasks.similar.naming import dictionary_forms, terms_of, typical_names, without_citations


def terms(language, *texts):
    return sorted(set(terms_of(pl.DataFrame({"ruling_id": "a", "text": texts}), language)["name"]))


def test_german_terms_are_nouns_and_their_forms_count_as_one():
    texts = "Dennoch kündigt der Vermieter.", "Klage des Vermieters gegen die Europäische Union"
    assert terms("de", *texts) == ["Europäische Union", "Vermieter"]


def test_a_hyphen_leaves_no_half_word():
    assert terms("de", "beim Patent- und Markenamt in Nordrhein-Westfalen") == [
        "Markenamt",
        "Nordrhein-Westfalen",
    ]


def test_other_languages_leave_out_stop_words_and_names():
    assert terms("en", "Judge Miller: tenants that were this tenant") == ["tenant"]


def test_a_text_without_terms_gives_none():
    assert terms("de", "12 - 13") == []


def test_a_noun_stays_a_noun_in_its_dictionary_form():
    forms = ["Kraftfahrzeugs", "Kraftfahrzeuge", "Europäischen Union"]
    assert dictionary_forms(forms, "de") == ["Kraftfahrzeug", "Europäischen Union"]


def test_citations_give_no_terms():
    passages = pl.DataFrame({"passage_id": ["a", "b"], "text": ["im Senatsurteil vom Mai zur Miete", "so"]})
    citations = pl.DataFrame({"passage_id": ["a"], "start": [3], "end": [23]})
    assert without_citations(passages, citations)["text"].to_list() == ["im | zur Miete", "so"]


def test_a_name_must_be_common_inside_the_cluster_and_rare_outside():
    members = pl.DataFrame({"ruling_id": list("abcdefgh"), "cluster": [1] * 4 + [2] * 4})
    holders = {"everywhere": "abcdefgh", "once": "a", "most": "abc", "all": "abcd"}
    rows = [{"ruling_id": one, "name": name} for name, ids in holders.items() for one in ids]
    assert typical_names(pl.DataFrame(rows), members, 5) == {1: ["all", "most"]}
