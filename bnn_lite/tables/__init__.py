"""Read a CSV file or a workbook as people save them, and predict the rows of another.

It needs the packages of the extra `tables`, which the rest of the library does not.
"""

from importlib.util import find_spec

_NEEDED = {"babel": "babel", "bs4": "beautifulsoup4", "openpyxl": "openpyxl", "pandas": "pandas"}
if _absent := " ".join(package for name, package in _NEEDED.items() if not find_spec(name)):
    raise ModuleNotFoundError(
        f"Reading tables needs more packages. In a notebook, run `%pip install {_absent}` in a "
        f"new cell, and then this cell again. Elsewhere, run `python -m pip install {_absent}`."
    )

from bnn_lite.tables.predictions import Predictions, predict_table  # noqa: E402
from bnn_lite.tables.training import Table, read_table  # noqa: E402

__all__ = ["Predictions", "Table", "predict_table", "read_table"]
