"""Wikitext to clean paragraphs with links."""
