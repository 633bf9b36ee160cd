"""How alike the senses of a word are, judged by the words of their glosses and around their links."""

import polars as pl

STEM_LETTERS = 6
GLOSS_WEIGHT = 3
# Bounds the pairs of a word such as "Kirche", which has hundreds of senses.
MAX_CANDIDATES = 30
SENSES_AT_ONCE = 20_000
# Above zero, so that granularity 0 merges even senses that share no word.
LEAST = 0.001


def with_nearest(senses: pl.DataFrame) -> pl.DataFrame:
    """Add `nearest` and `similarity`. Pointing only to more frequent senses makes each word a tree."""
    common = senses.filter(~pl.col("is_name")).filter(pl.len().over("word") > 1)
    common = common.sort("word", "links", "sense_id", descending=[False, True, False]).with_row_index("sense")
    common = common.with_columns(first=pl.col("sense").min().over("word"))
    weights = _rarity(common.gather_every(len(common) // SENSES_AT_ONCE + 1))
    parts = common.with_columns(part=pl.col("first") // SENSES_AT_ONCE).partition_by("part") or [common]
    best = pl.concat(_best_pairs(part, weights) for part in parts)
    followers = common.filter(pl.col("sense") != pl.col("first")).join(best, on="sense", how="left")
    nearest = followers.select(
        "sense_id",
        nearest=common["sense_id"].gather(followers["other"].fill_null(followers["first"])),
        # Cosines of short texts crowd near zero; the root spreads them over the scale.
        similarity=pl.col("cosine").fill_null(0).sqrt().clip(LEAST, 1).round(3),
    )
    senses = senses.join(nearest, on="sense_id", how="left", maintain_order="left")
    return senses.with_columns(pl.col("similarity").fill_null(0))


def _stems(senses: pl.DataFrame) -> pl.DataFrame:
    described = pl.concat_str("title", "gloss", "definition", separator=" ", ignore_nulls=True)
    texts = pl.concat(
        senses.select(
            "sense", "first", stem=text.str.to_lowercase(), own=pl.col("word"), weight=pl.lit(weight)
        )
        for text, weight in ((described, GLOSS_WEIGHT), (pl.col("context"), 1))
    )
    return (
        texts.lazy()
        .with_columns(pl.col("stem").str.split(" "), pl.col("own").str.to_lowercase().str.head(STEM_LETTERS))
        .explode("stem")
        .filter(pl.col("stem").str.len_bytes() > 3)
        .with_columns(pl.col("stem").str.strip_chars('.,;:()"„“').str.head(STEM_LETTERS))
        .filter(pl.col("stem") != pl.col("own"))
        .group_by("sense", "stem")
        .agg(pl.col("first").first(), pl.col("weight").sum())
        .collect()
    )


def _rarity(sample: pl.DataFrame) -> pl.DataFrame:
    """Inverse document frequencies, as a share of that of a stem seen once."""
    senses = len(sample) + 10
    return _stems(sample).group_by("stem").agg(rarity=(senses / pl.len()).log(senses))


def _best_pairs(senses: pl.DataFrame, rarity: pl.DataFrame) -> pl.DataFrame:
    stems = _stems(senses).join(rarity, on="stem", how="left")
    stems = stems.with_columns(weight=(1 + pl.col("weight").log()) * pl.col("rarity").fill_null(1))
    stems = stems.select(
        "sense", "first", "stem", pl.col("weight") / pl.col("weight").pow(2).sum().sqrt().over("sense")
    )
    candidates = stems.filter(pl.col("sense") < pl.col("first") + MAX_CANDIDATES).rename({"sense": "other"})
    pairs = stems.join(candidates, on=["first", "stem"]).filter(pl.col("other") < pl.col("sense"))
    # Rounded, since the order of a sum's terms varies from run to run.
    cosines = pairs.group_by("sense", "other").agg(
        cosine=(pl.col("weight") * pl.col("weight_right")).sum().round(9)
    )
    return cosines.sort("cosine", "other", descending=[True, False]).unique("sense", keep="first")
