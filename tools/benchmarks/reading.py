"""The time that reading a table takes, as a ratio within one run."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from bnn_lite.report import Prose, table
from bnn_lite.tables import read_table
from tools.benchmarks.measure import cpu_seconds


def read_table_speed() -> Prose:
    numbers, rows = np.random.default_rng(0).normal(20, 30, (100_000, 10)), []
    frame = pd.DataFrame(numbers, columns=list("abcdefghiy"))
    for digits, separator, decimal in (2, ",", "."), (6, ",", "."), (15, ",", "."), (6, ";", ","):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "numbers.csv"
            frame.round(digits).to_csv(path, index=False, sep=separator, decimal=decimal)
            read_csv = partial(pd.read_csv, path, sep=separator, decimal=decimal)
            ours = min(cpu_seconds(partial(read_table, path, "y")) for _ in range(3))
            theirs = min(cpu_seconds(read_csv) for _ in range(3))
        rows.append([f"{digits} decimals after `{decimal}`", ours, theirs, f"{ours / theirs:.1f}"])
    return table(["100,000 rows of 10", "read_table, seconds", "read_csv, seconds", "ratio"], rows)
