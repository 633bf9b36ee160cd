"""Choosing the standard wording among equivalent phrases."""
