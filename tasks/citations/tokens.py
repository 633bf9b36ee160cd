"""Cuts a text into tokens and describes each by a few integers, for the span model."""

import unicodedata
from functools import cache

import numpy as np

from sensemill.tasks.citations.kernels import step

SPACE, IGNORED, LOWER, UPPER, DIGIT, MARK = range(6)
NEWLINE, HYPHEN, DOT, STROKE, SECTION_SIGN, SMALL_F = map(ord, "\n-./§f")
LAW_LETTERS = tuple(map(ord, "GOV"))
"""What ends the abbreviation of a Gesetz, an Ordnung or a Verordnung."""
AGREEMENT_LETTERS = int.from_bytes(b"TV")
"""What ends that of a Tarifvertrag."""
CENTURIES = tuple((ord(first) & 31) << 5 | ord(second) & 31 for first, second in ("19", "20"))
HASH_MASK = 0x7FFFFFFF
PADDING = 4
"""Empty tokens on each side of the text, so that a feature may look that far without a check."""

# The rows of a text's description, which has one column per token.
START, END, WORD, SHAPE, SUFFIX, LONG_SUFFIX, PREFIX, CLASS, TYPE, HEAD, CAPITALS = range(11)
BEHIND, TWO_BEHIND, SEEN_BEHIND, GAP_BEHIND, EDGE_BEHIND = range(11, 16)
AHEAD, TWO_AHEAD, SEEN_AHEAD, GAP_AHEAD, EDGE_AHEAD = range(16, 21)
BRACKET, NOTHING, ROWS = range(21, 24)

# Word classes. Those from OPENS on are landmarks, which a token sees from afar; the lexicon adds more.
UNKNOWN, COMMON, NUMBER, PUNCTUATION, PARTICLE, LABEL, REGION, PLAIN, ATTRIBUTE, ORDINAL = range(10)
OPENS, CLOSES, SEMICOLON, PROSE, ACRONYM, LAW_LIKE, KNOWN_LAW, SERIAL, YEAR, SLASH = range(10, 20)
FIRST_LISTED = 20
NEAR = 6
"""The model reads only the tokens this near to a landmark."""
LEXICON_SLOTS = 1 << 16
ENDING_MODULUS = 2147483003
SUFFIX_LENGTHS = (10, 9, 8, 7, 6)
FIRST_PART, LAST_PART, ENDING = 101, 103, 107
"""Added to the keys of the lexicon that stand for a part of a word."""


@cache
def character_table() -> np.ndarray:
    """Each code point's kind and, above its lowest three bits, the character that it counts as."""
    alike = dict.fromkeys("‐‑–—−", "-") | dict.fromkeys("„“”«»‚‘’", '"') | {"ẞ": "ß"}
    kinds = {"Ll": LOWER, "Lu": UPPER, "Nd": DIGIT, "Cf": IGNORED, "Mn": IGNORED}
    characters = map(chr, range(0x2100))
    return np.array(
        [
            ord(alike.get(each, each)) << 3
            | (SPACE if each.isspace() else kinds.get(unicodedata.category(each), MARK))
            for each in characters
        ],
        np.int64,
    )


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def describe(text: np.ndarray, characters: np.ndarray, lexicon: np.ndarray) -> np.ndarray:
    """The description of the tokens that may belong to a citation."""
    tokens = near_landmarks(tokenize(text, characters, lexicon))
    look_around(tokens)
    return tokens


@step
def read_characters(text: np.ndarray, characters: np.ndarray) -> np.ndarray:
    """Look each character up, and mark the gaps inside a word as ignored."""
    size = len(text)
    codes = np.zeros(size + 2, np.int64)
    for i in range(size):
        codes[i] = characters[min(text[i], len(characters) - 1)]
    for i in range(1, size - 2):
        if (
            text[i] == NEWLINE and text[i - 1] == HYPHEN and codes[i + 1] & 7 == LOWER
        ):  # a word split over two lines
            codes[i - 1] = codes[i] = IGNORED
        elif i > 1 and text[i - 1] == DOT and text[i + 2] == DOT and codes[i] & 7 == SPACE:  # `a. a. O.`
            single = i == 2 or (codes[i - 3] & 7) not in (LOWER, UPPER, DIGIT)
            if (
                single
                and text[i - 2] != SMALL_F
                and codes[i - 2] & 7 in (LOWER, UPPER)
                and codes[i + 1] & 7 in (LOWER, UPPER)
            ):
                codes[i] = IGNORED
    return codes


