"""What a language must say of itself for its dates to be read."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

HERE = "\ufffc"
"""Stands for a phrase, in the patterns that look at the words around one."""


@dataclass(frozen=True)
class DateGrammar:
    cue: re.Pattern[str]
    """Found in every lower-case text that names a date. It spares the others the search."""
    phrases: tuple[re.Pattern[str], ...]
    """Their groups are the parts that `periods` reads, and the longest match wins. One with no group is a false friend.

    Three empty groups limit a phrase: `bare` counts only when introduced or in a range, `range_end` only in a range,
    and `ahead` only outside the past tense, where it would be a duration.
    """
    words: Mapping[str, Mapping[str, float]]
    """For each part, the value of each word, without spaces. A part that is not listed is digits, or a flag."""
    tense: re.Pattern[str]
    """Has the groups `past`, `present` and `future`."""
    verb_comes_last: bool
    habit: re.Pattern[str]
    anniversary: re.Pattern[str]
    since: re.Pattern[str]
    until: re.Pattern[str]
    between: re.Pattern[str]
    introduced: re.Pattern[str] | None = None
    offsets: tuple[re.Pattern[str], ...] = ()
    """Phrases that count from another one and not from today."""

    def parts_of(self, match: re.Match[str]) -> dict[str, float]:
        return {name: self._value(name, word) for name, word in match.groupdict().items() if word is not None}

    def _value(self, name: str, word: str) -> float:
        if digits := re.match(r"[0-9]+(?:\.[0-9])?", word):
            return float(digits[0])
        return self.words[name][re.sub("[ -]", "", word.lower())] if name in self.words else 1


def pattern(source: str) -> re.Pattern[str]:
    """ASCII rules, so that a word of one script ends where another script begins."""
    return re.compile(source, re.IGNORECASE | re.ASCII)


def any_of(words: Iterable[str]) -> str:
    """Longest first, and with or without the spaces."""
    return "|".join(word.replace(" ", "[ -]?") for word in sorted(words, key=len, reverse=True))


def unspaced(**parts: Mapping[str, float]) -> dict[str, dict[str, float]]:
    return {name: {word.replace(" ", ""): value for word, value in words.items()} for name, words in parts.items()}


def numbered(words: str, start: int = 1) -> dict[str, int]:
    """From "one two|both three": synonyms share a number."""
    return {word: number for number, same in enumerate(words.split(), start) for word in same.split("|")}
