"""Reads the phrase that the model took for a source: a name, a pronoun or a description."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

from prism_local.marks.words import GRAMMAR_WORDS

_TITLES = frozenset(
    """administrator adviser advisor ambassador analyst anchor assemblyman assemblymember assemblywoman attorney
    candidate capt ceo chair chairman chairperson chairwoman chancellor chief col commander commissioner congressman
    congresswoman coordinator correspondent councilman councilwoman counsel democrat director dr editor envoy executive
    founder gen general gov governor host judge justice lady leader lt manager mayor minister mp mr mrs ms nominee
    officer pope premier president prof professor prosecutor rep representative republican rev secretary sen senator sgt
    sheriff sir speaker spokesman spokesperson spokeswoman strategist treasurer whip""".split()
)
_ABBREVIATED = {
    "senator": "sen",
    "governor": "gov",
    "representative": "rep",
    "congressman": "rep",
    "congresswoman": "rep",
}
_BODIES = frozenset(
    """administration agency aid army assembly association authority bank board bureau campaign caucus center centre
    church coalition college commission committee company congress corporation council court department federation
    forces foundation fund government group hospital house inc institute journal league legislature military ministry
    nations network news office organisation organization parliament party police post press senate service society
    times union university""".split()
)
_UNNAMED_PEOPLE = frozenset("aide diplomat insider lawmaker official person people resident source witness".split())
_DOCUMENTS = frozenset(
    """account analysis article data document email figure filing finding footage letter memo poll post release remark
    report statement study survey transcript video""".split()
)
_PORTFOLIOS = ("State", "Staff", "Defense", "Treasury", "Commerce", "Energy", "Education", "Interior")
"""What is left of "Secretary of State" before the name."""
_PRONOUNS = {"he": "he", "him": "he", "she": "she", "her": "she", "they": "they", "them": "they", "it": "it"}
_ARTICLES = ("the", "a", "an")
_QUANTIFIERS = frozenset(
    "all another many more most nobody none one other people police several some three two".split()
)

_CAPITAL = r"(?:(?:al|el|Al|El)-)?[A-ZÀ-ÖØ-ÞĀ-Ž](?:[\w&-]|\.(?=\w)|['’](?!s\b)(?=\w))*"
_WORD = rf"(?:(?:Mr|Mrs|Ms|Dr|Prof|Sen|Rep|Gov|Gen|Lt|Col|Sgt|Capt|Rev|St|[A-Z]|U\.[A-Z])\.|{_CAPITAL})"
_PARTICLE = r"(?:de|del|van|von|der|bin|al|la|da) "
_RUN = re.compile(rf"(?<![\w-]){_WORD}(?: (?:{_PARTICLE})*{_WORD})*")
_LONG_NAME = re.compile(rf"{_RUN.pattern}(?: (?:of|for|on|to|and)(?: the)? {_RUN.pattern})*")
_AFTER_HEAD = re.compile(
    r"(?: (?:[a-z]+ed|given|seen|sent|shown))? (?:of|for|at|in|on|with|from|to|by|[A-Z][a-z]{2,5}day)\b"
    r"| (?:who|that|which|familiar|close|and)\b|,| ?[(\[]| [–—-]+ "
)
_ASIDE = re.compile(r",| ?\(| who | that | [–—-]+ ")
_SUFFIX = re.compile(r",? (?:Jr|Sr|II|III)\b\.?|['’]s$")
_GROUP = re.compile(r"(?:icans|crats|ians|elis|Dems)$")
MAX_DESCRIPTION_CHARS = 50


@dataclass(frozen=True)
class Mention:
    kind: Literal["person", "body", "pronoun", "known", "unnamed"]
    """`known` is a description of somebody whom the reader is taken to know already, such as "the senator"."""
    words: str
    """The name, the pronoun's subject form, or the description."""

    @property
    def head(self) -> str:
        return _AFTER_HEAD.split(self.words)[0].rpartition(" ")[2].lower()


