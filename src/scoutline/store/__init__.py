"""The workspace on disk: Parquet files, a manifest a dataset, and caches."""
