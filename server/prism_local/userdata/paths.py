"""Where the user's data lives."""

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    """The folder for the token, settings and packs, which `PRISM_LOCAL_HOME` moves. It may not exist yet."""
    chosen = os.environ.get("PRISM_LOCAL_HOME")
    return Path(chosen).expanduser().absolute() if chosen else platformdirs.user_data_path("prism-local", False)
