"""Loads each Parquet file or glob in the arguments with datasets, pandas and DuckDB. Prints one JSON line for each."""

import json
import sys
import tempfile
from glob import glob

import datasets
import duckdb
import pandas

datasets.disable_progress_bars()

for pattern in sys.argv[1:]:
    paths = sorted(glob(pattern))
    with tempfile.TemporaryDirectory() as cache_directory:
        datasets_rows = list(datasets.Dataset.from_parquet(paths, cache_dir=cache_directory))
    relation = duckdb.read_parquet(paths)
    loaded = {
        "datasets": datasets_rows,
        "pandas": pandas.read_parquet(paths, dtype_backend="pyarrow").to_dict("records"),
        "duckdb": [dict(zip(relation.columns, row)) for row in relation.fetchall()],
    }
    column_types = dict(zip(relation.columns, map(str, relation.types)))
    print(json.dumps({"rows": loaded, "columnTypes": column_types}))
