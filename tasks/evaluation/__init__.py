"""Measuring a sense model."""
