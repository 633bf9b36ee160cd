"""Sense models: training, tagging and evaluation."""
