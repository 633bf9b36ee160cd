"""Small MediaWiki dumps for tests."""

import bz2
import gzip
import lzma
from xml.sax.saxutils import escape, quoteattr

import sensemill

COMPRESSORS = {".bz2": bz2.compress, ".gz": gzip.compress, ".xz": lzma.compress}
FOOTER = "</mediawiki>\n"


def header(language="de", schema="0.11", name=None):
    spaces = {8: "MediaWiki", 10: "Vorlage", 14: "Kategorie"}
    return (
        f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-{schema}/" xml:lang="{language}">\n'
        f"<siteinfo><dbname>{name or language + 'wiki'}</dbname><case>first-letter</case><namespaces>"
        + "".join(f'<namespace key="{key}">{space}</namespace>' for key, space in spaces.items())
        + "</namespaces></siteinfo>\n"
    )


def revision(text, number=1, year=2026):
    stamp = f"<timestamp>{year}-01-01T00:00:00Z</timestamp>"
    return f"<revision><id>{number}</id>{stamp}<text>{escape(text)}</text></revision>"


def page(page_id, title, text="", *, namespace=0, redirect=None, revisions=None):
    element = f"<redirect title={quoteattr(redirect)} />" if redirect else ""
    text = text or (f"#WEITERLEITUNG [[{redirect}]]" if redirect else "")
    head = f"<title>{escape(title)}</title><ns>{namespace}</ns><id>{page_id}</id>{element}"
    return f"<page>{head}{revisions or revision(text, page_id)}</page>\n"


def listing(page_id, word, *entries):
    return page(page_id, word, "".join(f"* {entry}\n" for entry in entries) + "{{Disambiguation}}")


def write_dump(path, *pages, **site):
    data = (header(**site) + "".join(pages) + FOOTER).encode()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(COMPRESSORS.get(path.suffix, bytes)(data))
    return str(path)


def write_sql(path, table, columns, values):
    declared = ",\n".join(f"  `{column}` varbinary(255) NOT NULL DEFAULT ''" for column in columns.split())
    create = f"CREATE TABLE `{table}` (\n{declared},\n  PRIMARY KEY (`a`,`b`)\n) ENGINE=InnoDB;\n"
    path.write_text(f"{create}INSERT INTO `{table}` VALUES {values}\n", encoding="utf-8")
    return str(path)


def column(store, table, *names):
    """A table's values, as tuples if several columns are named."""
    rows = [tuple(row[name] for name in names) for row in sensemill.open(store).table(table).to_pylist()]
    return rows if len(names) > 1 else [value for (value,) in rows]


def spans(store):
    """Each example's words, and the title of its sense."""
    titles = dict(column(store, "senses", "sense_id", "title"))
    examples = column(store, "examples", "text", "start", "end", "sense_id")
    return [(text[start:end], titles[sense_id]) for text, start, end, sense_id in examples]
