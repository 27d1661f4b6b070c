"""Files, tables, URLs and feeds, as articles."""
