"""The work itself, as plain functions that know no Prefect, Dask or store."""
