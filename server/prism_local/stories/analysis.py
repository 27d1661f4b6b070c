"""Runs the models over a story's articles, and judges them all on the same topics."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

from prism_local.analyzer import Analyzer
from prism_local.errors import InputError
from prism_local.language import is_foreign
from prism_local.report import Report, TopicStance
from prism_local.stance.reading import Found
from prism_local.stories.entries import Gathered, check_most
from prism_local.stories.grouping import strays
from prism_local.stories.groups import Coverage, sort_coverage
from prism_local.stories.report import LeftOut, Topic
from prism_local.stories.tellings import Entry, Telling

MAX_TOPICS = 3
MAX_TOPICS_OF_TWO = 2
TOPIC_SHARE = 0.25
"""Of the texts, how many must list a topic for it to be the story's."""
STEPS_PER_ARTICLE = 2
STRAY = "It seems to be about another story."

Step = Callable[[], AbstractContextManager[object]]
"""Wraps each piece of work on one article, to show progress or to let others use the models."""


@dataclass(frozen=True)
class Analysis:
    coverage: Coverage
    reports: dict[Telling, Report]
    """In the order given, and without topics."""
    topics: list[Topic]
    stances: dict[Telling, list[TopicStance]]
    left_out: list[LeftOut]
    one_story: bool


def analyse(analyzer: Analyzer, given: Gathered, sensitivity: str, step: Step = nullcontext) -> Analysis:
    check_count(given)
    left_out = list(given.left_out)

    def leave_out(entry: Entry, reason: str) -> None:
        left_out.append(LeftOut(entry.id, entry.article.title, reason))

    reports: dict[Telling, Report] = {}
    found: dict[Telling, Found] = {}
    for number, entry in enumerate(given.entries, 1):
        with step():
            try:
                telling, report, about = _analysed(analyzer, number, entry, sensitivity)
                reports[telling], found[telling] = report, about
            except InputError as error:
                leave_out(entry, str(error))
    _check_enough(len(reports), left_out)

    apart = _strays(analyzer, list(reports))
    if one_story := len(reports) - len(apart) > 1:
        for telling in apart:
            leave_out(telling.entry, STRAY)
            del reports[telling]
    coverage = sort_coverage(list(reports))
    most = MAX_TOPICS if len(reports) > 2 else MAX_TOPICS_OF_TWO
    topics, stances = _topics(analyzer, [found[telling] for telling in coverage.counted])[:most], {}
    for telling in reports:
        with step():
            stances[telling] = [analyzer.finder.stance_on(found[telling], topic.id) for topic in topics]
    return Analysis(coverage, reports, topics, stances, left_out, one_story)


def check_count(given: Gathered) -> None:
    """Needs no model, so a caller can ask before it loads them."""
    check_most(len(given.entries))
    _check_enough(len(given.entries), given.left_out)


def _check_enough(count: int, left_out: Sequence[LeftOut]) -> None:
    if count < 2:
        reasons = "".join(f"{one.id}: {one.reason} " for one in left_out[:3])
        raise InputError(
            f"{reasons}A comparison needs two articles or more, and has {'only one' if count else 'none'}."
        )


def _analysed(analyzer: Analyzer, number: int, entry: Entry, sensitivity: str) -> tuple[Telling, Report, Found]:
    text, title, quotations = entry.article.text, entry.article.title, entry.article.quotations
    if is_foreign(text):
        raise InputError("This text is not in English, the only language that the models know.")
    if not (found := analyzer.find(text, title, quotations)):
        raise InputError("This text seems to hold only comments, teasers or appeals, and no article.")
    report = analyzer.analyze(text, title=title, quotations=quotations, sensitivity=sensitivity, stance=False)
    return Telling.read(analyzer, number, entry), report, found


def _strays(analyzer: Analyzer, tellings: Sequence[Telling]) -> list[Telling]:
    articles = [telling.entry.article for telling in tellings]
    titles, texts, dates = [a.title for a in articles], [a.text for a in articles], [a.date for a in articles]
    return [tellings[at] for at in strays(analyzer.embedder, titles, texts, dates)]


def _topics(analyzer: Analyzer, found: Sequence[Found]) -> list[Topic]:
    """Those that enough of the texts list, the most relevant to all of them first."""
    relevances = defaultdict(list)
    for one in found:
        for index, relevance in one.retrieved.choose(analyzer.finder.topic_rule).items():
            relevances[index].append(relevance)
    common = [index for index, listed in relevances.items() if len(listed) >= TOPIC_SHARE * len(found)]
    topics = [analyzer.pack.topics[index] for index in sorted(common, key=lambda index: -sum(relevances[index]))]
    return [Topic(topic.id, topic.name, topic.left, topic.right) for topic in topics]
