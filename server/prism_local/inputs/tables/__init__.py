"""Streams the articles of a table or a folder, for `batch`, `library add` and `mine`."""

from prism_local.inputs.tables.columns import Columns
from prism_local.inputs.tables.rows import Row, read_rows

__all__ = ["Columns", "Row", "read_rows"]
