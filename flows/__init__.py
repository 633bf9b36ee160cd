"""Prefect flows: they order the stages, fan work out, retry and report."""

from sensemill.infra.prefect_server import prepare_environment

prepare_environment()
