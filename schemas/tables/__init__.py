"""Every table, declared once."""

from difflib import get_close_matches

from sensemill.schemas.errors import SensemillError
from sensemill.schemas.table import Table
from sensemill.schemas.tables import accounts, citations, embeddings, rulings, search, senses, wiki

TABLES = {
    table.name: table
    for module in (wiki, rulings, citations, senses, embeddings, search, accounts)
    for table in vars(module).values()
    if isinstance(table, Table)
}
PUBLIC_TABLES = {name: table for name, table in TABLES.items() if not table.internal}


def table_named(name: str) -> Table:
    if name not in TABLES:
        choices = get_close_matches(name, PUBLIC_TABLES, n=1) or PUBLIC_TABLES
        raise SensemillError(f"There is no table {name!r}. Try {', '.join(choices)}.")
    return TABLES[name]
