"""Who speaks in each sentence: the source that the model found in it, or the one that it plainly continues."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from prism_local.marks.names import Mention, Names
from prism_local.marks.words import Phrase, runs
from prism_local.report import Source
from prism_local.text.document import Document
from prism_models.hierbias.model import Reading
from prism_models.runtime.wording import word_spans

REACH = 3
"""How many sentences back "she" or a quotation with no source may look."""
SUBJECT_WORDS = 6
"""Somebody who is named this early in a sentence is taken for its subject."""
_POST_SIGNATURE = re.compile(r"[—–-] ?([^(]{1,60}?) \(@\w+\)")


@dataclass(frozen=True)
class Speaker:
    name: str
    named: bool
    is_person: bool = False


def source_phrases(sentence: str, reading: Reading) -> list[Phrase]:
    """The runs of words that the model takes for a source, the surest first."""
    chances, spans = reading.logits.role("source"), word_spans(sentence)
    found = sorted(runs(sentence, chances >= 0.5), key=lambda run: -chances[run].max())
    return [(spans[run[0]][0], spans[run[-1]][1]) for run in found]


def find_speakers(document: Document, readings: Sequence[Reading], voices: Sequence[str]) -> list[Speaker | None]:
    """For as many sentences as were read. One that is all the writer's has none."""
    return _Resolver(document, readings, voices).speakers()


def heard(speakers: Sequence[Speaker | None]) -> list[Source]:
    """The most heard first."""
    sentences = defaultdict(list)
    for index, speaker in enumerate(speakers):
        if speaker:
            sentences[speaker.name, speaker.named].append(index)
    sources = [Source(name, named, indexes) for (name, named), indexes in sentences.items()]
    return sorted(sources, key=lambda source: -len(source.sentences))


class _Resolver:
    def __init__(self, document: Document, readings: Sequence[Reading], voices: Sequence[str]) -> None:
        self._document, self._readings, self._voices = document, readings, voices
        self._texts, self._names = document.sentences, Names(document.text)
        self._found: list[Speaker | None] = []
        self._pronouns: dict[Speaker, str] = {}

    def speakers(self) -> list[Speaker | None]:
        sourceless = set()
        for index, reading in enumerate(self._readings):
            text, start, speaker = self._texts[index], self._document.segments[index].start, None
            phrases = [
                phrase for phrase in source_phrases(text, reading) if not self._document.quoted[start + phrase[0]]
            ]
            if signature := _POST_SIGNATURE.search(text):
                speaker = Speaker(signature[1].strip(), True)
            elif phrases:
                mentions = [(mention, at) for at, end in phrases if (mention := self._names.mention(text[at:end]))]
                mentions.sort(key=lambda found: found[0].kind == "pronoun")
                speaker = next((self._resolve(mention, index, text[:at]) for mention, at in mentions), None)
            elif self._voices[index] == "quoted":
                sourceless.add(index)
                speaker = self._continued(index)
            self._found.append(speaker)
        for index in sorted(sourceless, reverse=True):
            if index + 1 < len(self._found) and self._leads_to_next(index, sourceless):
                self._found[index] = self._found[index + 1]
        return [speaker if self._is_heard(index) else None for index, speaker in enumerate(self._found)]

    def _is_heard(self, index: int) -> bool:
        """A sentence that is mostly the writer's can still quote somebody."""
        start, end, _ = self._document.segments[index]
        return self._voices[index] != "writer" or bool(self._document.quoted[start:end].any())

    def _same_paragraph(self, first: int, second: int) -> bool:
        return self._document.segments[first].paragraph == self._document.segments[second].paragraph

    def _continued(self, index: int) -> Speaker | None:
        """A quotation with no source belongs to whoever spoke, or was introduced, just before it."""
        if not index or _POST_SIGNATURE.search(self._texts[index - 1]):
            return None
        before = self._texts[index - 1]
        if self._found[index - 1] or self._voices[index - 1] != "writer":
            return self._found[index - 1]
        people = set(self._names.people(before))
        return Speaker(people.pop(), True, True) if len(people) == 1 and before.endswith(":") else None

    def _leads_to_next(self, index: int, sourceless: set[int]) -> bool:
        """Whether its source comes after it: later in the paragraph, or under an embedded post."""
        following = range(index + 1, min(index + 2 * REACH, len(self._found)))
        end = next((at for at in following if at not in sourceless), None)
        if end is None or self._voices[end] == "writer" and not _POST_SIGNATURE.search(self._texts[end]):
            return False
        if _POST_SIGNATURE.search(self._texts[end]):
            return not self._texts[index].endswith(("”", '"'))
        opening = next(at for at in range(index, -1, -1) if not at or not self._same_paragraph(at - 1, index))
        return self._same_paragraph(index, end) and sourceless.issuperset(range(opening, index))

    def _resolve(self, mention: Mention, index: int, before: str) -> Speaker | None:
        if mention.kind in ("person", "body"):
            return Speaker(mention.words, True, mention.kind == "person")
        if mention.kind == "pronoun":
            return self._pronoun(mention.words, index, before)
        earlier = [speaker for speaker in reversed(self._found) if speaker]
        if mention.kind == "unnamed":
            same = (s for s in earlier if not s.named and mention.words in s.name.split())
            return next(same, Speaker(mention.words, False))
        is_plain = mention.words.lower().endswith(mention.head)
        if holder := is_plain and self._names.holder(mention.head):
            return Speaker(holder, True, True)
        bodies = (s for s in earlier if not s.is_person and s.name.lower().endswith(mention.words.lower()))
        if is_plain and " " not in mention.words:
            bodies = (s for s in earlier if not s.is_person and mention.head in s.name.lower().split())
        # "The owner of a shop" is somebody new. "The company" is not, nor is "the New York billionaire".
        is_new = " " in mention.words and (not is_plain or mention.words.islower())
        return next(bodies, Speaker(mention.words, False) if is_new else None)

    def _pronoun(self, pronoun: str, index: int, before: str) -> Speaker | None:
        """The last speaker, unless somebody else has been the subject since."""
        personal = pronoun in ("he", "she")
        for at in range(index, max(index - REACH, 0) - 1, -1):
            start, end, _ = self._document.segments[at]
            end = start + len(before) if at == index else end
            own = "".join(
                c for c, quoted in zip(self._texts[at], self._document.quoted[start:end], strict=False) if not quoted
            )
            speaker = self._found[at] if at < index else None
            if not speaker and personal and (people := set(self._names.people(own))):
                if len(people) > 1 or not people.issubset(self._names.people(" ".join(own.split()[:SUBJECT_WORDS]))):
                    return None
                speaker = Speaker(people.pop(), True, True)
            if speaker:
                fits = speaker.is_person == personal or not speaker.named and not speaker.name.endswith("s")
                return speaker if fits and self._pronouns.setdefault(speaker, pronoun) == pronoun else None
        return None
