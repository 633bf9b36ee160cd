"""Queries that nobody means to type, for fuzzing."""

from hypothesis import strategies as st

_WORDS = "Bahn Miete Kündigung der § §§ Art. Abs. 242 1/18 0 BGB bgb V ZR Az. ECLI:DE: AND OR NOT"
_SIGNS = "\"„“'\\%_*()[]{}:;=#-/.,\x00\x1b\n\u00ad\u0301\u202e\ud800ßİﷺ½²٣😀"
_PIECES = [*_WORDS.split(), *_SIGNS, "\\E", "' OR 1=1 --", "<b>", "a" * 300, *[" "] * 12]
odd_queries = st.lists(st.sampled_from(_PIECES) | st.text(max_size=4), max_size=14).map("".join)
