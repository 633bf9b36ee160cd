import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sensemill.tasks.wikitext.parser import parse_wikitext

WORDS = """
[[ ]] [ ] {{ }} { } | : = == * ; # '' ''' < > <ref> </ref> <!-- --> <nowiki> </nowiki> <nowiki/> <math>
</math> <br> <div> <li> <table> </table> <poem> </poem> {| |} [[File: x.jpg |thumb [[Category: [[en: [[a]]
[[a| [http://x &nbsp; &#91; &#10; &#2; &#xD800; {{lang|de| {{nowrap| {{x}} {{convert| {{ill| {{!}} 1 |km
a ß « » _ %0A \x01 \x02
"""
SYNTAX = [*WORDS.split(), " ", "\n", "\n", "\t", "\xa0"]
PAGES = st.lists(st.sampled_from(SYNTAX) | st.text(max_size=3), max_size=25).map("".join)


@settings(max_examples=600, derandomize=True, deadline=None)
@given(PAGES, st.sampled_from(["de", "en", "uk", "xx"]))
def test_any_page_gives_tidy_text_with_spans_inside_it(page, language):
    for paragraph in parse_wikitext(page, language, title="T"):
        text = paragraph.text
        assert text
        assert not re.search("^ | $|  |[\n\x01-\x04\x0e-\x10]", text)
        assert all(0 <= hole <= len(text) for hole in paragraph.holes)
        end = 0
        for link in paragraph.links:
            assert end <= link.start < link.end <= len(text)
            assert link.target
            end = link.end


# A parser that is quadratic in any of these takes minutes instead of a fraction of a second.
@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        ("{{", ""),
        ("{{a|{{b}}", ""),
        ("{{nowrap|", "}}"),
        ("{{ill|", "}}"),
        ("[[", "]]"),
        ("[[a|", ""),
        ("[[File:a|[[b]]", ""),
        ("[http://a ", ""),
        ("<ref>", ""),
        ("<ref ", ""),
        ("<nowiki>", ""),
        ("<poem>", ""),
        ("'''a ", ""),
        ("\n{|", "\n|}"),
        ("<table>", "</table>"),
        ("[[a]] {{x}} ", ""),
        ("&", ""),
        ("_A_", ""),
    ],
)
def test_pathological_markup_spares_the_text_around_it(opening, closing):
    paragraphs = parse_wikitext(f"Davor.\n\n{opening * 40_000}{closing * 40_000}\n\nDanach.", "en")
    assert (paragraphs[0].text, paragraphs[-1].text) == ("Davor.", "Danach.")


def test_a_huge_table_leaves_nothing():
    table = "{|\n" + "|-\n| style='a' | [[b]] || {{c|d}}\n" * 50_000 + "|}"
    assert [paragraph.text for paragraph in parse_wikitext(f"a\n{table}\ne")] == ["a", "e"]
