"""Numbers as a wiki's language writes them."""

import re

from sensemill.tasks.wikitext.site import Site

_NUMBER = re.compile(r"([0-9]++)((?:\.[0-9]++)*+)")


def format_number(text: str, site: Site) -> str:
    """Group the digits of each number in the text, and write its decimal point the local way."""
    facts = site.facts
    if len(text) < 4 and text.isdigit():
        return text

    def local(number: re.Match[str]) -> str:
        whole, decimals = number[1], number[2][1:]
        if "." in decimals:
            return number[0]
        if len(whole) >= facts["group_from_digits"]:
            ends = range(len(whole) % 3 or 3, len(whole) + 1, 3)
            whole = facts["group_mark"].join(whole[max(end - 3, 0) : end] for end in ends)
        return whole + facts["decimal_mark"] + decimals if decimals else whole

    text = _NUMBER.sub(local, text)
    return "−" + text[1:] if text.startswith("-") else text
