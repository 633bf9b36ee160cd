import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sensemill.schemas.errors import SensemillError
from sensemill.schemas.facts import languages_with
from sensemill.tasks.citations.finder import find_citations
from sensemill.tasks.search import query as queries
from sensemill.tasks.search.excerpts import EXCERPT_CHARACTERS, best_excerpt, matching_spans
from sensemill.tasks.search.terms import analyser_of
from tests.queries import odd_queries


def parse_query(typed, language):
    has_finder = language in ("de", "pl", "uk")
    return queries.parse_query(typed, language, find_citations if has_finder else lambda *_: [])


@pytest.mark.parametrize(
    "typed",
    [
        "§ 242 BGB",
        "§242 BGB",
        "§\u00a0242\u202fBGB",
        "§242BGB",
        "§ 242 bgb",
        "242 BGB",
        "242 bgb",
        "BGB § 242",
        "bgb §242",
        "BGB 242",
        "Paragraph 242 BGB",
        "§ 242 Abs. 1 BGB",
        "§ 242 I BGB",
        "§ 242 i bgb",
        "§ 242 abs. 1 s. 2 bgb",
        "§ 242 des Bürgerlichen Gesetzbuchs",
        '"§ 242 BGB"',
    ],
)
def test_a_provision_is_one_term_however_it_is_typed(typed):
    query = parse_query(typed, "de")
    assert (query.citations, query.words) == (["§bgb§242"], [])


@pytest.mark.parametrize(
    ("typed", "terms"),
    [
        ("Art. 3 GG", ["§gg§3"]),
        ("art 3 gg", ["§gg§3"]),
        ("Art.3 Abs.1 GG", ["§gg§3"]),
        ("§§ 280, 281 BGB", ["§bgb§280", "§bgb§281"]),
        ("§ 823 BGB § 1 ProdHaftG", ["§bgb§823", "§prodhaftg§1"]),
        ("§ 7 SGB II", ["§sgbii§7"]),
        ("§ 7 sgb ii", ["§sgbii§7"]),
        ("§ 7 SGB 2", ["§sgbii§7"]),
        ("§§ 280 ff. bgb", ["§bgb§280"]),
        ("Kündigung 626 BGB", ["§bgb§626"]),
        ("BGB § 242 Verwirkung", ["§bgb§242"]),
        ("§ 80 Abs. 5 i.V.m. § 80a vwgo", ["§vwgo§80", "§vwgo§80a"]),
        ("§ 312 b BGB", ["§bgb§312b"]),
    ],
)
def test_other_provisions(typed, terms):
    assert parse_query(typed, "de").citations == terms


@pytest.mark.parametrize(
    "typed",
    [
        "V ZR 1/18",
        "Az. V ZR 1/18",
        "Az.: V ZR 1/18",
        "az v zr 1/18",
        "Aktenzeichen: V ZR 1/18",
        "VZR 1/18",
        "VZR1/18",
        "V ZR 1 / 18",
        "„V ZR 1/18“",
        "BGH V ZR 1/18",
        "BGH, Urt. v. 3.5.2019 – V ZR 1/18",
    ],
)
def test_a_docket_names_its_ruling_however_it_is_typed(typed):
    query = parse_query(typed, "de")
    assert "=vzr1/18" in query.names
    assert (query.citations, query.words) == (["#vzr1/18"], [])


def test_words_phrases_and_citations_mix():
    query = parse_query("Kündigung „ohne Grund“ nach §626 bgb", "de")
    assert (query.words, query.phrases) == (["kundig", "ohn", "grund"], [["ohn", "grund"]])
    assert query.citations == ["§bgb§626"]


@pytest.mark.parametrize(
    "typed", ["242 Euro", "5 Tage Urlaub", "Miete 2019", "Tempo 30", "1 Jahr", "EStG 2009", "nach 5 weg"]
)
def test_a_number_beside_a_word_is_no_citation(typed):
    assert parse_query(typed, "de").citations == []


@pytest.mark.parametrize(
    "spellings",
    ["Kündigung KÜNDIGUNGEN Kuendigung Ku\u0308ndigung Kün\u00addigung", "Straße Strasse STRASSE"],
)
def test_spellings_share_a_term(spellings):
    assert len(set(analyser_of("de").terms(spellings))) == 1


def test_an_overlong_query_is_refused():
    with pytest.raises(SensemillError, match="Shorten it"):
        parse_query("a" * (queries.LONGEST_QUERY + 1), "de")


@settings(max_examples=300, derandomize=True, deadline=None)
@given(odd_queries, st.sampled_from([*languages_with("search.toml"), "xx"]))
def test_any_text_is_a_query_whose_spans_lie_in_the_text(typed, language):
    query = parse_query(typed, language)
    assert all(term.split() == [term] for term in (*query.words, *query.citations, *query.names))
    text = typed * 9
    spans = matching_spans(text, language, query.words, [])
    start, end = best_excerpt(text, spans)
    assert all(0 <= first < last <= len(text) for first, last in spans)
    assert 0 <= start <= end <= min(len(text), start + EXCERPT_CHARACTERS)
