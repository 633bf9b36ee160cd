"""Where a title leads, through redirects."""

import polars as pl

MAX_REDIRECTS = 5
QUALIFIER = r"\s+\(([^()]+)\)$"
TITLE = pl.when(pl.col("fragment") == "").then("page").otherwise(pl.format("{}#{}", "page", "fragment"))


def unqualified(title: pl.Expr) -> pl.Expr:
    return title.str.replace(QUALIFIER, "")


class Titles:
    """The articles' titles and ids, and the redirects between them."""

    def __init__(self, pages: pl.DataFrame) -> None:
        """`pages` has page_id, title, redirect and fragment."""
        pages = pages.unique("title", keep="last", maintain_order=True)
        self.articles = pages.filter(pl.col("redirect").is_null()).select("page_id", page="title")
        step = pages.drop_nulls("redirect").select(target="title", page="redirect", section="fragment")
        self._redirects = step
        for _ in range(MAX_REDIRECTS - 1):
            self._redirects = self._redirects.join(
                step, left_on="page", right_on="target", how="left"
            ).select(
                "target",
                page=pl.coalesce("page_right", "page"),
                section=_first_given("section", "section_right"),
            )

    def resolve(self, links: pl.DataFrame) -> pl.DataFrame:
        """Replace `target` and `fragment` by the `page` and `fragment` at which a reader arrives."""
        return (
            links.join(self._redirects, on="target", how="left", maintain_order="left")
            .with_columns(page=pl.coalesce("page", "target"), fragment=_first_given("fragment", "section"))
            .drop("target", "section")
        )


def _first_given(first: str, second: str) -> pl.Expr:
    return pl.when(pl.col(first) != "").then(first).otherwise(pl.col(second).fill_null(""))