@step
def tokenize(text: np.ndarray, characters: np.ndarray, lexicon: np.ndarray) -> np.ndarray:
    """Describe each word by itself. A word takes in its inner hyphens and a closing dot."""
    size, codes = len(text), read_characters(text, characters)
    tokens = np.empty((BEHIND, size + 2 * PADDING), np.int32)
    tokens[:, :PADDING] = 0
    count, i = PADDING, 0
    while i < size:
        first = codes[i] & 7
        if first <= IGNORED:
            i += 1
            continue
        start = i
        # Hashes of the word, its start, its shape, its part after the last hyphen and before the first.
        word = prefix = shape = head = first_part = 0
        # Its last ten letters at five bits each, and its last capitals and marks at eight.
        recent = outline = 0
        capitals = lower = slash = run = last = 0
        while True:
            kind, code = codes[i] & 7, codes[i] >> 3
            if kind != IGNORED:
                word = (word * 1000003 + code) & HASH_MASK
                recent = ((recent << 5) | (code & 31)) & ((1 << 50) - 1)
                head = 0 if code == HYPHEN else (head * 1000003 + code) & HASH_MASK
                if kind in (UPPER, MARK):
                    outline = ((outline << 8) | (code & 255)) & 0xFFFFFF
                lower = 1 if kind == LOWER else lower
                if i - start < 4:
                    prefix = word
                run = run + 1 if kind == last else 1
                if run <= (4 if kind == DIGIT else 2):
                    shape = (shape * 131 + (code if kind == MARK else kind)) & HASH_MASK
                capitals += 1 if kind == UPPER and (last != MARK or (codes[i + 1] & 7) != LOWER) else 0
                slash += 1 if code == STROKE else 0
                last = kind
            i += 1
            # Most characters lie in a word's run of small letters, where only the hashes change.
            while last == LOWER and run > 1 and i - start > 3 and codes[i] & 7 == LOWER:
                code = codes[i] >> 3
                word = (word * 1000003 + code) & HASH_MASK
                recent = ((recent << 5) | (code & 31)) & ((1 << 50) - 1)
                head = (head * 1000003 + code) & HASH_MASK
                i += 1
            coming, code, beyond = codes[i] & 7, codes[i] >> 3, codes[i + 1] & 7
            if first == MARK:
                if code != SECTION_SIGN or codes[i] != codes[start]:  # only §§ is one token of two marks
                    break
            elif coming == SPACE:
                break
            elif coming == MARK:
                hyphen = code == HYPHEN and last != DIGIT and LOWER <= beyond <= UPPER
                in_number = code in (DOT, STROKE) and last == DIGIT and beyond == DIGIT
                initials = code == DOT and last != DIGIT and run == 1 and i - start < 9 and word != SMALL_F
                if not (hyphen or in_number or (initials and IGNORED <= beyond <= UPPER)):
                    break
                first_part = first_part or word
        dotted = 1 if first != MARK and codes[i] >> 3 == DOT else 0
        if first != MARK and last != DIGIT and codes[i] >> 3 == HYPHEN:  # `Teilzeit- und Befristungsgesetz`
            dotted = 2
        word_class = UNKNOWN
        if first == MARK:
            word_class = PUNCTUATION
        elif first == DIGIT:
            is_year = i - start == 4 and run == 4 and recent >> 10 in CENTURIES
            word_class = SERIAL if slash else YEAR if is_year else NUMBER
        elif capitals > 1:
            ends_like_law = (
                lower == 1 and outline & 255 in LAW_LETTERS
            ) or outline & 0xFFFF == AGREEMENT_LETTERS
            word_class = LAW_LIKE if last == UPPER and ends_like_law else ACRONYM
        elif first == LOWER and i - start > 3 and not dotted:
            word_class = PROSE
        # The lexicon may know the word, one of its parts, or its ending.
        for attempt in range(8 if first == UPPER and (first_part or i - start > 5) else 1):
            key = word
            if attempt == 1:
                key = head + LAST_PART
            elif attempt == 2:
                key = first_part + FIRST_PART
            elif attempt:
                key = (recent & ((1 << 5 * SUFFIX_LENGTHS[attempt - 3]) - 1)) % ENDING_MODULUS + ENDING
            slot = key & (LEXICON_SLOTS - 1)
            while lexicon[slot, 0] != 0 and lexicon[slot, 0] != key:
                slot = (slot + 1) & (LEXICON_SLOTS - 1)
            if lexicon[slot, 0] != 0:
                word_class = int(lexicon[slot, 1])
                break
        shape = (shape * 3 + dotted) & HASH_MASK
        tokens[START, count], tokens[END, count] = start, i
        tokens[WORD, count], tokens[SHAPE, count], tokens[PREFIX, count] = word, shape, prefix
        tokens[SUFFIX, count], tokens[LONG_SUFFIX, count] = recent & 0x7FFF, recent & 0x3FFFFFFF
        tokens[HEAD, count] = head if first_part else recent >> 15 & 0x1FFFFFF
        tokens[CAPITALS, count] = (outline & 0xFFFF) * 4 + 2 * lower + (last == UPPER) if capitals > 1 else 0
        tokens[CLASS, count] = word_class
        by_shape = word_class in (UNKNOWN, NUMBER, PUNCTUATION)
        tokens[TYPE, count] = (
            word if word_class == PARTICLE else shape if by_shape else 3 * word_class + dotted
        )
        count += 1
        i += min(dotted, 1)
    tokens[:, count : count + PADDING] = 0
    return tokens[:, : count + PADDING]


