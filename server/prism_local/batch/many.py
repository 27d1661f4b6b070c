"""Analyses one text after another, and turns a bad one into a report that says why."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from prism_local.errors import InputError
from prism_local.report import Report
from prism_models.pack import DEFAULT_PACK, Pack

if TYPE_CHECKING:
    from prism_local.analyzer import Analyzer

TEXT_FAULTS = (InputError, ValueError, LookupError, ArithmeticError, RecursionError)
"""What one odd text can cause. A failing device or a lack of memory would spoil every text, and so ends the run."""


def analyze_many(analyzer: "Analyzer", texts: Iterable[str], *, sensitivity: str = "balanced") -> Iterator[Report]:
    """A report for each text, lazily and in order. A bad text's has the status `error` and a `problem`."""
    from prism_local.analyzer import SENSITIVITIES  # which imports this module

    if isinstance(texts, str | bytes):
        raise InputError("Give a list of texts, or call `analyze` for a single one.")
    if sensitivity not in SENSITIVITIES:
        raise InputError(f"Unknown sensitivity. Use one of: {', '.join(SENSITIVITIES)}.")
    return (analyze_one(analyzer, text, sensitivity) for text in texts)


def analyze_one(analyzer: "Analyzer", text: str, sensitivity: str) -> Report:
    try:
        return analyzer.analyze(text, sensitivity=sensitivity)
    except TEXT_FAULTS as error:
        return failed(analyzer, reason(error), sensitivity)


def failed(analyzer: "Analyzer", problem: str, sensitivity: str) -> Report:
    return Report("error", "", dict(analyzer.versions), sensitivity=sensitivity, problem=problem)


def reason(error: Exception) -> str:
    return str(error) if isinstance(error, InputError) else f"The analysis failed with {error!a}. Please report it."


def load_analyzer(device: str, models: Path | str | None, pack: Pack) -> "Analyzer":
    """For a pack that came from another process, whatever this machine's user has chosen."""
    from prism_local.analyzer import Analyzer

    analyzer = Analyzer(device, models, DEFAULT_PACK)
    return analyzer if analyzer.pack == pack else analyzer.with_pack(pack)
