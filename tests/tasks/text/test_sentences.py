import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sensemill.tasks.text.sentences import split_roughly, split_sentences

# "|" marks the boundaries.
CASES = [
    ("de", "Die Bahn fuhr bis 2019. |Das Gleis blieb."),
    ("de", "Die Bahn fuhr bis 2019. |Gleise blieben."),
    ("de", "Der 4. Senat entschied am 2. Juli (vgl. Urt. v. 1. März 2020, Rn. 7)."),
    ("de", "Der XII. Zivilsenat folgt dem Beschl. v. 3. 5. 2019, Az. V ZR 1/18. |Gründe fehlen."),
    ("de", "1. Die Revision wird zurückgewiesen. |2. Der Kläger trägt die Kosten."),
    ("de", "II. 1. a) Das trifft zu. |b) Anderes gilt nicht."),
    ("de", "Das folgt aus § 80 Abs. 5 i.V.m. § 123 VwGO. |Zweifel bestehen nicht."),
    ("de", "Es gelten die §§ 812 ff. BGB und die §§ 1 ff. |Das genügt."),
    ("de", "So steht es in Satz 2. |Gründe nennt Satz 3 2. Halbsatz nicht."),
    ("de", "Beklagt ist die A. GmbH. |Zahlungen blieben aus."),
    ("de", "Er wohnt in der Bahnhofstr. 4 (BT-Drucks. 17/1, S. 3). |Wirklich? |Ja!"),
    ("de", "Er sagte: „Ich zahle nicht.“ |Dann ging er."),
    ("de", "Die Klage ist abgewiesen.|Kosten trägt er."),
    ("de", "Gründe\n\n|Die Klage ist\nunbegründet."),
    ("en", "See Smith v. The Queen at para. 12. |It was decided in 1990."),
    ("pl", "Zgodnie z art. 43 ust. 1 (Dz. U. z 2025 r. poz. 775) zwalnia się usługi. |Organ to pominął."),
    ("uk", "Згідно з ч. 1 ст. 315 КАС України суд відмовляє. |Скаргу подано в м. Київ."),
    ("fur", "La ferade e je lungje. |Il tren al rive."),
    ("ja", "電車が来た。|駅は遠い。"),
    ("de", ""),
]


@pytest.mark.parametrize(("language", "marked"), CASES)
def test_boundaries(language, marked):
    text = marked.replace("|", "")
    expected = [sentence.strip() for sentence in marked.split("|") if sentence]
    assert [text[start:end] for start, end in split_sentences(text, language)] == expected


PIECES = [*".!?…()„“\n \u00a0。\ud800", "Abs.", "Die", "4", "bahn", "Gleis", "a)", "vgl."]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from(PIECES)).map("".join), st.sampled_from([split_sentences, split_roughly]))
def test_sentences_hold_all_the_text_in_order(text, split):
    sentences = [text[start:end] for start, end in split(text, "de")]
    assert all(sentence and sentence == sentence.strip() for sentence in sentences)
    assert "".join("".join(sentences).split()) == "".join(text.split())
