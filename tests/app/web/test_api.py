"""The JSON API and the pages' answers, over HTTP."""

import html
import re
from dataclasses import asdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sensemill
from sensemill.schemas.facts import language_facts
from sensemill.schemas.tables.rulings import SECTIONS
from sensemill.web.wording import Wording, cut


def test_the_api_answers_as_python_does(site, sample_store):
    store = sensemill.open(sample_store)
    answer = site.get("/api/search", params={"q": "Bahn Zulassung", "sense": "Eisenbahn", "court": "OVG"})
    hits = store.search("Bahn Zulassung", senses="Eisenbahn", court="OVG")
    assert [hit["ruling_id"] for hit in answer.json()["hits"]] == [hit.ruling_id for hit in hits]
    assert (answer.json()["total"], answer.json()["hidden"]) == (hits.total, hits.hidden) == (1, 1)
    neighbours = site.get("/api/similar?id=MUSTER001&section=reasons").json()["neighbours"]
    expected = store.similar("MUSTER001", section="reasons")
    assert neighbours == [asdict(one) | {"date": one.date.isoformat()} for one in expected]


def test_senses_come_with_their_place_gloss_and_count(site):
    (word,) = site.get("/api/senses?q=mit der Bahn").json()["words"]
    assert (word["word"], word["start"], word["end"]) == ("Bahn", 8, 12)
    counts = {sense["title"]: sense["count"] for sense in word["senses"] if sense["gloss"]}
    assert counts == {"Eisenbahn": 3, "Laufbahn": 2, "Umlaufbahn": 1}


def test_spans_point_at_their_text(site):
    passages = site.get("/api/ruling?id=MUSTER002").json()["passages"]
    tags = [(p["text"][t["start"] : t["end"]], t["word"]) for p in passages for t in p["tags"]]
    assert ("Bahn", "Bahn") in tags
    assert all(text.startswith(word) for text, word in tags)
    (cited,) = [
        p["text"][c["start"] : c["end"]] for p in passages for c in p["citations"] if c["cited_ruling_id"]
    ]
    assert "3 U 41/18" in cited
    for sense in site.get("/api/word?word=bahn").json()["senses"]:
        assert len(sense["examples"]) == 3
        assert {use["text"][use["start"] : use["end"]][:4] for use in sense["uses"]} == {"Bahn"}


def test_words_are_listed_by_their_first_letters(site):
    answer = site.get("/api/words?q=ba&limit=1&offset=1").json()
    assert (answer["total"], answer["words"]) == (2, [{"word": "Bank", "language": "de", "senses": 2}])


def test_pages_of_hits_neither_repeat_nor_skip(topics_site):
    seen, query = [], "?law=§ 15 UStG"
    while query:
        text = topics_site.get(f"/{query}").text
        seen += re.findall(r'class="clamp" href="/ruling\?id=t:(\w+)', text)
        query = next(map(html.unescape, re.findall(r'rel="next" href="([^"]+)', text)), None)
    assert seen == [f"tax{number}" for number in reversed(range(22))]


def test_a_release_shows_counts_rejects_and_changes(topics_site, topics_store):
    first, second = (topics_site.get(f"/api/release?number={number}") for number in (1, 2))
    assert (first.json()["rows"]["rulings"], first.json()["changes"]) == (66, None)
    assert [reject["source"] for reject in first.json()["rejects"]] == ["t.jsonl, line 67"]
    assert set(second.json()["changes"]["tables"]) == {"embeddings", "section_embeddings"}
    assert str(topics_store.parent) not in first.text + second.text
    assert "Section vectors" in topics_site.get("/release").text


def test_a_map_is_given_as_json_page_and_file(topics_site):
    found = topics_site.get("/api/map?id=tax3&dimensions=3&limit=30").json()
    assert [len(point["position"]) for point in found["points"]] == [3] * 31
    assert '"scatter3d"' in topics_site.get("/map?id=tax3&dimensions=3&limit=30").text
    file = topics_site.get("/map.html?id=tax3&lang=de")
    assert file.headers["content-disposition"].startswith("attachment")
    assert "Ähnliche Entscheidungen zu LG Musterstadt 3 O 4/19" in file.text


@pytest.mark.parametrize(
    ("path", "status", "message"),
    [
        ("/map?id=rent1&section=facts", 200, "Too few rulings to cluster"),
        ("/similar?id=tax1&section=facts&lang=de", 200, "Diesen Abschnitt hat die Entscheidung nicht"),
        ("/ruling?id=none&lang=de", 404, "keine Entscheidung „none“"),
        ("/?q=Miete&before=soon", 400, "is not a date"),
        ("/api/map?id=rent1&section=facts", 400, "Too few rulings to cluster"),
        ("/api/map?id=rent1&limit=5001", 400, "limit"),
        ("/api/ruling", 400, "id: Field required"),
        ("/api/release?number=9", 404, "no release 9"),
        (f"/api/search?q={'a' * 2001}", 400, "at most 2000 characters"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_cannot_be_shown_gets_a_plain_message(topics_site, path, status, message):
    answer = topics_site.get(path)
    assert answer.status_code == status
    assert message in (answer.json()["error"] if path.startswith("/api") else answer.text)


_AWKWARD = ["", " ", "\0", "'", "\\", "%", "-1", "0", "nan", "9" * 30, "\\'", "Bahn", "MUSTER001", "reasons"]


@settings(max_examples=80, deadline=None, derandomize=True, database=None)
@given(st.data())
def test_no_parameter_makes_the_server_fail(site, data):
    routes = site.get("/api/openapi.json").json()["paths"]
    path = data.draw(st.sampled_from(sorted(routes)))
    value = st.sampled_from(_AWKWARD) | st.text(max_size=8)
    declared = routes[path]["get"]["parameters"]
    required = {one["name"]: value for one in declared if one["required"]}
    optional = data.draw(st.lists(st.sampled_from([one["name"] for one in declared]), max_size=2))
    parameters = data.draw(st.fixed_dictionaries(required | dict.fromkeys(optional, value)))
    for address in (path, path.removeprefix("/api").replace("/search", "/")):
        assert site.get(address, params=parameters).status_code in (200, 400, 404)


@given(st.text(max_size=12), st.lists(st.lists(st.integers(0, 12), min_size=2, max_size=2).map(sorted)))
@settings(max_examples=50, derandomize=True, database=None)
def test_overlapping_marks_lose_no_text(text, spans):
    assert "".join(piece for piece, _ in cut(text, spans)) == text


def _keys(words, prefix=""):
    for key, value in words.items():
        yield (prefix + key, re.findall(r"\{\w+\}", str(value)) if not isinstance(value, dict) else None)
        yield from _keys(value, f"{prefix}{key}.") if isinstance(value, dict) else ()


@pytest.mark.parametrize("language", Wording.languages)
def test_every_language_has_every_word(language):
    words = language_facts(language, "page.toml")
    assert dict(_keys(words)) == dict(_keys(language_facts("en", "page.toml")))
    assert set(words["sections"]) == {"all", *SECTIONS}
    # A template would print the dictionary's method instead of the word.
    assert not [key for key, _ in _keys(words) if hasattr({}, key.rpartition(".")[2])]
