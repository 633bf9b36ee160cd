"""A store of invented rulings on three plain topics, with vectors that count words and need no model."""

import json
import random
import re
import zlib
from types import SimpleNamespace

import numpy as np
import pyarrow as pa

from sensemill.flows.layers import Layer, derive
from sensemill.schemas.tables.embeddings import EMBEDDINGS, SECTION_EMBEDDINGS
from sensemill.tasks.embeddings.rulings import embed_rulings
from tests.stores import build_store

TOPICS = {
    "rent": ("§ 573 BGB", "Mieter Wohnung Vermieter Kündigung Eigenbedarf Kaution Heizung Nebenkosten"),
    "theft": ("§ 242 StGB", "Dieb Beute Gewahrsam Strafe Täter Einbruch Werkzeug Bande"),
    "tax": ("§ 15 UStG", "Vorsteuer Rechnung Umsatz Finanzamt Lieferung Unternehmer Steuer Abzug"),
}
PER_TOPIC = 22
HOSTILE = """<img src=x onerror="window.ran=1"></script><script>window.ran=1</script><a href='/x'>{{7*7}}"""
DIMENSIONS = 128
_TABLES = [
    t.part("words", vector=pa.list_(pa.float32(), DIMENSIONS)) for t in (EMBEDDINGS, SECTION_EMBEDDINGS)
]


def topic_of(ruling_id):
    return re.search(r":([a-z]+)", ruling_id)[1]


def records():
    """Only five rulings have facts. The first on rent is hostile in every field."""
    rng = random.Random(0)
    for topic, (statute, words) in TOPICS.items():
        for number in range(PER_TOPIC):
            nouns = " und ".join(rng.choices(words.split(), k=14))
            facts = "Tatbestand\n\nEs war Winter.\n\n" if topic == "rent" and number < 5 else ""
            reasons = f"Das Gericht prüft nach {statute}, ob {nouns} vorliegen."
            text = f"Tenor\n\nDie Klage wird abgewiesen.\n\n{facts}Gründe\n\n{reasons}"
            record = {"id": f"{topic}{number}", "language": "de", "court": "LG Musterstadt", "text": text}
            record |= {"date": f"2020-01-{number + 1:02}", "docket": f"{len(topic)} O {number + 1}/19"}
            if (topic, number) == ("rent", 0):
                record |= dict.fromkeys(("court", "chamber", "title", "kind"), HOSTILE)
                record |= {"id": f"rent0{HOSTILE}", "text": f"{text} Unfug {HOSTILE} \x1b[2J"}
            yield record


def build_topics(folder):
    source = folder / "t.jsonl"
    source.write_text("".join(json.dumps(record) + "\n" for record in records()) + "{broken\n")
    build_store(folder / "store", "rulings", rulings={"sources": [str(source)]})
    build_store(folder / "store", "embed", stages=[_embed])
    return folder / "store"


def _count_words(texts, language):
    vectors = np.zeros((len(texts), DIMENSIONS), np.float32)
    for row, text in enumerate(texts):
        np.add.at(vectors[row], [zlib.crc32(word.encode()) % DIMENSIONS for word in text.split()], 1)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def _vectors(batch):
    encoder = SimpleNamespace(encode=_count_words, facts=SimpleNamespace(dimensions=DIMENSIONS))
    made = embed_rulings(encoder, batch.rulings, batch.passages)
    return {
        table: rows.append_column("encoder", pa.repeat("words", rows.num_rows))
        for table, rows in zip(_TABLES, made, strict=True)
    }


def _embed(run):
    derive(run, Layer("words", tuple(_TABLES), {}, _vectors))
    run.draft.manifest.encoder = "words"
