import pytest

from sensemill.tasks.text.forms import inflected_forms, lemma


@pytest.mark.parametrize(
    ("word", "language", "forms"),
    [
        ("Bahn", "de", {"Bahn", "Bahnen"}),
        ("Bank", "de", {"Bank", "Banken", "Bänke", "Bänken"}),
        ("Quaxelung", "de", {"Quaxelung", "Quaxelungen"}),
        ("Schloss", "de", {"Schloss", "Schloß", "Schlosse", "Schlosses", "Schlösser", "Schlössern"}),
        ("BGB", "de", {"BGB"}),
        ("Spring", "en", {"Spring", "Springs"}),
        ("party", "en", {"party", "parties"}),
        ("Mouse", "en", {"Mouse", "Mice"}),
        ("Cjase", "fur", {"Cjase"}),
    ],
)
def test_forms_of_a_noun(word, language, forms):
    assert inflected_forms(word, language) == forms


def test_lemma_falls_back_on_the_form():
    assert [lemma(form, "de") for form in ("Züge", "ging", "Qxz")] == ["Zug", "gehen", "Qxz"]
    assert lemma("cjasis", "fur") == "cjasis"
