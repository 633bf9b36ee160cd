"""Wikipedia's text, the sense inventory and the examples. Each has one partition per language."""

import pyarrow as pa

from sensemill.schemas.table import END, FORWARD_SPAN, START, Column, Table

LANGUAGE = Column("language", pa.string(), "The wiki's language code")
WORD = Column("word", pa.string(), "The ambiguous word, in its dictionary form")
SENSE_ID = Column("sense_id", pa.string(), "The sense of that word; stable from dump to dump")
PAGE_ID = Column("page_id", pa.int64(), "The article's id in the wiki")
LINK = pa.struct([("start", pa.int32()), ("end", pa.int32()), ("target", pa.string())])

WIKI_PARAGRAPHS = Table(
    "wiki_paragraphs",
    "The articles' paragraphs and list items, as MediaWiki renders them.",
    (
        Column("wiki", pa.string(), "The wiki's database name, such as `dewiki`"),
        PAGE_ID,
        Column("revision_id", pa.int64(), "The revision that was read"),
        Column("title", pa.string(), "The article's title"),
        Column("text", pa.string(), "The paragraph's text"),
        Column("links", pa.list_(LINK), "Each link's span and its target, before redirects"),
    ),
)

SENSES = Table(
    "senses",
    "The sense inventory: one row per sense of each ambiguous word.",
    (
        LANGUAGE,
        WORD,
        SENSE_ID,
        Column("title", pa.string(), "The title of the article that describes the sense"),
        Column("gloss", pa.string(), "A short definition"),
        Column("is_name", pa.bool_(), "Whether the sense is a proper name"),
    ),
    key=("sense_id",),
)

EXAMPLES = Table(
    "examples",
    "Uses of a word whose sense a link gives away.",
    (
        LANGUAGE,
        WORD,
        SENSE_ID,
        Column("text", pa.string(), "The paragraph"),
        START,
        END,
        PAGE_ID,
        Column("split", pa.string(), "`train`, `dev` or `test`; the same for a whole article"),
    ),
    checks=(FORWARD_SPAN,),
)
