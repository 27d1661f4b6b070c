"""Lays a report out for a terminal."""

import re
import textwrap
from dataclasses import dataclass
from itertools import groupby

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
_REASONS = {
    "loaded_language": ("passes judgement{}, where plainer words would do", " with "),
    "framing": ("presents one reading of events as the fact{}", ", with "),
    "informational": ("brings in a one-sided detail that may sway your view{}", ": "),
    "source_restriction": ("rests a contested claim on an unnamed or vague source{}", ": "),
}
"""What a sentence does, and what leads to its words if it has any. As in `web/static/reasons.js`."""
STANCE_LABELS = {"left": "leans left", "right": "leans right", "mixed": "argues both ways", "none": "no side found"}
_NO_TOPIC = "The text is about no topic that we know, so it has no place on a left-right scale."
_CAVEAT = "These are a model's estimates of wording. An unmarked sentence may still be biased, or false."
# Control characters can drive a terminal, and directional overrides can reorder what it shows.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """`text` on one line, with nothing in it that a terminal would act on."""
    return _UNPRINTABLE.sub("\ufffd", " ".join(replace_surrogates(text).split()))


def render(report: Report, width: int, quoted: bool = False) -> str:
    """The report, with styles that `click.echo` strips when the output is not a terminal.

    Only the writer's own bias is marked, unless `quoted` asks for that in others' words too.
    """
    layout = _Layout(report, width, quoted)
    title = [layout.heading(report.title)] if report.title else []
    if report.status != "ok":
        sections = [title, [layout.wrap(_STATUS_MESSAGES[report.status])]]
    else:
        caveat = [click.style(layout.wrap(_CAVEAT), dim=True)]
        sections = [
            title + layout.headline(),
            layout.marks(),
            layout.topics(),
            layout.sources(),
            layout.aside(),
            caveat,
        ]
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


@dataclass(frozen=True)
class _Layout:
    """Each section as its lines. Sentences are numbered from 1."""

    report: Report
    width: int
    quoted: bool

    def wrap(self, text: str, indent: int = 0, label: str = "") -> str:
        margin = " " * indent
        return textwrap.fill(
            printable(text), self.width, initial_indent=margin + label, subsequent_indent=margin + " " * len(label)
        )

    def heading(self, text: str, indent: int = 0) -> str:
        return click.style(self.wrap(text, indent), bold=True)

    def headline(self) -> list[str]:
        headline = self.report.headline
        if not headline or not self._is_shown(headline):
            return []
        return [self._verdict("Headline:", headline), self.wrap(_reason(headline), 4, "Why: ")]

    def marks(self) -> list[str]:
        report = self.report
        shown = [(number, sentence) for number, sentence in enumerate(report.sentences, 1) if self._is_shown(sentence)]
        total = sum(sentence.in_article for sentence in report.sentences)
        lines = [self.heading(f"Sentences marked as biased: {len(shown)} of {total}")]
        if hidden := sum(1 for s in (report.headline, *report.sentences) if s and s.flagged and not self._is_shown(s)):
            advice = f"Only the writer's own bias is marked. Add --quoted to see {hidden} more in others' words."
            lines.append(self.wrap(advice, 2))
        for number, sentence in shown:
            lines += ["", self._verdict(f"[{number}]", sentence), self.wrap(sentence.text, 4)]
            lines.append(self.wrap(_reason(sentence), 4, "Why: "))
        return lines

    def topics(self) -> list[str]:
        lines = [self.heading("Topics")]
        if not self.report.topics:
            lines.append(self.wrap(_NO_TOPIC, 2))
        for topic in self.report.topics:
            lines += ["", self.heading(f"{topic.name}: {STANCE_LABELS[topic.stance]}", 2), f"    {_scale(topic)}"]
            lines += [self.wrap(topic.left, 4, "Left:  "), self.wrap(topic.right, 4, "Right: ")]
            if topic.strongest is not None:
                lines += ["    Argued most plainly in:", self._sentence(topic.strongest)]
            if rest := [index for index in topic.evidence if index != topic.strongest]:
                lines += ["    Most on the topic:" if topic.strongest is None else "    Also in:"]
                lines += map(self._sentence, rest)
        return lines

    def sources(self) -> list[str]:
        lines = [self.heading("Who is heard")]
        if not self.report.sources:
            lines.append(self.wrap("No source was found.", 2))
        for label, named in (("Named", True), ("Unnamed", False)):
            if sources := [source for source in self.report.sources if source.named == named]:
                lines.append(self.heading(label, 2))
            for source in sources:
                count, numbers = len(source.sentences), ", ".join(str(index + 1) for index in source.sentences)
                lines.append(self.wrap(f"{source.name}: {count} sentence{'s' * (count > 1)} [{numbers}]", 4))
        return lines

    def aside(self) -> list[str]:
        """Each run of comments, teasers or appeals, by its first sentence."""
        lines = []
        for in_article, run in groupby(enumerate(self.report.sentences, 1), lambda each: each[1].in_article):
            (first, sentence), *rest = run
            if not in_article:
                label = f"[{first}-{rest[-1][0]}] " if rest else f"[{first}] "
                lines.append(self.wrap(sentence.text + " …" * bool(rest), 2, label))
        return lines and [self.heading("Set aside as not the article"), *lines]

    def _is_shown(self, sentence: Sentence) -> bool:
        return sentence.flagged if self.quoted else sentence.marked

    def _sentence(self, index: int) -> str:
        return self.wrap(self.report.sentences[index].text, 6, f"[{index + 1}] ")

    def _verdict(self, place: str, sentence: Sentence) -> str:
        kind = _TYPE_LABELS[sentence.type or ""]
        chance = min(sentence.bias, 0.99)  # Rounding must not turn an estimate into a certainty.
        voice = "" if sentence.voice == "writer" else f", in {sentence.voice} words"
        return click.style(self.wrap(f"{place} {kind}, {chance:.0%} likely biased{voice}", 2), fg="magenta")


def _reason(sentence: Sentence) -> str:
    speaker = f"speaker ({sentence.speaker})" if sentence.speaker else "speaker"
    who = "writer" if sentence.voice == "writer" else speaker
    does, lead = _REASONS[sentence.type or ""]
    words = [f"“{sentence.text[word.start - sentence.start : word.end - sentence.start]}”" for word in sentence.words]
    listed = " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
    return f"The {who} {does.format(listed and lead + listed)}."


def _scale(topic: TopicStance) -> str:
    cells = [*"-" * SCALE_HALF_CELLS, "|", *"-" * SCALE_HALF_CELLS]
    # A score is given even when no side is named, and a marker off the centre would name one.
    sided = topic.stance in ("left", "right")
    if topic.stance != "none":
        cells[round((topic.score + 1) * SCALE_HALF_CELLS) if sided else SCALE_HALF_CELLS] = "O"
    return f"left {''.join(cells)} right" + (f"  {topic.score:+.2f}" if sided else "")
