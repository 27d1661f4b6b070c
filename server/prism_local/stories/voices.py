"""Who is heard in which group's articles."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from prism_local.marks.names import Names
from prism_local.marks.words import GRAMMAR_WORDS
from prism_local.report import Source
from prism_local.stories.groups import Coverage
from prism_local.stories.report import Voice
from prism_local.stories.tellings import Telling

NAME_CHARS = 5
"""Outlets spell a name in several ways, so only its start is looked for."""

_Key = tuple[str, ...]


def voices(coverage: Coverage, sources: Mapping[Telling, Sequence[Source]]) -> list[Voice]:
    """The named sources, those that most texts hear first."""
    named = {telling: [source.name for source in sources[telling] if source.named] for telling in coverage.counted}
    fullest = fullest_names(name for names in named.values() for name in names)
    heard = defaultdict[str, dict[str, list[int]]](dict)
    for group in coverage.groups:
        for telling in group.counted:
            for name in dict.fromkeys(fullest[name] for name in named[telling]):
                heard[name].setdefault(group.name, []).append(telling.number)
    printed = {
        group.name: [set(_starts(f"{one.entry.article.title or ''} {one.document.text}")) for one in group.printed]
        for group in coverage.printers
    }

    def only(name: str) -> str | None:
        """The model can miss that somebody is quoted, so the name itself must be missing from the other groups."""
        group, *more = heard[name]
        others = (words for other, articles in printed.items() if other != group for words in articles)
        if more or group not in printed or name.isupper():  # Another article may spell initials out.
            return None
        forms = _forms(name)
        return None if any(form <= words for words in others for form in forms) else group

    ranked = sorted(heard, key=lambda name: -sum(map(len, heard[name].values())))
    return [Voice(name, heard[name], only(name)) for name in ranked]


def fullest_names(names: Iterable[str]) -> dict[str, str]:
    """One name for "Lee", "Ann Lee" and "Ann B. Lee", unless there is a Tom Lee too. The same goes for initials."""
    keys, meant = dict[str, _Key](), defaultdict[_Key, set[_Key]](set)
    for name in names:
        if _is_person(name):
            words = name.casefold().split()
            keys[name], short = (words[0], words[-1]), words[-1]
        else:
            starts = _starts(name)
            keys[name], short = tuple(starts) if starts[1:] else (name.casefold(),), _initials(starts)
        if len(keys[name]) > 1:
            meant[short,].add(keys[name])
    keys = {name: min(meant[key]) if len(meant.get(key, ())) == 1 else key for name, key in keys.items()}
    shown = {keys[name]: name for name in sorted(keys, key=len)}
    return {name: shown[key] for name, key in keys.items()}


def _initials(words: Sequence[str]) -> str:
    return "".join(word[0] for word in words)


def _is_person(name: str) -> bool:
    mention = Names("").mention(name) if " " in name else None
    return mention is not None and mention.kind == "person"


def _forms(name: str) -> list[set[str]]:
    """The sets of words by which an article may name the source: a person's surname, or all of it, or its initials."""
    words = _starts(name)
    initials = _initials(words)[:NAME_CHARS]
    return [set(words[-1:] if _is_person(name) else words), *([{initials}] if len(initials) > 1 else [])]


def _starts(text: str) -> list[str]:
    return [word[:NAME_CHARS] for word in re.findall(r"\w+", text.casefold()) if word not in GRAMMAR_WORDS]
