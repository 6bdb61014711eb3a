"""Cuts text into sentences, and sentences into clauses that stand alone."""

import re

from memstream.language.english.clauses import ABBREVIATION
from memstream.language.grammar import Clause, Span
from memstream.language.grammars import grammar_of

_SENTENCE_END = re.compile(
    r"""(?<![.!?…])[.!?…]++["'”’)\]]*+(?=\s|$)  # closing punctuation, then a space
      | (?<=[가-힣])[.!?]++(?=[가-힣])           # Korean is often typed without that space
      | [。！？]++ | \n""",
    re.VERBOSE,
)
_LIST_NUMBER = re.compile(r"(?:^|: )\s*\d{1,2}\.$")
_LOOK_BACK = 12


def sentences(text: str) -> list[Span]:
    """The start and end of each sentence, without the space around it. A line break always ends one."""
    spans = []
    start = 0
    for stop in _SENTENCE_END.finditer(text):
        tail = text[max(start, stop.end() - _LOOK_BACK) : stop.end()]
        if stop.group() == "." and (ABBREVIATION.search(tail) or _LIST_NUMBER.search(tail)):
            continue
        spans.append(_trimmed(text, start, stop.end()))
        start = stop.end()
    spans.append(_trimmed(text, start, len(text)))
    return [(start, end) for start, end in spans if start < end]


def clauses(text: str, sentence: Span) -> list[Clause]:
    """The clauses of one sentence, without the words that only join or introduce them."""
    return grammar_of(text[sentence[0] : sentence[1]]).split(text, sentence)


def _trimmed(text: str, start: int, end: int) -> Span:
    piece = text[start:end]
    return end - len(piece.lstrip()), start + len(piece.rstrip())
