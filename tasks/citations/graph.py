"""Resolves cited cases to the rulings of a release. Only the rulings' headers are held in memory."""

from collections.abc import Iterable

import polars as pl
import pyarrow as pa

from sensemill.schemas.facts import languages_with
from sensemill.schemas.tables.citations import CITATION_GRAPH
from sensemill.tasks.citations.cases import court_key, docket_keys
from sensemill.tasks.citations.grammar import grammar_of

RULING_COLUMNS = ("ruling_id", "court", "date", "docket", "ecli", "language")
_DOCKET = pl.col("docket").str.replace_all(" ", "", literal=True).str.to_uppercase()
_ECLI = pl.col("ecli").str.to_uppercase()
_REPORTER = pl.col("reporter").str.split(" = ")


class Directory:
    """Finds rulings by docket, by ECLI, or by where they are printed."""

    def __init__(self, rulings: pa.Table) -> None:
        headers = pl.DataFrame(_with_keys(rulings)).with_columns(pl.col("date").cast(pl.String))
        known = languages_with("citations.toml")
        repeating = [code for code in known if grammar_of(code).facts.get("dockets_repeat")]
        self._citing = headers.select("ruling_id", own_court="court", own_date="date")
        # Every local court numbers its cases from 1. Their names are the ones with a seat.
        is_local = pl.col("language").is_in(repeating) & pl.col("court").str.contains(" ", literal=True)
        self._cited = headers.select(
            cited_ruling_id="ruling_id",
            its_court="court",
            its_date="date",
            is_local=is_local.fill_null(False),
        )
        named = headers.rename({"ruling_id": "cited_ruling_id"})
        self._by_docket = named.select("cited_ruling_id", "docket").explode("docket").with_columns(_DOCKET)
        self._by_ecli = named.select("cited_ruling_id", _ECLI).drop_nulls()
        self._by_reporter = named.clear().select("cited_ruling_id", reporter="ecli")

    def learn_reporters(self, references: Iterable[pa.Table]) -> None:
        """A citation that gives both docket and reporter tells where that ruling is printed."""
        for rows in references:
            both = pl.DataFrame(rows).filter(pl.col("reporter").is_not_null(), ~_has_only_reporter())
            printed = self._resolve(both).select("cited_ruling_id", _REPORTER).explode("reporter")
            self._by_reporter = pl.concat([self._by_reporter, printed]).unique()

    def edges(self, references: pa.Table) -> pa.Table:
        links = self._resolve(pl.DataFrame(references)).filter(
            pl.col("cited_ruling_id") != pl.col("ruling_id")
        )
        rows = links.select(CITATION_GRAPH.schema.names).unique().sort(CITATION_GRAPH.key)
        return rows.to_arrow().cast(CITATION_GRAPH.schema)

    def _resolve(self, references: pl.DataFrame) -> pl.DataFrame:
        """The references that lead to a ruling, with its id. Between two decisions nothing is guessed."""
        numbered = references.with_row_index("number").lazy()
        only_printed = numbered.filter(_has_only_reporter()).select("number", _REPORTER).explode("reporter")
        ways = {
            "ecli": (numbered.select("number", _ECLI), self._by_ecli),
            "docket": (numbered.select("number", _DOCKET), self._by_docket),
            "reporter": (only_printed, self._by_reporter),
        }
        matches = pl.concat(
            keys.join(known.lazy(), on=way).select("number", "cited_ruling_id", by=pl.lit(way))
            for way, (keys, known) in ways.items()
        )
        candidates = (
            matches.group_by("number", "cited_ruling_id")
            .agg(**{f"by_{way}": (pl.col("by") == way).any() for way in ways})
            .join(numbered, on="number")
            .join(self._cited.lazy(), on="cited_ruling_id")
            .join(self._citing.lazy(), on="ruling_id")
        )
        same_day = (pl.col("date") == pl.col("its_date")).fill_null(False)
        strength = 4 * pl.col("by_ecli") + 2 * pl.col("by_docket") + same_day
        decision = pl.struct("its_court", "its_date")
        return (
            candidates.filter(pl.col("by_ecli") | (_court_fits() & _date_fits()))
            .filter(strength == strength.max().over("number"))
            # Copies of one decision, from several sources, are all meant.
            .filter(decision.n_unique().over("number") == 1)
            .collect()
        )


def _with_keys(rulings: pa.Table) -> pa.Table:
    """Spell court and dockets as the targets of citations do."""
    courts, dockets = [], []
    for court, docket, language in zip(
        *rulings.select(["court", "docket", "language"]).to_pydict().values(), strict=True
    ):
        courts.append(court and court_key(court, language))
        dockets.append(docket_keys(docket or "", language))
    keyed = rulings.drop_columns(["court", "docket"]).append_column("court", pa.array(courts, pa.string()))
    return keyed.append_column("docket", pa.array(dockets, pa.list_(pa.string())))


def _has_only_reporter() -> pl.Expr:
    return pl.col("docket").is_null() & pl.col("ecli").is_null()


def _court_fits() -> pl.Expr:
    """`OLG` may be `OLG Hamm`, but `OLG Köln` is not. A local court's docket needs a second clue."""
    cited, actual = pl.col("court") + " ", pl.col("its_court") + " "
    may_be = (actual.str.starts_with(cited) | cited.str.starts_with(actual)).fill_null(True)
    clues = (
        pl.col("court") == pl.col("its_court"),
        pl.col("date") == pl.col("its_date"),
        pl.col("own_court") == pl.col("its_court"),
        pl.col("by_reporter"),
    )
    return may_be & (~pl.col("is_local") | pl.any_horizontal(clues).fill_null(False))


def _date_fits() -> pl.Expr:
    """The same docket on another day is another decision. The same day in another year is a slip."""
    cited, actual = pl.col("date"), pl.col("its_date")
    is_earlier = actual <= pl.col("own_date")
    return (
        pl.when(cited.is_null())
        .then(is_earlier)
        .otherwise(cited.str.slice(4) == actual.str.slice(4))
        .fill_null(True)
    )


def changed_rulings(old: Iterable[pa.Table], new: Iterable[pa.Table]) -> list[str]:
    """The rulings whose edges differ. One number per ruling is kept, not the edges."""
    sums = [pl.DataFrame(schema={"ruling_id": pl.String, "sum": pl.Int128})]
    for sign, tables in ((-1, old), (1, new)):
        for edges in tables:
            fingerprint = pl.struct(CITATION_GRAPH.schema.names).hash().cast(pl.Int128) * sign
            sums.append(pl.DataFrame(edges).group_by("ruling_id").agg(sum=fingerprint.sum()))
    return pl.concat(sums).group_by("ruling_id").sum().filter(pl.col("sum") != 0)["ruling_id"].to_list()
