"""Wikipedia's text, the sense inventory and the examples. Each has one partition per language."""

import pyarrow as pa

from sensemill.schemas.table import END, FORWARD_SPAN, START, Column, Index, Table

LANGUAGE = Column("language", pa.string(), "The wiki's language code")
WORD = Column("word", pa.string(), "The ambiguous word, in its dictionary form")
SENSE_ID = Column("sense_id", pa.string(), "The sense of that word; stable from dump to dump")
PAGE_ID = Column("page_id", pa.int64(), "The article's id in the wiki")
REVISION_ID = Column("revision_id", pa.int64(), "The revision that was read")
LINK = pa.struct(
    [("start", pa.int32()), ("end", pa.int32()), ("target", pa.string()), ("fragment", pa.string())]
)
NAMES = pa.list_(pa.string())

WIKI_PARAGRAPHS = Table(
    "wiki_paragraphs",
    "The articles' paragraphs and list items, as MediaWiki renders them.",
    (
        Column("wiki", pa.string(), "The wiki's database name, such as `dewiki`"),
        PAGE_ID,
        REVISION_ID,
        Column("title", pa.string(), "The article's title"),
        Column("text", pa.string(), "The paragraph's text"),
        Column("links", pa.list_(LINK), "Each link's span, its target before redirects, and the section"),
        Column("depth", pa.int32(), "How deep a list item is nested, from 1; 0 for prose"),
        Column("is_term", pa.bool_(), "Whether the item is the term of a `; term: definition` line"),
        Column("heading", pa.string(), "The nearest heading above; empty in the lead"),
        Column("holes", pa.list_(pa.int32()), "Where the words of a template or formula are missing"),
    ),
)

SENSES = Table(
    "senses",
    "The sense inventory: one row per sense of each ambiguous word.",
    (
        LANGUAGE,
        WORD,
        SENSE_ID,
        Column("title", pa.string(), "The article that describes the sense, and after `#` its section"),
        Column("gloss", pa.string(), "A short definition"),
        Column("is_name", pa.bool_(), "Whether the sense is a proper name"),
        Column("definition", pa.string(), "The first sentence of the sense's article", nullable=True),
        Column("origin", pa.string(), "`listed`, `linked`, `wiktionary` or `added`"),
        Column("page_id", pa.int64(), "The id of the sense's article, if the dump has it", nullable=True),
        Column("examples", pa.int64(), "How many examples the sense has"),
        Column("nearest", pa.string(), "The most similar of the word's more frequent senses", nullable=True),
        Column("similarity", pa.float32(), "To that sense, from 0 to 1; a lower granularity merges the two"),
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
    indexes=(Index("word", "BTREE", min_rows=1_000_000),),
)

WIKI_PAGES = Table(
    "wiki_pages",
    "What the inventory must know of each article, redirect and template.",
    (
        PAGE_ID,
        REVISION_ID,
        Column(
            "namespace", pa.int32(), "0 for articles, 10 for templates, 8 for the wiki's own list of them"
        ),
        Column("title", pa.string(), "The title, without its namespace"),
        Column("redirect", pa.string(), "The title that the page redirects to", nullable=True),
        Column("fragment", pa.string(), "The section that it redirects to, or nothing"),
        Column("templates", NAMES, "The templates that it uses"),
        Column("categories", NAMES, "The categories that it names"),
        Column("marked", pa.bool_(), "Whether it holds `__DISAMBIG__`"),
        Column("lead", pa.string(), "The beginning of its first paragraph"),
    ),
    internal=True,
)

WIKI_SQL = Table(
    "wiki_sql",
    "The rows of a wiki's SQL tables.",
    (
        Column("table", pa.string(), "`page`, `page_props`, `redirect`, `categorylinks` or `linktarget`"),
        Column("id", pa.int64(), "The page, or the link target"),
        Column("namespace", pa.int32(), "The namespace of `name`", nullable=True),
        Column("name", pa.string(), "The title, property or category", nullable=True),
        Column("fragment", pa.string(), "The section that a redirect leads to", nullable=True),
        Column("target_id", pa.int64(), "The category, as an id in `linktarget`", nullable=True),
    ),
    internal=True,
)

WIKTIONARY_SENSES = Table(
    "wiktionary_senses",
    "The meanings that a Wiktionary gives for the nouns of its own language.",
    (
        WORD,
        PAGE_ID,
        Column("gloss", pa.string(), "The definition"),
        Column("is_name", pa.bool_(), "Whether it stands under a heading for names"),
        Column("targets", NAMES, "What the definition links to"),
        Column("sentences", NAMES, "Its example sentences"),
    ),
    internal=True,
)

SENSE_IDS = Table(
    "sense_ids",
    "Every title that a sense has had, so that ids and the user's edits outlast renames.",
    (
        WORD,
        Column("title", pa.string(), "The sense's title, now or in an earlier dump"),
        Column("place", pa.string(), "Its article's id and its section", nullable=True),
        SENSE_ID,
    ),
    internal=True,
)
