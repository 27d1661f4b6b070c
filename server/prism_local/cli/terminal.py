"""Lays a report out for a terminal."""

import re
import textwrap

import click

from prism_local.report import Report, Sentence, TopicStance
from prism_models.runtime.surrogates import replace_surrogates

SCALE_HALF_CELLS = 10

_STATUS_MESSAGES = {
    "not_article": "This page does not look like an article, so it was not analysed. If it is one, give its text.",
    "unsupported_language": "This text is not in English, the only language the models know, so it was not analysed.",
}
_TYPE_LABELS = {
    "loaded_language": "Loaded language",
    "framing": "Framing",
    "informational": "Selective detail",
    "source_restriction": "Weak sourcing",
}
STANCE_LABELS = {"left": "leans left", "right": "leans right", "mixed": "argues both ways", "none": "takes no side"}
_CAVEAT = "These are a model's estimates of wording. An unmarked sentence may still be biased, or false."
# Control characters can drive a terminal, and directional overrides can reorder what it shows.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """`text` on one line, with nothing in it that a terminal would act on."""
    return _UNPRINTABLE.sub("\ufffd", " ".join(replace_surrogates(text).split()))


def render(report: Report, width: int) -> str:
    """The report, with styles that `click.echo` strips when the output is not a terminal."""

    def wrap(text: str, indent: int = 0, label: str = "") -> str:
        margin = " " * indent
        return textwrap.fill(
            printable(text), width, initial_indent=margin + label, subsequent_indent=margin + " " * len(label)
        )

    def heading(text: str, indent: int = 0) -> str:
        return click.style(wrap(text, indent), bold=True)

    lines = [heading(report.title), ""] if report.title else []
    if report.status != "ok":
        return "\n".join([*lines, wrap(_STATUS_MESSAGES[report.status])])

    lines.append(heading(f"Sentences marked as biased: {report.summary.flagged} of {report.summary.sentences}"))
    for number, sentence in enumerate(report.sentences, 1):
        if sentence.flagged:
            lines += ["", click.style(wrap(_verdict(number, sentence), 2), fg="magenta"), wrap(sentence.text, 4)]
            if words := [report.text[word.start : word.end] for word in sentence.words]:
                lines.append(wrap(", ".join(words), 4, "Words: "))

    lines += ["", heading("Topics")]
    if not report.topics:
        lines.append(wrap("The text is about no topic that we know, so it has no place on a left-right scale.", 2))
    for topic in report.topics:
        lines += ["", heading(f"{topic.name}: {STANCE_LABELS[topic.stance]}", 2), f"    {_scale(topic)}"]
        lines += [wrap(topic.left, 4, "Left:  "), wrap(topic.right, 4, "Right: ")]
        if topic.evidence:
            lines += ["    Evidence:", *(wrap(report.sentences[i].text, 6, f"[{i + 1}] ") for i in topic.evidence)]
    return "\n".join([*lines, "", click.style(wrap(_CAVEAT), dim=True)])


def _verdict(number: int, sentence: Sentence) -> str:
    kind = _TYPE_LABELS.get(sentence.type or "", "Biased")
    chance = min(sentence.bias, 0.99)  # Rounding must not turn an estimate into a certainty.
    return f"[{number}] {kind}, {chance:.0%} likely biased" + (", in a quotation" if sentence.quoted else "")


def _scale(topic: TopicStance) -> str:
    cells = [*"-" * SCALE_HALF_CELLS, "|", *"-" * SCALE_HALF_CELLS]
    # A score is given even when no side is named, and a marker off the centre would name one.
    sided = topic.stance in ("left", "right")
    if topic.stance != "none":
        cells[round((topic.score + 1) * SCALE_HALF_CELLS) if sided else SCALE_HALF_CELLS] = "O"
    return f"left {''.join(cells)} right" + (f"  {topic.score:+.2f}" if sided else "")
