from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sensemill.tasks.senses.lexicon import lexicon_entries
from sensemill.tasks.senses.tokens import hash_table, look_up_all, tokenize
from sensemill.tasks.senses.uses import find_uses
from sensemill.tasks.senses.windows import window_at
from sensemill.tasks.text.forms import capitalises_nouns

WORDS = {
    "de": "Art|Bank|Band|Die|Druck|Folge|Kraft|Mangel|Rat|Schloss|Stelle|Weg|Würde|Roter Faden|Zug",
    "en": "Bank|Can|Seal|Spring|Will|Mouse",
    "fur": "Flum",
    "zh": "银行",
}


@cache
def lexicon(language):
    words = WORDS[language].split("|")
    return words, hash_table(*lexicon_entries(words, [False] * len(words), language))


def found(text, language="de"):
    (words, table), tokens = lexicon(language), tokenize([text])
    uses = find_uses(tokens, look_up_all(table, tokens.cased), table, capitalises_nouns(language))
    spans = zip(tokens.starts[uses.first], tokens.ends[uses.stop - 1], uses.word, strict=True)
    return [(text[start:end], words[word]) for start, end, word in spans]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Die Schlösser und des Schlosses Tor", [("Schlösser", "Schloss"), ("Schlosses", "Schloss")]),
        ("Auf den Bänken der Banken", [("Bänken", "Bank"), ("Banken", "Bank")]),
        ("😀 In den Zu\u0308gen", [("Zu\u0308gen", "Zug")]),
        ("Das Schl\xadoss", [("Schl\xadoss", "Schloss")]),
        ("SCHLOSS UND RIEGEL", [("SCHLOSS", "Schloss")]),
        ("Ein Roter Faden fehlt.", [("Roter Faden", "Roter Faden")]),
        ("Die Bankfiliale und die Sparbank", []),
        ("Er schloss die Tür und ging weg.", []),
        ("Stellen die Parteien einen Antrag, so gilt er.", []),
        ("Stellen werden ausgeschrieben.", [("Stellen", "Stelle")]),
        ("Das Stellen eines Antrags genügt.", []),
        ("Würde er zahlen, wäre die Würde gewahrt.", [("Würde", "Würde")]),
        ("Mangels Beweises bleibt die Schwere des Mangels offen.", [("Mangels", "Mangel")]),
        ("Nach Art. 3 GG und Art 12 GG kommt es auf die Art an.", [("Art", "Art")]),
        ("So BT-Drucks. 17/10488 trotz des Drucks.", [("Drucks", "Druck")]),
        ("The Bank was not bound by the terms of the Band.", []),
        ("La Bank est dans le centre de la ville.", []),
        ("Die Bank of America zahlte.", [("Bank", "Bank")]),
        (
            "Die Bank hat in dem Brief, den sie ihm auf der Reise mit der Post gab, dies erklärt: "
            "„we have to say that the Bank is not bound by any of the terms“.",
            [("Bank", "Bank")],
        ),
    ],
)
def test_german_nouns_are_found_in_any_form_and_nothing_else_is(text, expected):
    assert found(text) == expected


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("The banks kept mice.", "en", ["banks", "mice"]),
        ("They will seal the box, as we can.", "en", []),
        ("His will bears a seal.", "en", ["will", "seal"]),
        ("He sprang up.", "en", []),
        ("Il flum al è lunc.", "fur", ["flum"]),
        ("他在银行工作。", "zh", ["银行"]),
    ],
)
def test_other_languages(text, language, expected):
    assert [span for span, _ in found(text, language)] == expected


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(st.sampled_from(["Bank", "Roter", "Faden", " ", ". ", "Art", "\ud800"]) | st.text(max_size=4))
)
def test_every_span_is_a_form_of_its_word(pieces):
    for span, word in found("".join(pieces)):
        assert span.replace("\xad", "")[0] == word[0] and span == span.strip()


def test_a_window_holds_the_dictionary_form_among_whole_words():
    text = "Wort " * 100 + "der Banken und " + "Wort " * 100
    window = window_at(text, 504, 510, "Bank", 40)
    assert window.text[window.start - 4 : window.end + 4] == "der Bank und"
    assert set(window.text.split()) == {"Wort", "der", "Bank", "und"} and 80 < len(window.text) < 140
    assert window_at("two banks", 4, 9, "Bank", 40) == ("two bank", 4, 8)
