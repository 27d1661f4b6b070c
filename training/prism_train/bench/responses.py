"""How long a reader waits for the server."""

from statistics import mean, median

from prism_train.bench.articles import Sample, take
from prism_train.bench.measures import Measure
from prism_train.bench.processes import Checkout

FIRST_SENTENCES = 8
"""About a screenful."""
FIRST_MARKS = {"first": FIRST_SENTENCES, "stance": False}
"""A release that has no `first` answers with all the marks, which are then its first."""


def response_measures(checkout: Checkout, sample: Sample, count: int) -> list[Measure]:
    reports, columns = take(sample.reports, count), take(sample.columns, count)
    with checkout.serving() as server:
        first = [server.seconds(report, **FIRST_MARKS) for report in reports]
    with checkout.serving() as server:  # Another, to which these sentences are new.
        marks, whole, again = [], [], []
        for report in reports:
            marks.append(server.seconds(report, stance=False))
            whole.append(marks[-1] + server.seconds(report))
            again.append(server.seconds(report))
        argued = [server.seconds(column) for column in columns]
    return [
        Measure(f"First marks of a news report: its headline and {FIRST_SENTENCES} sentences", median(first), "s"),
        Measure("All the marks of a news report", median(marks), "s"),
        Measure("Whole analysis of a news report", median(whole), "s"),
        Measure("Whole analysis of an opinion column", median(argued), "s"),
        Measure("A report seen before", 1000 * median(again), "ms"),
    ]


def start_measures(checkout: Checkout, sample: Sample, count: int) -> list[Measure]:
    with checkout.serving():  # It builds the models, if need be, and brings them into the system's file cache.
        pass
    seconds = []
    for report in take(sample.reports, count):
        with checkout.serving(first_request=report | FIRST_MARKS) as server:
            seconds.append(server.start_seconds)
    return [Measure("From `prism-local serve` to a news report's first marks", median(seconds), "s")]


def length_measures(checkout: Checkout, sample: Sample, count: int) -> list[Measure]:
    reports = take(sample.reports, count)
    with checkout.serving() as server:
        single = mean(server.seconds(report) for report in reports)
    with checkout.serving() as server:
        joined = server.seconds(reports[0], text="\n\n".join(report["text"] for report in reports))
    return [
        Measure(f"An article {count} times as long", joined, "s"),
        Measure("The same, over the mean of its parts", joined / single, "times"),
    ]
