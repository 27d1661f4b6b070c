"""Streams the articles of a table or a folder, for `batch`, `library add` and `mine`."""

from prism_local.tables.columns import Columns, column_options
from prism_local.tables.rows import Row, read_rows

__all__ = ["Columns", "Row", "column_options", "read_rows"]
