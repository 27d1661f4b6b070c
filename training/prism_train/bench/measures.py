"""What a part measures of a checkout, alone or beside another's."""

from collections.abc import Sequence
from typing import NamedTuple

from prism_train.figures import table


class Measure(NamedTuple):
    name: str
    value: float
    unit: str = ""

    def __str__(self) -> str:
        return f"{self.value:,.{0 if self.value >= 20 else 2}f} {self.unit}".rstrip()


def measures_table(measures: Sequence[Measure]) -> str:
    return table(["", "Measured"], [(measure.name, measure) for measure in measures])


def comparison_table(ours: Sequence[Measure], theirs: Sequence[Measure]) -> str:
    rows = [(own.name, own, other, f"{own.value / other.value:.2f}") for own, other in zip(ours, theirs, strict=True)]
    return table(["", "This checkout", "The other", "This over the other"], rows)
