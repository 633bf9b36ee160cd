"""Finding and resolving legal citations."""
