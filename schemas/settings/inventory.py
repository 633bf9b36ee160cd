"""The `[inventory]` table of `sensemill.toml`."""

from typing import Literal

from pydantic import Field, NonNegativeInt, PositiveInt

from sensemill.schemas.settings.section import Section


class InventorySettings(Section):
    """What counts as a sense and as an example."""

    min_links: PositiveInt = 5
    """Links with the word as their anchor that make a sense of an article that no page lists."""
    min_examples: NonNegativeInt = 0
    """Drop the senses with fewer examples, listed or not. The thesis took 14."""
    inflected: bool = True
    """Count a link on an inflected form, such as "Bahnen", for its word."""
    any_anchor: bool = False
    """Take every link to a sense's article as an example, whatever its words, as the thesis did."""
    own_article: bool = False
    """Take the paragraphs of a sense's own article that use the word; with `any_anchor`, all of them."""
    keep_names: bool = True
    """Keep proper names as senses, so that the tagger can choose them. Search never offers them."""
    granularity: float = Field(default=1.0, ge=0, le=1)
    """Merge the senses that are more similar than this: 1 merges none, 0 leaves a word one common sense."""
    wiktionary: bool = True
    """Add the senses of the language's Wiktionary, if its dump has been read."""
    edits: str | None = None
    """A CSV file of your own merges, drops and added senses. Remembered once given; "" forgets it."""
    split_by: Literal["article", "paragraph"] = "article"
    """What goes into one split as a whole. The thesis split by paragraph, which lets articles leak."""
    dev_share: float = Field(default=0.1, ge=0, lt=0.5)
    """The share of articles whose examples are `dev`."""
    test_share: float = Field(default=0.1, ge=0, lt=0.5)
    """The share of articles whose examples are `test`."""
    disambiguation_templates: tuple[str, ...] = ()
    """Further templates that mark a disambiguation page, for a dump that lacks their source."""
    disambiguation_categories: tuple[str, ...] = ()
    """Further categories that mark one."""
    see_also_headings: tuple[str, ...] = ()
    """Further headings whose entries are not senses."""
