"""Control characters that carry a finding from one pass to the next. XML forbids them, so no dump has any."""

GAP = "\x01"
"""Something invisible stood here. It ends a link's trail, and what follows does not start a line."""
HOLE = "\x02"
"""Words stood here that could not be rendered."""
BREAK = "\x03"
"""The edge of a block, such as a framed image or a `<div>`."""
LINK_EDGE = "\x04"
"""A gap that keeps the letters beside a link from joining it."""

# Stand-ins for characters that the page escaped, which must not be read as link syntax.
LITERALS = {"[": "\x0e", "]": "\x0f", "|": "\x10"}

ALL = (GAP, HOLE, BREAK, LINK_EDGE, *LITERALS.values())

_ESCAPES = {ord(sign): f"&#{ord(sign)};" for sign in "[]{}|<>'=_"} | {ord("\n"): " "}


def escape(text: str) -> str:
    """Write text so that no later pass reads it as markup."""
    return GAP + text.translate(_ESCAPES) + GAP
