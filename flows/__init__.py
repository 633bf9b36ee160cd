"""Prefect flows: they order the stages, fan work out, retry and report."""