class Names:
    """The people whom an article names."""

    def __init__(self, text: str) -> None:
        self._common = set(re.findall(r"\b[a-z]+", text))
        self._mid_sentence = set(re.findall(rf"(?<=[\w,.] )(?<![a-z]{{4}}\. ){_CAPITAL}", text))
        self._forms: dict[str, list[str]] = defaultdict(list)
        self._titles: dict[str, set[str]] = defaultdict(set)
        for run in _RUN.finditer(text):
            titles, name = self._split_title(run[0])
            if name and not _is_body(name):
                for word in {name.split()[0], name.split()[-1]}:
                    self._forms[word].append(name)
                self._titles[name] |= titles
        spelt_out = re.findall(rf"({_LONG_NAME.pattern}) \(([A-Z]{{2,6}})\)", text) if "(" in text else []
        self._acronyms = {short: name.removeprefix("The ") for name, short in spelt_out if " " in name}

    def fullest(self, name: str) -> str:
        """News gives a name in full when it first comes up, or just after a headline that did not."""
        words = name.split()
        forms = self._forms.get(words[-1], [])
        if len(words) == 1:
            name = next((form for form in forms[:3] if 1 < len(form.split()) <= 3), name)
        first = name.split()[0]
        return max((form for form in forms if form.startswith(f"{first} ")), key=len, default=name)

    def holder(self, title: str) -> str | None:
        """The one person whom the article gives this title."""
        holders = {
            self.fullest(form) for form, titles in self._titles.items() if titles & {title, _ABBREVIATED.get(title)}
        }
        return holders.pop() if len(holders) == 1 else None

    def is_person(self, name: str) -> bool:
        """Whether a name is used as people's are: with a title, or in full and then by one word."""
        forms = self._variants(name)
        return len(forms) > 1 or any(self._titles[form] for form in forms)

    def people(self, text: str) -> list[str]:
        """Those named in a part of the article, in order."""
        names = (self.fullest(name) for run in _RUN.finditer(text) if (name := self._split_title(run[0])[1]))
        return [name for name in names if self.is_person(name)]

    def mention(self, phrase: str) -> Mention | None:
        """None for what is nobody's voice, such as "this" or "40 percent"."""
        phrase = _SUFFIX.sub("", " ".join(phrase.split()))
        if phrase.lower() in _PRONOUNS:
            return Mention("pronoun", _PRONOUNS[phrase.lower()])
        if GRAMMAR_WORDS.issuperset(re.findall(r"\w+", phrase.lower())) or phrase.isupper() and phrase.count(" ") > 2:
            return None
        return self._name(phrase) or self._description(phrase)

    def _name(self, phrase: str) -> Mention | None:
        """The name that the phrase's head ends in, or that stands beside it, as in "a spokesman, Tom Ray"."""
        head = _AFTER_HEAD.split(phrase)[0]
        run = _final_run(head)
        whole = _LONG_NAME.match(phrase, len(head) - len(run)) if run else None
        titles, name = self._split_title(run)
        if name and not _is_body(name) and not _GROUP.search(name) and (" " in run or self._is_proper(name)):
            if name in self._acronyms:
                return Mention("body", self._acronyms[name])
            name = self.fullest(name)
            return Mention("person" if " " in name or self.is_person(name) else "body", name)
        clauses = _ASIDE.split(phrase)
        for clause in clauses[:2]:
            titles, other = self._split_title(_final_run(clause))
            beside = clause != clauses[0] and other == clause.strip()
            if other and not _is_body(other) and (titles or beside and self.is_person(self.fullest(other))):
                return Mention("person", self.fullest(other))
        return Mention("body", re.sub("^(?:The|An?) ", "", whole[0])) if whole and _is_body(name) else None

    def _description(self, phrase: str) -> Mention | None:
        words = _ASIDE.split(phrase)[0].split()
        if not words or re.search(r"\d|per ?cent", phrase):
            return None
        article = words.pop(0).lower() if words[0].lower() in _ARTICLES and words[1:] else ""
        if not article and not self._is_proper(words[0]):
            words[0] = words[0].lower()
        described = " ".join(words)
        if len(described) > MAX_DESCRIPTION_CHARS:
            described = _AFTER_HEAD.split(described)[0]
        head, proper = Mention("known", described).head, _RUN.search(described)
        if head.removesuffix("s") in _DOCUMENTS or head in _DOCUMENTS:
            return self._name(proper[0]) if proper else None
        if head in _BODIES and proper and article not in ("a", "an"):
            return Mention("body", described)
        is_vague = article != "the" or head in _UNNAMED_PEOPLE or head.endswith("s") and head not in _BODIES
        return Mention("unnamed" if is_vague else "known", described)

    def _variants(self, name: str) -> set[str]:
        return {form for word in name.split() for form in self._forms.get(word, []) if self.fullest(form) == name}

    def _is_proper(self, word: str) -> bool:
        """Whether it has a capital of its own, and not only that which opens a sentence."""
        word = re.sub("['’]s?$", "", word)
        lower = word.lower()
        is_common = lower in self._common or lower in GRAMMAR_WORDS or lower in _QUANTIFIERS or lower.endswith("s")
        return word != lower and (word in self._mid_sentence or bool(_GROUP.search(word)) or not is_common)

    def _split_title(self, run: str) -> tuple[set[str], str]:
        """In "Texas Gov. Ann Lee" there is a title and a name. "The Justice Department" is only a name."""
        words = run.split()
        while (
            words[1:] and words[0].istitle() and (words[0].lower() in GRAMMAR_WORDS or words[0].lower() in _QUANTIFIERS)
        ):
            del words[0]
        plain = [word.lower().rstrip(".").removesuffix("-elect").rpartition("-")[2] for word in words]
        if words[1:] and words[0] in _PORTFOLIOS:
            plain[0] = "secretary"
        cut = max((at + 1 for at, word in enumerate(plain) if word in _TITLES), default=0)
        if _is_body(" ".join(words[cut:])):
            return set(), " ".join(words)
        if not cut and words[1:] and plain[0] in self._common and words[0] not in self._mid_sentence:
            cut = 1
        return set(plain[:cut]) & _TITLES, " ".join(words[cut:])


def _is_body(name: str) -> bool:
    return not _BODIES.isdisjoint(name.lower().split())


def _final_run(text: str) -> str:
    """The capitalised words that `text` ends in."""
    return next((run[0] for run in _RUN.finditer(text) if run.end() >= len(text.rstrip("."))), "")
