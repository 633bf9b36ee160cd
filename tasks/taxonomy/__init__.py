"""Taxonomy relations and enrichment."""
