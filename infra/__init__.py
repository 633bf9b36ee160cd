"""The store, the cluster, the Prefect server and downloads."""
