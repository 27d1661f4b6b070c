"""Keeps text as text in a CSV file that a spreadsheet opens."""

import json
import re
from typing import Any

BYTE_ORDER_MARK = "\ufeff"
"""Without it, Excel does not read UTF-8."""
_FORMULA_START = re.compile(r"(^\s*+|[;\t\r\n]\"*+)(?=[=+\-@＝＋－＠])")
"""Also inside a cell, where a spreadsheet that expects semicolons or tabs would start a new one."""


def inert_cell(value: Any) -> Any:
    """A list becomes JSON, and whatever could start a formula gets an apostrophe before it."""
    if isinstance(value, list):
        value = json.dumps(value, ensure_ascii=False)
    return _FORMULA_START.sub(r"\1'", value) if isinstance(value, str) else value