@step
def near_landmarks(tokens: np.ndarray) -> np.ndarray:
    """Leave out the long stretches of prose, which are most of a ruling and hold no citation."""
    count = tokens.shape[1]
    kept = np.empty(count, np.uint32)
    found = last = 0
    for i in range(count):
        word_class = tokens[CLASS, i]
        is_landmark = word_class != PROSE and (word_class >= OPENS or word_class in (LABEL, NUMBER))
        if is_landmark or i == 0 or i == count - 1:
            for near in range(max(last, i - NEAR), min(count, i + NEAR + 1)):
                kept[found] = near
                found += 1
            last = i + NEAR + 1
    near_ones = np.empty((ROWS, found), np.int32)
    for row in range(BEHIND):
        for i in range(found):
            near_ones[row, i] = tokens[row, kept[i]]
    near_ones[BEHIND:, :PADDING] = near_ones[BEHIND:, -PADDING:] = 0
    return near_ones


@step
def look_around(tokens: np.ndarray) -> None:
    """Add what each token sees to either side: the nearest landmarks, and all of them up to a boundary."""
    first, last = PADDING, tokens.shape[1] - PADDING - 1
    for backwards in range(2):
        row = AHEAD if backwards else BEHIND
        nearest = second = seen = gap = bracket = edge = 0
        for done in range(last - first + 1):
            i = last - done if backwards else first + done
            tokens[row, i], tokens[row + 1, i] = nearest, nearest * 64 + second
            tokens[row + 2, i], tokens[row + 3, i] = (
                seen,
                nearest * 64 + (gap if gap < 4 else 4 + min(gap // 4, 3)),
            )
            tokens[row + 4, i] = edge
            word_class = int(tokens[CLASS, i])
            if not backwards:
                tokens[BRACKET, i], tokens[NOTHING, i] = bracket, 0
                bracket = min(bracket + 1, 3) if word_class == OPENS else bracket
                bracket = max(bracket - 1, 0) if word_class == CLOSES else bracket
            gap += 1
            if word_class >= OPENS:
                if word_class != nearest:
                    nearest, second = word_class, nearest
                seen = (0 if word_class <= PROSE else seen) | 1 << (word_class - OPENS)
                # The boundary, and the landmark next to it.
                edge = word_class if word_class <= PROSE else edge if edge >= 64 else edge + 64 * word_class
                gap = 0
