import pytest

from sensemill.schemas.facts import languages_with
from sensemill.tasks.wikitext.parser import parse_wikitext
from sensemill.tasks.wikitext.site import Site
from sensemill.tasks.wikitext.templates import MAX_NESTING


def shown(wikitext, language):
    """The paragraphs, with a box for each hole."""
    texts = []
    for paragraph in parse_wikitext(wikitext, language):
        text = paragraph.text
        for hole in reversed(paragraph.holes):
            text = f"{text[:hole]}□{text[hole:]}"
        texts.append(text)
    return " ¶ ".join(texts)


@pytest.mark.parametrize(
    ("language", "wikitext", "expected"),
    [
        ("de", "Die [[Bahn]] ist {{formatnum:1200}} m lang.", "Die Bahn ist 1.200 m lang."),
        ("en", "{{FORMATNUM: -1234567.5 }}", "−1,234,567.5"),
        ("pl", "{{formatnum:1200}} {{formatnum:12000.5}}", "1200 12 000,5"),
        ("nl", "{{formatnum:1200}}", "1.200"),
        ("de", "{{§|823|bgb|juris}} und {{Art.|3|gg|juris}}", "§ 823 und Art. 3"),
        ("de", "{{Vorlage:lang|en|2=a=b}} {{subst:lc:AB}}", "a=b ab"),
        ("de", "({{enS|''rail''|de=Schiene}}; {{LaS}} via)", "(englisch rail ‚Schiene‘; lateinisch via)"),
        (
            "de",
            "{{EU-Richtlinie|1993|13}}, {{EU-Verordnung|2016|679}}",
            "Richtlinie 1993/13/EWG, Verordnung (EU) 2016/679",
        ),
        ("de", "{{Höhe|2962|DE-NHN}} am {{FormatDate|2001-03-04}}", "2.962 m ü. NHN am 4. März 2001"),
        ("de", "Er sagte: {{Zitat|Text=Ja.|Autor=N}} Dann", "Er sagte: ¶ „Ja.“ ¶ Dann"),
        ("de", "{{Mehrspaltige Liste|liste=\n* a\n* b\n}}", "a ¶ b"),
        ("en", "a{{sfn|B|2001}}{{Some new tag|date=May 2026}} c{{#tag:ref|d}}", "a c"),
        ("en", "{{langx|fr|pont}}, {{lang-de|Bank}}", "French: pont, German: Bank"),
        ("en", "{{As of|2020|5|lc=y}} {{circa|1900}}{{snd}}{{frac|1|2}}", "as of May 2020 c. 1900 – 1⁄2"),
        (
            "en",
            "{{IPAc-en|US|b|æ|ŋ|k}} {{harvtxt|Ames|Bell|2001|p=4}}",
            "US: /bæŋk/ Ames & Bell (2001, p. 4)",
        ),
        ("en", "{{coord|12|19|N|70|1|W|type:city}} {{coord|1|2|display=title}}", "12°19′N 70°1′W"),
        ("en", "{{nowrap|{{math|1=a=b}} {{!}} [[C|d]]}}", "a=b | d"),
        ("en", "{{#if:x|a|b}}{{#ifeq:1|2|c|d}}", "ad"),
        ("it", "{{cn|molti}} {{lang-de|Bank}}", "molti in tedesco Bank"),
        ("uk", "{{lang-en|key}}, {{ДН|6|1|1834}}", "англ. key, 6 січня 1834"),
    ],
)
def test_inline_templates_keep_their_words(language, wikitext, expected):
    assert shown(wikitext, language) == expected


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("5|km", "5 kilometres (3.1 mi)"),
        ("1|mi|km|2|sp=us|abbr=off", "1 mile (1.61 kilometers)"),
        ("1,000|ft|m|adj=on", "1,000-foot (300 m)"),
        ("10|to|20|kg|lb|abbr=on", "10 to 20 kg (22 to 44 lb)"),
        ("-40|C", "−40 °C (−40 °F)"),
        ("6|ft|2|in|cm", "6 feet 2 inches (188 cm)"),
        ("1.8|m|ftin", "1.8 metres (5 ft 11 in)"),
        ("100|mi|km|order=flip", "160 kilometres (100 mi)"),
        ("2|e6acre|km2|sigfig=1|disp=or", "2 million acres or 8,000 km2"),
        ("3|smoot", "3 smoot□"),
        ("3|km|kg", "3 kilometres (□)"),
    ],
)
def test_convert(arguments, expected):
    assert shown(f"{{{{convert|{arguments}}}}}", "en") == expected


@pytest.mark.parametrize(
    ("wikitext", "expected"),
    [
        ("Der Ort hat {{EWZ|DE|1}} Einwohner.", "Der Ort hat □Einwohner."),
        ("Der Ort hat\n{{EWZ|DE|1}}\nneue Einwohner.", "Der Ort hat □neue Einwohner."),
        ("{{Unbekannt}} ist {{lang|en}}.", "□ist □."),
        ("a {{lang|en|b {{x}}}}, {{qqS|c}}", "a b □, □c"),
        ("a {{#if:{{x}}|b|c}}, {{{1}}}, {{CURRENTYEAR}}.", "a □, □, □."),
        (r"a <math>\sum_i \int x</math>.", "a □."),
        ("Satz.\n{{Kasten}}{{Noch einer|a}}\nSatz.", "Satz. ¶ Satz."),
        ("{{Kasten\n|a=b\n}}Satz {{offen [[a]] {{lang|en|b}}", "Satz {{offen a b"),
    ],
)
def test_what_cannot_be_filled_is_marked(wikitext, expected):
    assert shown(wikitext, "de") == expected


def test_nesting_past_the_limit_is_a_hole():
    def nested(depth):
        return shown("a " + "{{nowrap|" * depth + "b" + "}}" * depth, "de")

    assert (nested(MAX_NESTING), nested(MAX_NESTING + 1)) == ("a b", "a□")


@pytest.mark.parametrize("language", languages_with("wikitext.toml"))
def test_every_template_in_the_data_renders_without_its_pattern_showing(language):
    facts = Site.of(language).facts
    for name in (name for names in facts["templates"] for name in names.split(" | ")):
        assert name == name.lower()
        call = name if name.endswith(":") else f"{name}|"
        assert not set(shown(f"a {{{{{call}1|2|3}}}} b", language)) & set("{}‹›@"), name


def test_every_unit_converts_to_known_units():
    facts = Site.of("en").facts
    for code in (*facts["units"], *facts["unit_aliases"]):
        assert "□" not in shown(f"{{{{convert|12|{code}}}}}", "en"), code
