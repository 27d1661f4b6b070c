"""Reads political leans, in words or numbers on a three- or five-point scale, as -1 (left) to 1 (right)."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from prism_local.errors import InputError

SCALES = {"-1..1": (-1, 1), "-2..2": (-2, 2), "0..2": (0, 2), "1..3": (1, 3), "0..4": (0, 4), "1..5": (1, 5)}
"""By name, the numbers that stand for left and for right."""
NAMES = {-1.0: "left", -0.5: "lean left", 0.0: "center", 0.5: "lean right", 1.0: "right"}

_UNRATED = {"", "n a", "na", "nan", "none", "null", "unknown", "unrated", "not rated", "mixed"}
_CENTER = {"center", "centre", "centrist", "central", "c", "neutral", "moderate", "middle", "least"}
_SIDES = {"left": -1, "l": -1, "liberal": -1, "progressive": -1, "right": 1, "r": 1, "conservative": 1}
_SLIGHT = {"lean", "leans", "leaning", "skews", "slightly", "somewhat", "moderately", *_CENTER}
_FAR = {"far", "very", "extreme", "strong", "strongly", "hard"}
_FILLERS = {"bias", "biased", "wing", "of", "from", "the"}
_NUMBER = re.compile(r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?")


@dataclass(frozen=True)
class LeanColumn:
    """How one column writes its leans."""

    scale: str | None
    """A key of `SCALES`, or None if the column has no numbers."""
    plain: float
    """What a bare "right" is worth: a half where the column's five points end in "far right"."""

    @classmethod
    def judge(cls, cells: Iterable[object], scale: str | None = None, vague_name: str | None = None) -> "LeanColumn":
        """From all of the column's cells. Refuses numbers that fit no scale or several, unless `scale` names one.

        A column with a `vague_name`, such as "label", must also show by its words that it holds leans.
        """
        distinct = {_text(cell) for cell in cells}
        numbers = {number for cell in distinct if (number := _number(cell)) is not None}
        if vague_name and not scale:
            _check_political(vague_name, distinct, numbers)
        damaged = sorted(cell for cell in distinct if re.search(r"\d", cell) and _number(cell) is None)
        if numbers and damaged and not scale:  # Without "(2)", the column (2), 0, 2 would have 0 on the left.
            advice = "Correct it, or name the scale with --lean-scale."
            raise InputError(f"The lean {damaged[0][:40]!r} is not a plain number, so the scale is unclear. {advice}")
        words = {word for cell in distinct if _SIDES.keys() & _words(cell) for word in _words(cell)}
        plain = 0.5 if words & _FAR and not words & _SLIGHT else 1.0
        return cls(scale or (_scale_of(numbers) if numbers else None), plain)

    def read(self, cell: object) -> float | None:
        """The lean, or None for a cell that is empty or says that there is no rating."""
        text = _text(cell)
        if (number := _number(text)) is not None and self.scale:
            low, high = SCALES[self.scale]
            if not low <= number <= high:
                raise InputError(f"The lean {text} is outside the scale {self.scale}.")
            return (2 * number - (low + high)) / (high - low)
        words = _words(text)
        if " ".join(words) in _UNRATED:
            return None
        sides, rest = [_SIDES[word] for word in words if word in _SIDES], set(words) - _SIDES.keys()
        if not sides and rest <= _CENTER:
            return 0.0
        if len(sides) == 1 and (rest <= _SLIGHT or rest <= _FAR):
            return sides[0] * (self.plain if not rest else 0.5 if rest <= _SLIGHT else 1.0)
        raise InputError(f"The lean is {text[:40]!r}. Use {', '.join(NAMES.values())}, or a number.")


def lean_name(lean: float | None) -> str:
    return "no lean" if lean is None else NAMES.get(lean, f"{lean:+.2f}")


def _check_political(name: str, cells: set[str], numbers: set[float]) -> None:
    words = {word for cell in cells for word in _words(cell)}
    if words & {*_SIDES, "center", "centre", "centrist"} or not (numbers or words & _CENTER):
        return
    if numbers and numbers <= {0, 1}:
        raise InputError(
            f"The column `{name}` holds only 0 or 1, which usually says whether a text is biased, and names no side. "
            "If it does hold political leans, write them as left, center or right."
        )
    found = f"numbers from {min(numbers):g} to {max(numbers):g}" if numbers else f"{min(words & _CENTER)!r} and no side"
    raise InputError(
        f"The column `{name}` holds {found}, which need not be political leans. If they are, pass --lean-column={name}."
    )


def _scale_of(numbers: set[float]) -> str:
    least, most = min(numbers), max(numbers)
    whole = all(number.is_integer() for number in numbers)
    fitting = [name for name, (low, high) in SCALES.items() if low <= least and most <= high]
    spanned = [name for name in fitting if SCALES[name] == (least, most) and whole]
    # Below zero is left on every scale that has such numbers, so the narrowest one puts nothing on the wrong side.
    if spanned or len(fitting) == 1 or (fitting and least < 0):
        return (spanned or fitting)[0]
    found = f"The leans run from {least:g} to {most:g}" if least < most else f"The only lean is {least:g}"
    if not fitting:
        raise InputError(f"{found}, which fits none of the scales {', '.join(SCALES)}. Correct them, or use words.")
    raise InputError(
        f"{found}, which fits the scales {', '.join(fitting)}. Name one, as in --lean-scale={fitting[0]}, or use words."
    )


def _text(cell: object) -> str:
    return "" if cell is None else unicodedata.normalize("NFKC", str(cell)).strip().lower()


def _number(text: str) -> float | None:
    text = re.sub("[−–]", "-", text).replace(",", ".")
    return float(text) if _NUMBER.fullmatch(text) else None


def _words(text: str) -> list[str]:
    return [word for word in re.findall(r"[^\W_]+", text) if word not in _FILLERS]
